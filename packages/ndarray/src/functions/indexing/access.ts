// Reading the parts of one array. `NDArray`'s methods of the same names document them.
import { sliceView, swapAxes, type View } from "@ndkit/engine";
import { describe, type Integer, type Item, PrecisionError, unwrapInteger } from "@ndkit/primitives";
import { formatShape, IndexError, normalizeIndex, type SliceItem, Span } from "@ndkit/shape";
import { checkHasAxes } from "../../values/checks.ts";
import { isRounded, itemAt, onlyItem } from "../../values/items.ts";

export function positionOf(op: string, { shape, strides, offset }: View, index: readonly Integer[]): number {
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

export function getItem(view: View, index: readonly Integer[]): Item {
  return itemAt(view, positionOf("get", view, index));
}

export function toNumber(view: View): number {
  const item = onlyItem("toNumber", view);
  const isReal = typeof item === "number" || typeof item === "boolean" || typeof item === "bigint";
  if (isReal && !isRounded(item)) return Number(item);
  throw new PrecisionError(`toNumber: no number is exactly ${describe(item)}; use item()`);
}

const isBoxed = (item: unknown) =>
  typeof item === "bigint" || (typeof item === "object" && item !== null && !(item instanceof Span));

/** Unwraps the integers among a rest parameter's items, in place, and says whether all of them are numbers. */
function unwrapAll(items: unknown[]): boolean {
  let areNumbers = true;
  for (let i = 0; i < items.length; i++) {
    if (isBoxed(items[i])) items[i] = unwrapInteger(items[i]);
    areNumbers &&= typeof items[i] === "number";
  }
  return areNumbers;
}

export function at(view: View, index: Integer[]): View {
  if (unwrapAll(index)) return sliceView("at", view, index as number[]);
  throw new IndexError(`at: expected integers, received ${describe(index)}; use slice for ranges`);
}

export function slice(view: View, items: (SliceItem | Integer)[]): View {
  if (unwrapAll(items) && items.length > 0) {
    throw new IndexError(
      `slice: received only integers, ${describe(items)}; use at(i, j) to pick by position, or slice(span(i, j)) for a range`,
    );
  }
  return sliceView("slice", view, items as SliceItem[]);
}

export function reversedAxes({ ndim }: View): number[] {
  const axes = new Array<number>(ndim);
  for (let axis = 0; axis < ndim; axis++) axes[axis] = ndim - 1 - axis;
  return axes;
}

export function swapLastAxes(op: string, view: View): View {
  return swapAxes(checkHasAxes(op, view, 2), view.ndim - 2, view.ndim - 1);
}
