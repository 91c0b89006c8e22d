import { asarray, divide, exp, max, type NDArray, type Operand, subtract, sum } from "@ndkit/ndarray";
import { checkOptions, type DType, DTypeError, dtypeInfo, isInexact } from "@ndkit/primitives";
import { normalizeAxes } from "@ndkit/shape";

export interface SoftmaxOptions {
  /** The axis or axes along which the results sum to 1. The default is the last, and `null` means all. */
  readonly axis?: number | readonly number[] | null;
}

/**
 * `exp(x) / sum(exp(x))`, computed so that large scores do not overflow. Integers give float64.
 *
 * @example
 * import { softmax } from "@ndkit/nn";
 * softmax([[1000, 1000], [0, -Infinity]]).toArray(); // => [[0.5, 0.5], [1, 0]]
 */
export function softmax(x: Operand, options?: SoftmaxOptions): NDArray {
  const op = "softmax";
  checkOptions(op, options, ["axis"]);
  const scores: NDArray<DType> = asarray(x);
  const lastAxis = scores.ndim === 0 ? null : -1;
  const axis = normalizeAxes(op, options?.axis === undefined ? lastAxis : options.axis, scores.ndim);
  const dtype = isInexact(scores.dtype) ? scores.dtype : "float64";
  if (dtypeInfo[scores.dtype].kind === "complex") throw new DTypeError(`${op}: is not defined for ${dtype}`);
  if (scores.size === 0) return scores.astype(dtype);

  // The 16-bit floats are rounded only once, at the end.
  const working = dtype === "float64" ? dtype : "float32";
  const out = subtract(scores, max(scores, { axis, keepdims: true }), { dtype: working });
  exp(out, { out });
  return divide(out, sum(out, { axis, keepdims: true }), { out }).astype(dtype, { copy: false });
}
