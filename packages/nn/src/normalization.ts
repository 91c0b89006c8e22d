import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { readReduction, sumTerms, type View, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkOptions, describe } from "@ndkit/primitives";
import { formatShape, ShapeError, sameShape } from "@ndkit/shape";
import { type AlongOptions, readAlong, readFloats, readReals } from "./arguments.ts";
import type { FloatFunction } from "./typing.ts";

export interface LayerNormOptions extends AlongOptions {
  /** Multiplies the normalised items. It has the lengths of the chosen axes, or is one number. */
  readonly weight?: Operand | null;
  /** Is added last, and is shaped like `weight`. */
  readonly bias?: Operand | null;
  /** Is added to the variance. The default is 1e-5. */
  readonly eps?: number;
}

export interface NormalizeOptions extends AlongOptions {
  /** The order of the norm: any positive number, or Infinity. The default is 2. */
  readonly p?: number;
  /** The least divisor, which keeps a vector of zeros as it is. The default is 1e-12. */
  readonly eps?: number;
}

type Along = ReturnType<typeof readAlong>;
type Working = "float32" | "float64";

function checkEps(op: string, eps: number): void {
  if (Number.isFinite(eps) && eps >= 0) return;
  throw new ArgumentError(`${op}: eps must be a finite number of at least 0, received ${describe(eps)}`);
}

function sumOfSquares(op: string, items: NDArray, along: Along, working: Working): NDArray {
  return new NDArray(sumTerms("dot", readReduction(op, items, along), working, [viewOf(items)]));
}

/** A weight or a bias, laid along `axes` of `x`. */
function readParameter(
  op: string,
  name: string,
  value: unknown,
  x: View,
  axes: number[],
): NDArray | undefined {
  if (value === undefined || value === null) return undefined;
  const parameter = new NDArray(readReals(op, value));
  if (parameter.ndim === 0) return parameter;
  const lengths = axes.map((axis) => x.shape[axis]);
  if (!sameShape(parameter.shape, lengths)) {
    throw new ShapeError(
      `${op}: expected a ${name} of shape ${formatShape(lengths)} for axes ${formatShape(axes)} of ` +
        `${formatShape(x.shape)}, received ${formatShape(parameter.shape)}`,
    );
  }
  return parameter.reshape(x.shape.map((length, axis) => (axes.includes(axis) ? length : 1)));
}

/**
 * `(x - mean) / sqrt(variance + eps) * weight + bias`, with the mean and the population variance taken along `axis`.
 * The result has the dtype of `x`, or float64 for integers, whatever the dtypes of `weight` and `bias`.
 *
 * @throws {@link ShapeError} if `weight` or `bias` does not have the lengths of those axes.
 * @example
 * import { layerNorm } from "@ndkit/nn";
 * layerNorm([[1, 3], [50, 10]], { weight: [1, 2], bias: 10, eps: 0 }).toArray(); // => [[9, 12], [11, 8]]
 */
export const layerNorm: FloatFunction<LayerNormOptions> = (x, options) => {
  const op = "layerNorm";
  checkOptions(op, options, ["weight", "bias", "eps", "axis"]);
  const { view, items, dtype, working } = readFloats(op, x);
  const along = readAlong(op, options, view.ndim);
  const weight = readParameter(op, "weight", options?.weight, view, along.axis);
  const bias = readParameter(op, "bias", options?.bias, view, along.axis);
  const { eps = 1e-5 } = options ?? {};
  checkEps(op, eps);
  if (items.size === 0) return items.astype(dtype);

  const out: NDArray = items.subtract(items.mean({ ...along, dtype: working }));
  // The first mean is rounded. In a nearly constant row, the division would magnify what that leaves behind.
  out.subtract(out.mean(along), { out });
  const squares = sumOfSquares(op, out, along, working);
  const variances = squares.divide(out.size / squares.size);
  out.divide(variances.add(eps).sqrt(), { out });
  if (weight) out.multiply(weight, { out, dtype: working });
  if (bias) out.add(bias, { out, dtype: working });
  return out.astype(dtype, { copy: false });
};

/** Each vector is first divided by its largest item, so that the powers neither overflow nor vanish. */
function scaledNorms(items: NDArray, p: number, along: Along, working: Working): NDArray {
  const out: NDArray = items.abs({ dtype: working });
  if (p === 1) return out.sum(along);
  const peaks = out.max(along);
  if (p === Infinity) return peaks;
  nd.pow(out.divide(peaks, { out }), p, { out });
  const norms = nd.pow(out.sum(along), 1 / p).multiply(peaks);
  return nd.where(nd.logicalAnd(nd.isfinite(peaks), peaks), norms, peaks);
}

/** Below this, a float32 norm may have lost squares that underflowed. */
const LEAST_PLAIN_NORM = 1e-15;

function divisors(
  op: string,
  items: NDArray,
  p: number,
  eps: number,
  along: Along,
  working: Working,
): NDArray {
  const scaled = () => scaledNorms(items, p, along, working).maximum(eps);
  if (p !== 2) return scaled();
  const plain = sumOfSquares(op, items, along, working).sqrt().maximum(eps);
  const isSound = nd.logicalAnd(nd.isfinite(plain), plain.greater(LEAST_PLAIN_NORM));
  return nd.all(isSound) ? plain : nd.where(isSound, plain, scaled());
}

/**
 * Scales each vector along `axis` to length 1: `x / max(norm(x), eps)`. Integers give float64.
 *
 * @example
 * import { normalize } from "@ndkit/nn";
 * normalize([[3, 4], [0, 0]]).toArray(); // => [[0.6, 0.8], [0, 0]]
 * normalize([1, -3], { p: 1 }).toArray(); // => [0.25, -0.75]
 */
export const normalize: FloatFunction<NormalizeOptions> = (x, options) => {
  const op = "normalize";
  checkOptions(op, options, ["p", "axis", "eps"]);
  const { items, dtype, working } = readFloats(op, x);
  const along = readAlong(op, options, items.ndim);
  const { p = 2, eps = 1e-12 } = options ?? {};
  if (typeof p !== "number" || !(p > 0)) {
    throw new ArgumentError(`${op}: p must be a positive number, received ${describe(p)}`);
  }
  checkEps(op, eps);
  if (items.size === 0) return items.astype(dtype);
  return items.divide(divisors(op, items, p, eps, along, working)).astype(dtype, { copy: false });
};
