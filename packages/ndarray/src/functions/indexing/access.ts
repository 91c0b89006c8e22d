// Reading and writing the parts of one array. `NDArray`'s methods of the same names document them.
import { describe, dtypeInfo, type Item, PrecisionError, type TypedArray } from "@ndkit/primitives";
import {
  type Dims,
  formatShape,
  IndexError,
  normalizeIndex,
  ShapeError,
  type SliceItem,
  sliceLayout,
} from "@ndkit/shape";
import { copyInto, reshapeView } from "../../engine/compute.ts";
import type { View } from "../../engine/view.ts";
import { LayoutError } from "../../errors.ts";
import { typedOver } from "../../memory/storage.ts";
import { numericDType } from "../../values/checks.ts";
import { itemReader, itemWriter, weakKindOf } from "../../values/items.ts";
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
  const position = positionOf("get", view, index);
  return itemReader(view)(position);
}

export function setItem(view: View, index: readonly number[], value: unknown): void {
  const op = "set";
  const position = positionOf(op, checkWritable(op, view), index);
  const item = weakKindOf(value) === undefined ? onlyItem(op, toView(op, value, view.dtype)) : value;
  itemWriter(op, view)(position, item);
}

export function onlyItem(op: string, view: View): Item {
  if (view.size === 1) return itemReader(view)(view.offset);
  throw new ShapeError(`${op}: expected an array of one item, received shape ${formatShape(view.shape)}`);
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
  if (index.every((item) => typeof item === "number")) return view.withLayout(sliceLayout("at", view, index));
  throw new IndexError(`at: expected integers, received ${describe(index)}; use slice for ranges`);
}

export function slice(view: View, items: readonly SliceItem[]): View {
  if (items.length > 0 && items.every((item) => typeof item === "number")) {
    throw new IndexError(
      `slice: received only integers, ${describe(items)}; use at(i, j) to pick by position, or slice(span(i, j)) for a range`,
    );
  }
  return view.withLayout(sliceLayout("slice", view, items));
}

/** Broadcasts values that are to be written. As in NumPy, surplus leading axes of length 1 are ignored. */
export function stretchTo(op: string, values: View, shape: Dims): View {
  const surplus = values.ndim - shape.length;
  const sheds = surplus > 0 && values.shape.slice(0, surplus).every((length) => length === 1);
  return (sheds ? reshapeView(values, values.shape.slice(surplus)) : values).broadcastTo(op, shape);
}

export function assign(op: string, target: View, values: unknown): void {
  checkWritable(op, target);
  const source = readValues(op, values, target.dtype);
  copyInto(target, stretchTo(op, source, target.shape));
}

/** A typed array that shares the view's memory. */
export function share(view: View): TypedArray {
  const op = "data";
  const { storage, shape, strides, offset, size } = view;
  const dtype = numericDType(op, view.dtype);
  if (!view.isContiguous) {
    throw new LayoutError(
      `${op}: the items of shape ${formatShape(shape)} with strides ${formatShape(strides)} are not contiguous; ` +
        "use toTypedArray() for a copy",
    );
  }
  storage.expose();
  const { buffer, byteOffset } = storage.memory;
  const { itemSize } = dtypeInfo[dtype];
  return typedOver(dtype, buffer, byteOffset + (size === 0 ? 0 : offset * itemSize), size * itemSize);
}
