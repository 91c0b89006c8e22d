// Products of a few rows with weights that are larger than the cache, as in each step of a language model.
import * as nd from "ndkit";
import { evaluated } from "../evaluation.ts";
import { measure, type Pace, peakMemory, timerFor } from "../measure.ts";
import { formatTime } from "../report/print.ts";
import type { SoloRow } from "../rows/row.ts";

/** The weights are copies of one block, since drawing them all would take longer than the timing. In Q4_0 they take 147 MB. */
const [BLOCK_ROWS, COPIES, WIDTH] = [1000, 32, 8192];
const PACE: Pace = { roundSeconds: 0.05, pauseMilliseconds: 0, average: "median" };

/** For each narrow kind of weights, the most that a vector's time may be, as a share of that in float32. */
const TARGETS = { float16: 0.6, bfloat16: 0.6, int8: 0.4, q8_0: 0.4, q4_0: 0.3 };
type Kind = "float32" | keyof typeof TARGETS;
const narrowKinds = Object.keys(TARGETS) as (keyof typeof TARGETS)[];

const draw = (rows: number) =>
  nd.random.defaultRng(rows).normal({ shape: [rows, WIDTH], scale: 20, dtype: "float32" }) as nd.NDArray;

/** `isTransposed` lays them out as `[in, out]`, as `matmul` takes them. */
function makeWeights(kind: Kind, isTransposed = false) {
  const repeated = (x: nd.NDArray): nd.NDArray =>
    evaluated(isTransposed ? nd.tile(x.T.copy(), [1, COPIES]).T : nd.tile(x, [COPIES, 1]));
  const drawn = draw(BLOCK_ROWS);
  const block =
    kind === "q8_0" || kind === "q4_0" ? nd.quantize(drawn, { format: kind }) : drawn.astype(kind);
  const isInBlocks = block instanceof nd.QuantizedMatrix;
  const matrix = isInBlocks
    ? new nd.QuantizedMatrix(repeated(block.data), { format: block.format })
    : repeated(block);
  return {
    /** It throws unless the product is that of the widened weights, give or take the rounding of `x`. */
    timer(rows: number) {
      const x = draw(rows);
      const widened = isInBlocks ? block.dequantize() : block.astype("float32");
      const expected = nd.tile(nd.linear(x, widened), [1, COPIES]);
      const atol = (isInBlocks ? 0.05 : 0.001) * expected.std().toNumber();
      nd.testing.assertClose(nd.linear(x, matrix), expected, { atol, rtol: 0 });
      return timerFor(() => evaluated(nd.linear(x, matrix)));
    },
    [Symbol.dispose]: () => matrix.dispose(),
  };
}

function againstFloat32(kind: keyof typeof TARGETS, isTransposed: boolean): SoloRow {
  return {
    name: `1 row by ${kind}${isTransposed ? " transposed" : ""}, against float32`,
    target: TARGETS[kind],
    format: formatTime,
    async measure() {
      using narrow = makeWeights(kind, isTransposed);
      using wide = makeWeights("float32", isTransposed);
      const [value, reference] = await measure([narrow.timer(1), wide.timer(1)], PACE);
      return { value, reference };
    },
  };
}

/** The weights are read once, so each further row may cost half of what the first does. */
function againstOneRow(kind: Kind, rows: number): SoloRow {
  return {
    name: `${rows} rows by ${kind}, against one`,
    target: (rows + 1) / 2,
    format: formatTime,
    async measure() {
      using weights = makeWeights(kind);
      const [value, reference] = await measure([weights.timer(rows), weights.timer(1)], PACE);
      return { value, reference };
    },
  };
}

/** What products add to the peak of a process that has the weights. */
function allocating(kind: Kind): SoloRow {
  return {
    name: `memory of products by ${kind}, against its size`,
    target: 0.1,
    async measure() {
      const block =
        kind === "q8_0" || kind === "q4_0" ? nd.quantize(draw(1), { format: kind }).data : undefined;
      const line = block ?? draw(1).astype(kind as nd.DType);
      const layout = { shape: [BLOCK_ROWS * COPIES, line.size], dtype: line.dtype, format: block && kind };
      const peakWith = (counts: number[]) =>
        peakMemory(
          ({ evaluate, linear, ones, QuantizedMatrix }, json) => {
            const { shape, dtype, format, counts } = JSON.parse(json);
            const items: nd.NDArray = ones(shape, { dtype });
            evaluate(items);
            const matrix = format ? new QuantizedMatrix(items, { format }) : items;
            for (const rows of counts)
              evaluate(linear(ones([rows, matrix.shape[1]], { dtype: "float32" }), matrix));
          },
          JSON.stringify({ ...layout, counts }),
        );
      const value = (await peakWith([1, 1, 4])) - (await peakWith([]));
      return { value: Math.max(value, 0), reference: layout.shape[0] * line.nbytes };
    },
  };
}

export const weightRows = [
  ...narrowKinds.map((kind) => againstFloat32(kind, false)),
  ...(["float16", "bfloat16"] as const).map((kind) => againstFloat32(kind, true)),
  ...(["float32", "bfloat16", "q8_0", "q4_0"] as const).flatMap((kind) =>
    [2, 4, 8, 16].map((rows) => againstOneRow(kind, rows)),
  ),
  ...narrowKinds.map(allocating),
];
