// Index arrays, from what a caller passed to positions that can be trusted.
import { checkInteger, DTypeError, describe, dtypeInfo, isInteger } from "@ndkit/primitives";
import { IndexError, normalizeAxis, normalizeIndex } from "@ndkit/shape";
import { castView, contiguous, copyView, reshapeView } from "../engine/compute.ts";
import { positionDType, positionsOf } from "../engine/selection.ts";
import { allocate, type View } from "../engine/view.ts";
import { checkCastable, extremesOf, findItem } from "./exact.ts";

/** From this many indices on, kernels check them sooner than a loop does. */
const MANY_INDICES = 2048;

/**
 * A new array of the indices, counted from the start of an axis of this length.
 *
 * @throws {@link IndexError} for a fractional index or one out of range.
 */
export function readPositions(op: string, indices: View, length: number, axis: number): View {
  const { kind } = dtypeInfo[indices.dtype];
  if (kind === "bool") throw new IndexError(`${op}: expected integer indices, received a mask`);
  if (!isInteger(indices.dtype) && kind !== "float") {
    throw new DTypeError(`${op}: expected integer indices, received ${describe(indices.dtype)}`);
  }
  const dtype = positionDType(length);
  if (indices.size >= MANY_INDICES && extremesOf(indices).every((index) => index >= 0 && index < length)) {
    const whole = copyView(indices, dtype);
    if (isInteger(indices.dtype)) return whole;
    if (dtype === "int32" && findItem(indices, "notEqual", whole) === undefined) return whole;
  }
  // An integer that float64 rounds is far out of range either way.
  const source = contiguous(indices.dtype === "int32" ? indices : castView(indices, "float64"));
  const given = source.storage.elements(source.dtype as "int32" | "float64");
  const result = allocate(dtype, indices.shape);
  const positions = positionsOf(result);
  for (let i = 0; i < positions.length; i++) {
    positions[i] = normalizeIndex(op, given[source.offset + i], length, axis);
  }
  return result;
}

/**
 * Counts, widths and the like, in row-major order.
 *
 * @throws {@link ArgumentError} unless each is an integer of at least `minimum`.
 */
export function readIntegers(op: string, name: string, view: View, minimum?: number): Float64Array {
  checkCastable(op, view.dtype, "float64");
  const integers = copyView(view, "float64").storage.elements("float64");
  for (let i = 0; i < integers.length; i++) checkInteger(op, name, integers[i], minimum);
  return integers;
}

/** The axis that an option names. Without one, the array is read as a single row-major list. */
export function axisOrFlat(
  op: string,
  view: View,
  axis: number | null | undefined,
): { view: View; axis: number } {
  const along = axis == null || view.ndim === 0 ? reshapeView(view, [view.size]) : view;
  return { view: along, axis: normalizeAxis(op, axis ?? 0, along.ndim) };
}
