// Indexing with masks and index arrays. `NDArray`'s methods `index` and `put` document it.
import { describe } from "@ndkit/primitives";
import {
  formatShape,
  IndexError,
  MAX_AXES,
  newaxis,
  reshapeStrides,
  type SliceItem,
  Span,
  sameShape,
  sliceLayout,
} from "@ndkit/shape";
import { castView, copyView } from "../../engine/compute.ts";
import { gather, scatter } from "../../engine/gather.ts";
import { mayShareMemory } from "../../engine/overlap.ts";
import { type Selection, select } from "../../engine/selection.ts";
import type { View } from "../../engine/view.ts";
import { readPositions } from "../../values/indices.ts";
import { truePositions, unravel } from "../../values/masks.ts";
import { type Operand, readValues, toView } from "../../values/operands.ts";
import { checkWritable } from "../../values/output.ts";
import { stretchTo } from "./access.ts";

/** Whatever `slice` takes, a mask, or an index array. Plain lists and typed arrays count as arrays. */
export type IndexItem = SliceItem | Operand;

/** Every axis dropped, as many added, and an ellipsis. */
const MAX_ITEMS = 2 * MAX_AXES + 1;

function isSliceItem(item: unknown): item is SliceItem {
  return typeof item === "number" || typeof item === "string" || item === newaxis || item instanceof Span;
}

const WHOLE_AXIS = new Span();

/** The axis that `slices[at]` stands at, among `ndim` axes that the slices passing `hasAxis` account for. */
function axisOf(
  slices: readonly SliceItem[],
  at: number,
  ndim: number,
  hasAxis: (item: SliceItem) => boolean,
): number {
  const followsEllipsis = slices.lastIndexOf("...", at) >= 0;
  return followsEllipsis
    ? ndim - slices.slice(at).filter(hasAxis).length
    : slices.slice(0, at).filter(hasAxis).length;
}

/**
 * Takes the arrays out of the items, and leaves slices that keep whole the axes they will pick along. A 0-d mask
 * picks along a new one.
 */
function readItems(op: string, items: readonly unknown[]) {
  if (!Array.isArray(items) || items.length > MAX_ITEMS) {
    throw new IndexError(
      `${op}: expected a list with an item for each axis, such as [mask], received ${describe(items)}`,
    );
  }
  const slices: SliceItem[] = [];
  const arrays: { array: View; at: number }[] = [];
  // Runs of arrays and integers with nothing else between them.
  let groups = 0;
  let inGroup = false;
  for (const item of items) {
    const picks = typeof item === "number" || !isSliceItem(item);
    if (picks && !inGroup) groups++;
    inGroup = picks;
    if (isSliceItem(item)) {
      slices.push(item);
      continue;
    }
    const array = toView(op, item);
    arrays.push({ array, at: slices.length });
    const covered = array.dtype === "bool" ? array.ndim : 1;
    if (covered === 0) slices.push(newaxis);
    for (let i = 0; i < covered; i++) slices.push(WHOLE_AXIS);
  }
  return { slices, arrays, groups };
}

/** What NumPy's `view[items]` refers to. Every index has been checked by the time it returns. */
export function selectItems(op: string, view: View, items: readonly unknown[]): Selection {
  const { slices, arrays, groups } = readItems(op, items);
  const sliced = view.withLayout(sliceLayout(op, view, slices));
  const axes: number[] = [];
  const positions: View[] = [];
  // The picks' axes replace those they index, unless that would be more than one place.
  const placeOf = (axis = 0) => (groups === 1 ? axis : 0);
  for (const { array, at } of arrays) {
    const axis = axisOf(slices, at, sliced.ndim, (item) => typeof item !== "number");
    // Messages name the axis as the caller knows it.
    const givenAxis = axisOf(slices, at, view.ndim, (item) => item !== newaxis);
    if (array.dtype !== "bool") {
      axes.push(axis);
      positions.push(readPositions(op, array, sliced.shape[axis], givenAxis));
      continue;
    }
    const covered = sliced.shape.slice(axis, axis + (array.ndim || 1));
    if (array.ndim > 0 && !sameShape(array.shape, covered)) {
      throw new IndexError(
        `${op}: expected a mask of shape ${formatShape(covered)} from axis ${givenAxis} on, received ${formatShape(array.shape)}`,
      );
    }
    const flat = truePositions(op, array);
    // A lone mask over axes that lie as one needs no position along each of them.
    const shape = sliced.shape.toSpliced(axis, covered.length, array.size);
    const strides = arrays.length === 1 && reshapeStrides(sliced, shape);
    if (strides)
      return select(
        op,
        sliced.withLayout({ shape, strides, offset: sliced.offset }),
        [axis],
        [flat],
        placeOf(axis),
      );
    axes.push(...covered.map((_, i) => axis + i));
    positions.push(...unravel(flat, covered));
  }
  return select(op, sliced, axes, positions, placeOf(axes[0]));
}

/** `values` in the selection's shape, and safe from what is written to it. */
export function spreadOver(op: string, { slab, shape }: Selection, values: View): View {
  return stretchTo(op, mayShareMemory(slab, values) ? copyView(values) : values, shape);
}

export function index(view: View, items: readonly IndexItem[]): View {
  return gather(selectItems("index", view, items));
}

export function put(view: View, items: readonly IndexItem[], values: Operand): void {
  const op = "put";
  const selection = selectItems(op, checkWritable(op, view), items);
  const source = readValues(op, values, view.dtype);
  scatter(selection, spreadOver(op, selection, castView(source, view.dtype)));
}
