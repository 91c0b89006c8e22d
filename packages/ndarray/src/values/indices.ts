// Index arrays, from what a caller passed to positions that can be trusted.
import {
  apply,
  arePositions,
  castView,
  composite,
  contiguous,
  copyView,
  host,
  immediate,
  Mapping,
  map,
  mapRow,
  type Picking,
  positionDType,
  routine,
  unlikely,
  type View,
} from "@ndkit/engine";
import { auxiliaryKernel, type MapKernel } from "@ndkit/kernels";
import { canCastSafely, checkInteger, DTypeError, describe, dtypeInfo, isInteger } from "@ndkit/primitives";
import { IndexError, normalizeIndex } from "@ndkit/shape";
import { checkCastable, firstWhere } from "./exact.ts";

const readNumbersOp = routine(
  "readNumbers",
  ([view]): Float64Array => {
    const doubles = contiguous(castView(view, "float64"));
    const all = host.read(doubles, "float64");
    if (doubles.size === all.length) return all;
    // Only the whole keeps the memory from being reused.
    return Object.assign(all.subarray(doubles.offset, doubles.offset + doubles.size), { all });
  },
  { isPure: true, gradient: { refusal: "grad: an index, a count or a range has no gradient" } },
);

/** The items of a real array in row-major order, to be read at once. It may be the array's own memory. */
export function readNumbers(view: View): Float64Array {
  return apply(readNumbersOp, [view], undefined);
}

interface Axis {
  readonly op: string;
  readonly length: number;
  readonly axis: number;
}

function explain({ op, length, axis }: Axis, indices: View): Error {
  // An integer that float64 rounds is far out of range either way.
  for (const index of readNumbers(indices)) normalizeIndex(op, index, length, axis);
  return new IndexError(`${op}: another thread changed the indices while they were being read`);
}

/** The mapping stays in the cache of plans, so it is made where its closure can hold no array. */
function checking(kernel: MapKernel, along: Axis): Mapping {
  return new Mapping(along.op, kernel, kernel.outputs[0], (inputs) => explain(along, inputs[0]));
}

function checkIndexDType(op: string, { dtype }: View): void {
  const { kind } = dtypeInfo[dtype];
  if (kind === "bool") throw new IndexError(`${op}: expected integer indices, received a mask`);
  if (!isInteger(dtype) && kind !== "float") {
    throw new DTypeError(`${op}: expected integer indices, received ${describe(dtype)}`);
  }
}

/**
 * A new float64 array of indices that have bounds of their own, where a negative one need not count from the end.
 *
 * @param within What they index, for the error.
 * @throws {@link IndexError} unless each is an integer from `least` to `most`.
 */
export function readIndicesBetween(
  op: string,
  indices: View,
  least: number,
  most: number,
  within: string,
): View {
  checkIndexDType(op, indices);
  const items = copyView(indices, "float64");
  const bounded = mapRow("clip", "float64", items, immediate("float64", least), immediate("float64", most));
  // If the range is empty, even the index that `clip` gives is out of it.
  const nearest = most < least ? immediate("float64", Number.NaN) : mapRow("trunc", "float64", bounded);
  const isStray = mapRow("notEqual", "float64", items, nearest);
  if (!unlikely(isStray)) return items;
  throw new IndexError(
    `${op}: expected integers from ${least} to ${most} for ${within}, received ${firstWhere(indices, isStray)}`,
  );
}

const positionsOp = composite("positions", ([indices], along: Axis) => {
  const { op, length } = along;
  checkIndexDType(op, indices);
  const isWide = positionDType(length + 1) !== "int32";
  const exact = (["int32", "int64"] as const).find((dtype) => !isWide && canCastSafely(indices.dtype, dtype));
  const dtype = exact ?? "float64";
  const kernel = auxiliaryKernel(isWide ? "widePosition" : "position", dtype);
  return map(checking(kernel, along), [
    indices,
    immediate(dtype, dtype === "int64" ? BigInt(length) : length),
  ]);
});

/**
 * A new array of the indices, counted from the start of an axis of this length.
 *
 * @throws {@link IndexError} for a fractional index or one out of range.
 */
export function readPositions(op: string, indices: View, length: number, axis: number): View {
  return apply(positionsOp, [indices], { op, length, axis });
}

/** Throws as {@link readPositions} does. It does not wait for indices that are known to be in range. */
export function checkPositions(op: string, indices: View, length: number, axis: number): void {
  if (!arePositions(indices, length)) readPositions(op, indices, length, axis).storage.dispose();
}

export interface GivenPicking extends Picking {
  /** What errors call the axes. */
  readonly givenAxes: readonly number[];
}

/** {@link readPositions}, for the indices along each of several axes of `view`. */
export function readAllPositions(
  view: View,
  indices: readonly View[],
  { op, axes, givenAxes }: GivenPicking,
): View[] {
  return indices.map((array, i) => readPositions(op, array, view.shape[axes[i]], givenAxes[i]));
}

/** {@link checkPositions}, for the indices along each of several axes of `view`. */
export function checkAllPositions(
  view: View,
  indices: readonly View[],
  { op, axes, givenAxes }: GivenPicking,
): void {
  for (const [i, array] of indices.entries()) checkPositions(op, array, view.shape[axes[i]], givenAxes[i]);
}

const explainPick: Picking["explain"] = (picking, indices, length) =>
  explain({ op: picking.op, length, axis: (picking as GivenPicking).givenAxes[0] }, indices);

/** As {@link readAllPositions}, for a single gather or scatter, which can check a lone int32 array as it goes. */
export function readPicks(view: View, indices: readonly View[], picking: GivenPicking) {
  return indices.length === 1 && indices[0].dtype === "int32" && view.size > 0
    ? { positions: indices, picking: { ...picking, explain: explainPick } }
    : { positions: readAllPositions(view, indices, picking), picking };
}

/**
 * Counts, widths and the like, in row-major order, to be read at once.
 *
 * @throws {@link ArgumentError} unless each is an integer of at least `minimum`.
 */
export function readIntegers(op: string, name: string, view: View, minimum?: number): Float64Array {
  checkCastable(op, view.dtype, "float64");
  const integers = readNumbers(view);
  for (let i = 0; i < integers.length; i++) checkInteger(op, name, integers[i], minimum);
  return integers;
}
