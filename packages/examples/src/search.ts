// Finds the stored embeddings that are most like each query, by cosine similarity.
//
//   node search.ts [EMBEDDINGS.npy]   float32, float16 or int8, with a row for each embedding
import * as nd from "ndkit";
import { InputError, parseCommandLine, runCommand } from "./command.ts";

const DTYPES = ["float32", "float16", "int8"];
/** So many rows are widened to float32 at a time. */
const BLOCK_ROWS = 1024;

export interface Index {
  /** As they were given. A product reads narrow items in place, and is the quicker for it. */
  readonly embeddings: nd.NDArray;
  /** What would scale each row to length 1. So it does not matter what scale int8 was rounded to. */
  readonly scales: nd.NDArray;
}

/** Maps the file, so that every process which searches it shares the one copy in the system's cache. */
export async function openEmbeddings(path: string): Promise<nd.NDArray> {
  const embeddings = await nd.load(path, { mmap: true });
  const { dtype, shape } = embeddings;
  if (embeddings.ndim === 2 && embeddings.size > 0 && DTYPES.includes(dtype)) return embeddings;
  throw new InputError(
    `expected a matrix (${DTYPES.join(", ")}) with a row for each embedding, received ${dtype} [${shape}]`,
  );
}

export function buildIndex(embeddings: nd.NDArray): Index {
  const lengths = Array.from({ length: Math.ceil(embeddings.shape[0] / BLOCK_ROWS) }, (_, i) => {
    const block = embeddings.slice(nd.span(i * BLOCK_ROWS, (i + 1) * BLOCK_ROWS));
    return nd.linalg.vectorNorm(block.astype("float32", { copy: false }), { axis: 1 });
  });
  return { embeddings, scales: nd.divide(1, nd.maximum(nd.concat(lengths), 1e-12)) };
}

/** For a query, or each row of `queries`, the `k` nearest rows of the index and their similarities, best first. */
export function search({ embeddings, scales }: Index, queries: nd.NDArray, k = 10) {
  const directions = nd.normalize(queries.astype("float32", { copy: false }));
  const { values, indices } = nd.topk(nd.linear(directions, embeddings).multiply(scales), k);
  return { similarities: values, rows: indices };
}

if (import.meta.main) {
  await runCommand(async () => {
    const [path, ...others] = parseCommandLine({}).positionals;
    if (others.length > 0) throw new InputError("expected at most one file");
    const rng = nd.random.defaultRng(1);
    const embeddings = path
      ? await openEmbeddings(path)
      : rng.normal({ shape: [20_000, 128], dtype: "float32" });
    const [count, width] = embeddings.shape;
    const originals = [7, 1234, count - 1].filter((row) => row < count);
    const chosen = embeddings.index(originals).astype("float32");
    const noise = rng
      .normal({ shape: [originals.length, width], scale: 0.5, dtype: "float32" })
      .multiply(chosen.std());
    const { similarities, rows } = search(buildIndex(embeddings), chosen.add(noise), Math.min(10, count));
    for (const [i, original] of originals.entries()) {
      const best = similarities.at(i, 0).toNumber().toFixed(2);
      console.log(
        `a noisy row ${original} is nearest to ${rows.at(i).toArray().join(", ")} (at best ${best})`,
      );
    }
  });
}
