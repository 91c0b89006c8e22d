// Indexing with masks and index arrays. `NDArray`'s methods `index` and `put` document it.
import { describe } from "@ndkit/primitives";
import {
  allAxes,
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
import { type Operand, readyFor, toSource, toView } from "../../values/operands.ts";
import { checkWritable } from "../../values/output.ts";
import { stretchTo } from "./access.ts";

/** Whatever `slice` takes, a mask, or an index array. Plain lists and typed arrays count as arrays. */
export type IndexItem = SliceItem | Operand;

/** Every axis dropped, as many added, and an ellipsis. */
const MAX_ITEMS = 2 * MAX_AXES + 1;

function isSliceItem(item: unknown): item is SliceItem {
  return typeof item === "number" || typeof item === "string" || item === newaxis || item instanceof Span;
}

/** The slice that keeps whole the axes that an array will pick along. A 0-d mask picks along a new one. */
function standIns(item: SliceItem | View): SliceItem[] {
  if (isSliceItem(item)) return [item];
  if (item.dtype !== "bool") return [new Span()];
  return item.ndim === 0 ? [newaxis] : item.shape.map(() => new Span());
}

/** A lone mask over axes that lie as one needs no position along each of them. */
function selectByMask(
  op: string,
  view: View,
  mask: View,
  axis: number,
  place: number,
): Selection | undefined {
  const shape = view.shape.toSpliced(axis, mask.ndim || 1, mask.size);
  const strides = reshapeStrides(view, shape);
  const merged = strides && view.withLayout({ shape, strides, offset: view.offset });
  return merged && select(op, merged, [axis], [truePositions(op, mask)], place);
}

/** What NumPy's `view[items]` refers to. Every index has been checked by the time it returns. */
export function selectItems(op: string, view: View, given: readonly unknown[]): Selection {
  if (!Array.isArray(given) || given.length > MAX_ITEMS) {
    throw new IndexError(
      `${op}: expected a list with an item for each axis, such as [mask], received ${describe(given)}`,
    );
  }
  const items = Array.from(given, (item) => (isSliceItem(item) ? item : toView(op, item)));
  const slices = items.map(standIns);
  const sliced = view.withLayout(sliceLayout(op, view, slices.flat()));
  const skipped = view.ndim - slices.flat().filter((item) => item !== newaxis && item !== "...").length;

  // `axis` counts the axes of `sliced`, and `givenAxis` those of `view`, which are the ones a caller knows.
  const arrays: { array: View; axis: number; givenAxis: number }[] = [];
  let axis = 0;
  let givenAxis = 0;
  for (const [i, item] of items.entries()) {
    if (!isSliceItem(item)) arrays.push({ array: item, axis, givenAxis });
    const count = item === "..." ? skipped : slices[i].length;
    if (typeof item !== "number") axis += count;
    if (slices[i][0] !== newaxis) givenAxis += count;
  }
  for (const { array, axis, givenAxis } of arrays) {
    const covered = sliced.shape.slice(axis, axis + array.ndim);
    if (array.dtype === "bool" && !sameShape(array.shape, covered)) {
      throw new IndexError(
        `${op}: expected a mask of shape ${formatShape(covered)} from axis ${givenAxis} on, received ${formatShape(array.shape)}`,
      );
    }
  }

  // The picks' axes replace those they index if all the arrays and integers stand together, and else come first.
  const picks = items.map((item) => typeof item === "number" || !isSliceItem(item));
  const areTogether = !picks.slice(picks.indexOf(true), picks.lastIndexOf(true)).includes(false);
  const [first] = arrays;
  const place = areTogether && first ? first.axis : 0;
  if (arrays.length === 1 && first.array.dtype === "bool") {
    const selection = selectByMask(op, sliced, first.array, first.axis, place);
    if (selection) return selection;
  }
  const axes = arrays.flatMap(({ array, axis }) => allAxes(standIns(array).length).map((i) => axis + i));
  const positions = arrays.flatMap(({ array, axis, givenAxis }) =>
    array.dtype === "bool"
      ? unravel(truePositions(op, array), array.ndim === 0 ? [1] : array.shape)
      : readPositions(op, array, sliced.shape[axis], givenAxis),
  );
  return select(op, sliced, axes, positions, place);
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
  const source = readyFor(op, toSource(op, values, view.dtype), view.dtype);
  scatter(selection, spreadOver(op, selection, castView(source, view.dtype)));
}
