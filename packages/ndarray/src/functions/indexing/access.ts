// Reading and writing the parts of one array. `NDArray`'s methods of the same names document them.
import { apply, broadcastView, copyInto, reshapeView, sliceView, swapAxes, type View } from "@ndkit/engine";
import { describe, type Item, PrecisionError } from "@ndkit/primitives";
import { type Dims, formatShape, IndexError, normalizeIndex, type SliceItem } from "@ndkit/shape";
import { checkHasAxes } from "../../values/checks.ts";
import { itemAt, onlyItem, setOp, weakKindOf } from "../../values/items.ts";
import { readValues, toView } from "../../values/operands.ts";
import { checkWritable } from "../../values/output.ts";

function positionOf(op: string, { shape, strides, offset }: View, index: readonly number[]): number {
  if (!Array.isArray(index) || index.length !== shape.length) {
    throw new IndexError(
      `${op}: expected an index for each axis of ${formatShape(shape)}, received ${describe(index)}`,
    );
  }
  let position = offset;
  for (let axis = 0; axis < shape.length; axis++) {
    position += normalizeIndex(op, index[axis], shape[axis], axis) * strides[axis];
  }
  return position;
}

export function getItem(view: View, index: readonly number[]): Item {
  return itemAt(view, positionOf("get", view, index));
}

export function setItem(view: View, index: readonly number[], value: unknown): void {
  const op = "set";
  const position = positionOf(op, checkWritable(op, view), index);
  const item = weakKindOf(value) === undefined ? onlyItem(op, toView(op, value, view.dtype)) : value;
  apply(setOp, [view], { position, value: item });
}

export function toNumber(view: View): number {
  const item = onlyItem("toNumber", view);
  const number = Number(item);
  const isExact =
    typeof item === "bigint"
      ? BigInt(number) === item
      : typeof item === "number" || typeof item === "boolean";
  if (isExact) return number;
  throw new PrecisionError(`toNumber: no number is exactly ${describe(item)}; use item()`);
}

export function at(view: View, index: readonly number[]): View {
  if (index.every((item) => typeof item === "number")) return sliceView("at", view, index);
  throw new IndexError(`at: expected integers, received ${describe(index)}; use slice for ranges`);
}

export function slice(view: View, items: readonly SliceItem[]): View {
  if (items.length > 0 && items.every((item) => typeof item === "number")) {
    throw new IndexError(
      `slice: received only integers, ${describe(items)}; use at(i, j) to pick by position, or slice(span(i, j)) for a range`,
    );
  }
  return sliceView("slice", view, items);
}

/** Broadcasts values that are to be written. As in NumPy, surplus leading axes of length 1 are ignored. */
export function stretchTo(op: string, values: View, shape: Dims): View {
  const surplus = values.ndim - shape.length;
  const sheds = surplus > 0 && values.shape.slice(0, surplus).every((length) => length === 1);
  return broadcastView(op, sheds ? reshapeView(values, values.shape.slice(surplus)) : values, shape);
}

export function assign(op: string, target: View, values: unknown): void {
  checkWritable(op, target);
  const source = readValues(op, values, target.dtype);
  copyInto(target, source.ndim === 0 ? source : stretchTo(op, source, target.shape));
}

export function reversedAxes({ ndim }: View): number[] {
  const axes = new Array<number>(ndim);
  for (let axis = 0; axis < ndim; axis++) axes[axis] = ndim - 1 - axis;
  return axes;
}

export function swapLastAxes(op: string, view: View): View {
  return swapAxes(checkHasAxes(op, view, 2), view.ndim - 2, view.ndim - 1);
}
