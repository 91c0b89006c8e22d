import { copyView } from "@ndkit/engine";
import type { NDArray, Operand, ReduceOptions } from "@ndkit/ndarray";
import * as nd from "@ndkit/ndarray";
import { deliver, type ReduceFunction, readReduction, viewOf } from "@ndkit/ndarray/internal";
import { checkOptions } from "@ndkit/primitives";
import { type AlongOptions, readAlong, readFloats, type Working } from "./arguments.ts";
import type { FloatFunction } from "./typing.ts";

/** The options of {@link softmax} and {@link logSoftmax}. */
export interface SoftmaxOptions extends AlongOptions {}

function readScores(op: string, x: Operand, options: SoftmaxOptions | undefined) {
  checkOptions(op, options, ["axis"]);
  const floats = readFloats(op, x);
  return { ...floats, along: readAlong(op, options, floats.view.ndim) };
}

/**
 * `exp(x) / sum(exp(x))`, computed so that large scores do not overflow. Integers give float64.
 *
 * @example
 * import { softmax } from "@ndkit/nn";
 * softmax([[1000, 1000], [0, -Infinity]]).toArray(); // => [[0.5, 0.5], [1, 0]]
 */
export const softmax: FloatFunction<SoftmaxOptions> = (x, options) => {
  const { items, dtype, working, along } = readScores("softmax", x, options);
  if (items.size === 0) return items.astype(dtype);
  const out: NDArray = items.subtract(items.max(along), { dtype: working });
  out.exp({ out });
  return out.divide(out.sum(along), { out }).astype(dtype, { copy: false });
};

/**
 * `log(softmax(x))`, which stays finite where the probability itself would round to 0.
 *
 * @example
 * import { logSoftmax } from "@ndkit/nn";
 * logSoftmax([1000, 0]).toArray(); // => [0, -1000]
 */
export const logSoftmax: FloatFunction<SoftmaxOptions> = (x, options) => {
  const { items, dtype, working, along } = readScores("logSoftmax", x, options);
  if (items.size === 0) return items.astype(dtype);
  const peaks = items.max(along);
  // Subtracting an infinite peak would make NaN of the finite scores beside it, which SciPy gives as -Infinity.
  const out: NDArray = items.subtract(nd.where(nd.isfinite(peaks), peaks, false), { dtype: working });
  return out.subtract(out.exp().sum(along).log(), { out }).astype(dtype, { copy: false });
};

function logOfSum(items: NDArray, axis: readonly number[], dtype: Working): NDArray {
  const along = { axis, keepdims: true };
  const peaks = items.max(along).astype(dtype, { copy: false });
  const terms: NDArray = items.subtract(peaks, { dtype });
  terms.exp({ out: terms });
  // A peak's term is 1. It is summed apart, so that the others count even when they are far smaller.
  const ones = nd.floor(terms);
  const rest = terms.subtract(ones, { out: terms }).sum(along).add(ones.sum(along).subtract(1));
  return nd.where(nd.isfinite(peaks), nd.log1p(rest).add(peaks), peaks);
}

/**
 * `log(sum(exp(x)))` without overflow: over all axes by default, like any reduction. It is -Infinity for no items.
 *
 * @example
 * import { logsumexp } from "@ndkit/nn";
 * logsumexp([[1000, 1000], [5, -Infinity]], { axis: 1 }).toArray(); // => [1000 + Math.LN2, 5]
 */
export const logsumexp: ReduceFunction<"mean", ReduceOptions> = (x, options) => {
  const op = "logsumexp";
  const { items, dtype, working } = readFloats(op, x);
  const { axes, count, shape } = readReduction(op, items, options);
  const logs = count === 0 ? nd.full(shape, -Infinity) : logOfSum(items, axes, working).reshape(shape);
  return deliver(op, copyView(viewOf(logs), dtype), options?.out);
};
