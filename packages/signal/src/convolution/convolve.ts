import { apply, composite, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { accumulate, conjugate, paramsOf, readInputs } from "@ndkit/ndarray/internal";
import { checkArity, checkChoice, type DType } from "@ndkit/primitives";
import { type Dims, formatShape, ShapeError } from "@ndkit/shape";
import { type Box, reversed } from "../views.ts";
import { convolution, METHODS } from "./op.ts";

const OPTIONS = ["mode", "method", "dtype"];
const MODES = ["full", "same", "valid"] as const;

/** The options of {@link convolve} and {@link correlate}. */
export interface ConvolveOptions {
  /**
   * Which results to give: all where the operands overlap at all (`"full"`, the default), the middle ones, in the shape
   * of the first operand (`"same"`), or those where one operand lies wholly within the other (`"valid"`).
   */
  readonly mode?: (typeof MODES)[number];
  /** `"auto"`, the default, takes the quicker of `"direct"` and `"fft"`, unless the latter would round integers or spread a NaN. */
  readonly method?: (typeof METHODS)[number];
  /** The dtype to accumulate in, and of the result. The default is the operands' common one. `"int32"` lets that wrap. */
  readonly dtype?: DType;
}

/** The part of the full result that a mode keeps. */
function boxFor(op: string, a: Dims, b: Dims, mode: (typeof MODES)[number]): Box {
  const received = () => `received ${formatShape(a)} and ${formatShape(b)}`;
  if (a.length !== b.length || a.length === 0 || a.includes(0) || b.includes(0)) {
    throw new ShapeError(
      `${op}: expected operands with the same number of axes, at least one, and with items, ${received()}`,
    );
  }
  const excess = a.map((length, axis) => length - b[axis]);
  if (mode === "valid" && Math.min(...excess) < 0 && Math.max(...excess) > 0) {
    throw new ShapeError(
      `${op}: the mode "valid" needs one operand to be at least as long as the other along every axis, ${received()}`,
    );
  }
  const full = a.map((length, axis) => length + b[axis] - 1);
  const lengths = { full, same: a, valid: excess.map((length) => Math.abs(length) + 1) }[mode];
  return { starts: full.map((length, axis) => Math.floor((length - lengths[axis]) / 2)), lengths };
}

function defineConvolution(op: string, kernelOf: (second: View) => View) {
  const planned = composite(op, (inputs, options: ConvolveOptions | undefined) => {
    const mode = checkChoice(op, "mode", options?.mode ?? "full", MODES);
    const method = checkChoice(op, "method", options?.method ?? "auto", METHODS);
    const box = boxFor(op, inputs[0].shape, inputs[1].shape, mode);
    return accumulate(op, inputs, options, (a, b, dtype) =>
      convolution(a, kernelOf(b), { op, method, dtype, ...box }),
    );
  });
  return function (a: Operand, b: Operand, options?: ConvolveOptions): NDArray {
    checkArity(op, arguments, 3);
    const params = paramsOf(op, options, OPTIONS);
    return new NDArray(apply(planned, readInputs(op, a, b, params?.dtype), params));
  };
}

/**
 * The convolution of two arrays with the same number of axes: item `k` of the full result is the sum of
 * `a[i] × b[k − i]`. To treat an axis as a batch, give `b` a length of 1 there.
 *
 * @throws {@link PrecisionError} if an int32 result overflows.
 * @example
 * import { convolve } from "@ndkit/signal";
 * convolve([1, 2, 3], [1, 10]).toArray(); // => [1, 12, 23, 30]
 * convolve([[1, 2, 3], [4, 5, 6]], [[1, 1], [1, 1]], { mode: "valid" }).toArray(); // => [[12, 16]]
 */
export const convolve: (a: Operand, b: Operand, options?: ConvolveOptions) => NDArray = defineConvolution(
  "convolve",
  (second) => second,
);

/**
 * The cross-correlation: {@link convolve} with `b` reversed and conjugated. Along each axis, item `k` of the full
 * result is for `b` shifted by `k − (b.length − 1)`.
 *
 * @example
 * import { correlate } from "@ndkit/signal";
 * correlate([1, 2, 3], [1, 10], { mode: "valid" }).toArray(); // => [21, 32]
 */
export const correlate: (a: Operand, b: Operand, options?: ConvolveOptions) => NDArray = defineConvolution(
  "correlate",
  (second) => conjugate(reversed(second)),
);
