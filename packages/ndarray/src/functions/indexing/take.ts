import { checkOptions } from "@ndkit/primitives";
import { checkLimits, normalizeAxis, rowMajorStrides } from "@ndkit/shape";
import { reshapeView } from "../../engine/compute.ts";
import { allocate } from "../../engine/view.ts";
import { BoxCopier, wordFormat } from "../../engine/words.ts";
import { NDArray } from "../../ndarray.ts";
import { readIndices } from "../../values/indices.ts";
import { type Operand, toView } from "../../values/operands.ts";

export interface TakeOptions {
  /** The axis to pick along. By default `x` is read as one row-major list. */
  readonly axis?: number | null;
}

/**
 * A new array of the items, rows or slabs at `indices`, whose shape replaces that axis. A negative index
 * counts from the end.
 *
 * @throws {@link IndexError} for a fractional index or one out of range.
 * @example
 * import { take } from "@ndkit/ndarray";
 * take([[1, 2], [3, 4], [5, 6]], [-1, 0], { axis: 0 }).toArray(); // => [[5, 6], [1, 2]]
 */
export function take(x: Operand, indices: Operand, options?: TakeOptions): NDArray {
  const op = "take";
  checkOptions(op, options, ["axis"]);
  const whole = toView(op, x);
  const picks = toView(op, indices);
  const source = (options?.axis ?? undefined) === undefined ? reshapeView(whole, [whole.size]) : whole;
  const axis = normalizeAxis(op, options?.axis ?? 0, source.ndim);
  const positions = readIndices(op, picks, source.shape[axis], axis);
  const result = allocate(source.dtype, checkLimits(op, source.shape.toSpliced(axis, 1, ...picks.shape)));
  if (result.size === 0) return new NDArray(result);

  // Each index picks one slab: everything but the axis itself.
  const slab = source.shape.toSpliced(axis, 1);
  const targetStrides = rowMajorStrides(source.shape.with(axis, positions.length));
  const { word, perItem } = wordFormat(source.dtype);
  const copier = new BoxCopier(
    perItem,
    slab,
    targetStrides.toSpliced(axis, 1),
    source.strides.toSpliced(axis, 1),
  );
  const [to, from] = [result.storage.elements(word), source.storage.elements(word)];
  for (let i = 0; i < positions.length; i++) {
    copier.copy(to, i * targetStrides[axis], from, source.offset + positions[i] * source.strides[axis]);
  }
  return new NDArray(result);
}
