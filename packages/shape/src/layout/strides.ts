import { type Dims, sizeOf } from "./dims.ts";

/** Where an array's items lie in flat storage: item `i` is at `offset + Σ i[axis] × strides[axis]`. */
export interface Layout {
  /** The length of each axis. */
  readonly shape: Dims;
  /** Counted in items, not bytes. A stride may be negative, or 0 along an axis that repeats. */
  readonly strides: readonly number[];
  /** The position of the item whose indices are all 0. */
  readonly offset: number;
}

/**
 * The strides of a dense array whose last axis varies fastest.
 *
 * @example
 * import { rowMajorStrides } from "@ndkit/shape";
 * rowMajorStrides([2, 3, 4]); // => [12, 4, 1]
 */
export function rowMajorStrides(shape: Dims): number[] {
  const strides = shape.slice();
  let stride = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    strides[axis] = stride;
    stride *= shape[axis] || 1;
  }
  return strides;
}

/** Whether the items lie one after another, in row-major order. */
export function isRowMajor(shape: Dims, strides: readonly number[]): boolean {
  let expected = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] !== 1 && strides[axis] !== expected) return sizeOf(shape) === 0;
    expected *= shape[axis];
  }
  return true;
}

/** The lowest and highest positions that a layout reaches, provided that it has items. */
export function extentOf({ shape, strides, offset }: Layout): { first: number; last: number } {
  let first = offset;
  let last = offset;
  for (let axis = 0; axis < shape.length; axis++) {
    const reach = (shape[axis] - 1) * strides[axis];
    if (reach < 0) first += reach;
    else last += reach;
  }
  return { first, last };
}

/**
 * The same walk over fewer axes: those of length 1 are dropped, and neighbours are joined wherever
 * every operand steps through them as through one.
 *
 * @example
 * import { mergeAxes } from "@ndkit/shape";
 * mergeAxes([2, 3, 4], [[12, 4, 1], [0, 0, 1]]); // => { shape: [6, 4], strides: [[4, 1], [0, 1]] }
 */
export function mergeAxes(
  shape: Dims,
  operands: readonly (readonly number[])[],
): { shape: number[]; strides: number[][] } {
  const merged: number[] = [];
  const strides = operands.map((): number[] => []);
  for (let axis = 0; axis < shape.length; axis++) {
    const length = shape[axis];
    if (length === 1) continue;
    const last = merged.length - 1;
    const joins = last >= 0 && operands.every((operand, i) => strides[i][last] === operand[axis] * length);
    const target = joins ? last : last + 1;
    merged[target] = joins ? merged[last] * length : length;
    for (let i = 0; i < operands.length; i++) strides[i][target] = operands[i][axis];
  }
  return { shape: merged, strides };
}

/** Strides that show the same items in the same order under a new shape, or undefined if that takes a copy. */
export function reshapeStrides({ shape, strides }: Layout, target: Dims): number[] | undefined {
  const result = rowMajorStrides(target);
  if (isRowMajor(shape, strides)) return result;
  // Each run of evenly spaced items has to be split among whole axes of the target.
  const runs = mergeAxes(shape, [strides]);
  let run = runs.shape.length - 1;
  let taken = 1;
  for (let axis = target.length - 1; axis >= 0 && run >= 0; axis--) {
    result[axis] = runs.strides[0][run] * taken;
    taken *= target[axis];
    if (taken > runs.shape[run]) return undefined;
    if (taken === runs.shape[run]) {
      run--;
      taken = 1;
    }
  }
  return result;
}
