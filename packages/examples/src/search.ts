// Finds the stored embeddings that are most like each query, by cosine similarity.
import * as nd from "ndkit";

/** Scaled to length 1 once, the embeddings need only a dot product for each search. */
export function buildIndex(embeddings: nd.NDArray): nd.NDArray {
  return nd.normalize(embeddings);
}

/** For each row of `queries`, the `k` nearest rows of the index and their similarities, best first. */
export function search(index: nd.NDArray, queries: nd.NDArray, k = 10) {
  const { values, indices } = nd.topk(nd.normalize(queries).matmul(index.T), k);
  return { similarities: values, rows: indices };
}

if (import.meta.main) {
  const rng = nd.random.defaultRng(1);
  const embeddings = rng.normal({ shape: [20_000, 128], dtype: "float32" });
  const originals = [7, 1234, 19_999];
  const noise = rng.normal({ shape: [originals.length, 128], scale: 0.5, dtype: "float32" });
  const { similarities, rows } = search(buildIndex(embeddings), embeddings.index(originals).add(noise));
  for (const [i, original] of originals.entries()) {
    const best = similarities.at(i, 0).toNumber().toFixed(2);
    console.log(`a noisy row ${original} is nearest to ${rows.at(i).toArray().join(", ")} (at best ${best})`);
  }
}
