// Reads the items of NumPy's `a[items]`: masks, index arrays and slices, in any mix.
import { Keyed, reshapeView, sliceView, type View } from "@ndkit/engine";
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
} from "@ndkit/shape";
import { NDArray, viewOf } from "../../ndarray.ts";
import type { GivenPicking } from "../../values/indices.ts";
import { trueIndices, truePositions } from "../../values/masks.ts";
import { type Operand, toView } from "../../values/operands.ts";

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
  let count = 0;
  for (let i = followsEllipsis ? at : 0; i < (followsEllipsis ? slices.length : at); i++)
    count += +hasAxis(slices[i]);
  return followsEllipsis ? ndim - count : count;
}

const isKept = (item: SliceItem) => typeof item !== "number";
const isGiven = (item: SliceItem) => item !== newaxis;

/** Which axes the arrays of a selection pick along. */
export interface Placing {
  /** For each array, its first axis in the sliced view, and that axis as the caller knows it. */
  readonly axes: readonly number[];
  readonly givenAxes: readonly number[];
  /** How many of the other axes come before those of the picks. */
  readonly place: number;
}

/** What the items refer to. */
export interface Selection {
  /** What the slices leave, with the axes that the arrays pick along kept whole. */
  readonly view: View;
  readonly arrays: readonly View[];
  /** Without one, the arrays are indices along the first axes, which is the commonest case. */
  readonly placing: Placing | undefined;
}

/** A 0-d mask picks along a new axis. */
function placeItems(op: string, view: View, items: readonly unknown[], arrays: readonly View[]): Selection {
  const slices: SliceItem[] = [];
  const places: number[] = [];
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
    const { dtype, ndim } = arrays[places.push(slices.length) - 1];
    const covered = dtype === "bool" ? ndim : 1;
    if (covered === 0) slices.push(newaxis);
    for (let i = 0; i < covered; i++) slices.push(WHOLE_AXIS);
  }
  const sliced = sliceView(op, view, slices);
  const axes = places.map((at) => axisOf(slices, at, sliced.ndim, isKept));
  const givenAxes = places.map((at) => axisOf(slices, at, view.ndim, isGiven));
  // The picks' axes replace those they index, unless that would be more than one place.
  return { view: sliced, arrays, placing: { axes, givenAxes, place: groups === 1 ? (axes[0] ?? 0) : 0 } };
}

/** That of a lone array among whole axes, as in `a[:, indices]`. A plan's key compares it by identity. */
class LonePlacing extends Keyed implements Placing {
  readonly axes: readonly number[];
  readonly givenAxes: readonly number[];
  readonly place: number;

  constructor(axis: number) {
    super();
    this.axes = this.givenAxes = [axis];
    this.place = axis;
  }
}

const LONE_PLACINGS = allAxes(MAX_AXES).map((axis) => new LonePlacing(axis));

function checkMask(op: string, { view, arrays, placing }: Selection, i: number): void {
  const { shape } = arrays[i];
  const { axes, givenAxes } = placing as Placing;
  // As in NumPy, a mask with no items along an axis suits any length.
  let fits = true;
  for (let axis = 0; axis < shape.length; axis++)
    fits &&= shape[axis] === 0 || shape[axis] === view.shape[axes[i] + axis];
  if (fits) return;
  const covered = view.shape.slice(axes[i], axes[i] + shape.length);
  throw new IndexError(
    `${op}: expected a mask of shape ${formatShape(covered)} from axis ${givenAxes[i]} on, received ${formatShape(shape)}`,
  );
}

/** Only the values of the index arrays are left to check. */
export function select(op: string, view: View, items: readonly unknown[]): Selection {
  if (!Array.isArray(items) || items.length > MAX_ITEMS) {
    throw new IndexError(
      `${op}: expected a list with an item for each axis, such as [mask], received ${describe(items)}`,
    );
  }
  // The commonest case.
  if (items.length === 1 && items[0] instanceof NDArray && items[0].dtype !== "bool" && view.ndim > 0) {
    return { view, arrays: [viewOf(items[0])], placing: undefined };
  }
  const arrays: View[] = [];
  let masks = 0;
  let wholeAxes = 0;
  let lastPlace = 0;
  for (let i = 0; i < items.length; i++) {
    if (isSliceItem(items[i])) {
      if (items[i] === ":") wholeAxes++;
      continue;
    }
    const array = toView(op, items[i]);
    arrays.push(array);
    lastPlace = i;
    if (array.dtype === "bool") masks++;
  }
  if (arrays.length === items.length && arrays.length <= view.ndim && masks === 0)
    return { view, arrays, placing: undefined };
  const covered = arrays.length !== 1 ? 0 : masks === 0 ? 1 : arrays[0].ndim;
  const isLone = covered > 0 && wholeAxes === items.length - 1 && wholeAxes + covered <= view.ndim;
  const selection = isLone
    ? { view, arrays, placing: LONE_PLACINGS[lastPlace] }
    : placeItems(op, view, items, arrays);
  for (let i = 0; i < arrays.length; i++) if (arrays[i].dtype === "bool") checkMask(op, selection, i);
  return selection;
}

/** The selection's mask, if that is its only array. */
export function loneMask({ arrays }: Selection): View | undefined {
  return arrays.length === 1 && arrays[0].dtype === "bool" ? arrays[0] : undefined;
}

/** The same selection with indices in place of its masks. How many a mask picks cannot be planned for. */
export function withoutMasks(op: string, selection: Selection): Selection {
  const { view, arrays, placing } = selection;
  if (placing === undefined || !arrays.some(({ dtype }) => dtype === "bool")) return selection;
  const mask = loneMask(selection);
  if (mask !== undefined && mask.size > 0) {
    // A lone mask over axes that lie as one needs no position along each of them.
    const shape = mask.ndim <= 1 ? undefined : view.shape.toSpliced(placing.axes[0], mask.ndim, mask.size);
    if (shape === undefined || reshapeStrides(view, shape)) {
      return { view: shape ? reshapeView(view, shape) : view, arrays: [truePositions(op, mask)], placing };
    }
  }
  const lists = arrays.map((array) => (array.dtype === "bool" ? trueIndices(op, array) : [array]));
  const spread = (firsts: readonly number[]) =>
    lists.flatMap((list, i) => list.map((_, axis) => firsts[i] + axis));
  return {
    view,
    arrays: lists.flat(),
    placing: { axes: spread(placing.axes), givenAxes: spread(placing.givenAxes), place: placing.place },
  };
}

/** Where the index arrays of a selection that has no masks pick. */
export function pickingOf(op: string, count: number, placing: Placing | undefined): GivenPicking {
  const { axes = allAxes(count), givenAxes = axes, place = 0 }: Partial<Placing> = placing ?? {};
  return { op, axes, place, givenAxes };
}
