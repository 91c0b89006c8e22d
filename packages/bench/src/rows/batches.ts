// One shuffled epoch of MNIST's size, shuffling included. Both sides give their last batch's data.
import * as nd from "ndkit";
import type { Row } from "./row.ts";

const SEED = 1;
const [ROWS, COLUMNS] = [60_000, 784];

function shuffledEpoch(dtype: "uint8" | "float32", batchSize: number): Row {
  return {
    name: `shuffled epoch, ${dtype}, batches of ${batchSize}`,
    inputs() {
      const rng = nd.random.defaultRng(SEED);
      const pixels = rng.integers({ high: 256, shape: [ROWS, COLUMNS], dtype: "uint8" });
      return [pixels.astype(dtype), rng.integers({ high: 10, shape: ROWS, dtype: "uint8" })];
    },
    ndkit(data, label) {
      let last: nd.NDArray | undefined;
      for (const batch of new nd.NDArrayIter({ data, label, batchSize, shuffle: true, seed: SEED })) {
        nd.evaluate(batch.data[0], batch.label[0]);
        last = batch.data[0];
      }
      return last;
    },
    // A deque of one keeps only the latest batch, as the loop above does.
    numpy: `lambda x, y: __import__("collections").deque((
      (x[order[i : i + ${batchSize}]], y[order[i : i + ${batchSize}]])
      for order in [np.random.default_rng(${SEED}).permutation(len(x))]
      for i in range(0, len(x), ${batchSize})), 1)[0][0]`,
    target: 1,
  };
}

export const batchRows: Row[] = [
  shuffledEpoch("uint8", 128),
  shuffledEpoch("float32", 128),
  shuffledEpoch("uint8", 32),
];
