// The short way for the commonest call: contiguous arrays of one shape and dtype, and no options. Nothing has to
// be promoted, broadcast or planned, and for a small array that would be nearly all of the work.
import { accepts, cached, type ElementwiseName, elementwiseKernel, elementwiseRows } from "@ndkit/kernels";
import { type DType, isHalf } from "@ndkit/primitives";
import { sameShape } from "@ndkit/shape";
import { currentBackend } from "../../backends/select.ts";
import { isIntercepted } from "../../engine/dispatch.ts";
import { allocate } from "../../engine/view.ts";
import { NDArray, viewOf } from "../../ndarray.ts";

/** The kernel that takes `dtype` as it is, or null. */
const directKernel = cached((op: ElementwiseName, dtype: DType) =>
  accepts(elementwiseRows[op], dtype) && !isHalf(dtype) ? elementwiseKernel(op, dtype) : null,
);

/** Gives undefined if the call has to go the long way. An op with one operand gets it as both `a` and `b`. */
export function applyToAlike(op: ElementwiseName, a: unknown, b: unknown): NDArray | undefined {
  if (!(a instanceof NDArray && b instanceof NDArray) || isIntercepted()) return undefined;
  const x = viewOf(a);
  const y = viewOf(b);
  if (x.dtype !== y.dtype || !sameShape(x.shape, y.shape) || !x.isContiguous || !y.isContiguous)
    return undefined;
  const kernel = directKernel(op, x.dtype);
  if (kernel === null || x.size === 0) return undefined;
  const output = allocate(kernel.outputs[0], x.shape);
  currentBackend().runLoop(kernel, kernel.inputs.length === 1 ? [x, output] : [x, y, output]);
  return new NDArray(output);
}
