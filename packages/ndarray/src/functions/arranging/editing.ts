// Copies of an array with items added or taken out.

import {
  along,
  apply,
  broadcastView,
  castView,
  composite,
  compress,
  concatViews,
  copyInto,
  copyView,
  describeDense,
  gatherAlong,
  immediate,
  mapRow,
  nonzeroPositions,
  ops,
  permute,
  positionsUpTo,
  scatter,
  sliceView,
  type View,
  zerosView,
} from "@ndkit/engine";
import { checkArity, checkOptions, unwrapInteger } from "@ndkit/primitives";
import {
  allAxes,
  checkLimits,
  formatShape,
  IndexError,
  normalizeAxis,
  normalizeIndex,
  type Promote,
  ShapeError,
  Span,
  sameShape,
  span,
  type Unknown,
} from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { KindOf, Like, Result } from "../../typing.ts";
import { asOneRow } from "../../values/axes.ts";
import { readIndicesBetween, readPositions } from "../../values/indices.ts";
import { onlyItem } from "../../values/items.ts";
import { type Operand, readValues, toView } from "../../values/operands.ts";
import { stretchTo } from "../indexing/assign.ts";
import { pickFromRows, sortRows } from "../sorting/rows.ts";
import { joinPieces, readPieces } from "./pieces.ts";

/** The options of {@link append}, {@link insert} and `delete`. */
export interface EditOptions {
  /** By default `x` is read as one row-major list, and the result is a vector. */
  readonly axis?: number | null;
}

/** Places along an axis: an index, a list or an array of them, a mask, a span, or text such as `"::2"`. */
export type Places = Operand | Span;

function readAlong(op: string, x: Operand, options: EditOptions | undefined): [View, number] {
  checkOptions(op, options, ["axis"]);
  const view = toView(op, x);
  const axis = options?.axis;
  if (axis != null) return [view, normalizeAxis(op, axis, view.ndim)];
  return [asOneRow(op, view), 0];
}

const isSlice = (places: Places) => typeof places === "string" || places instanceof Span;

const allTrue = (op: string, length: number) => copyView(broadcastView(op, immediate("bool", 1), [length]));

const appendOp = composite("append", (pieces, axis: number | null) => joinPieces("append", pieces, axis));

/**
 * A new array of `x` and then `values`. It is `concat` of the two, but without an axis it flattens them.
 *
 * @example
 * import { append } from "@ndkit/ndarray";
 * append([1, 2], 3).toArray(); // => [1, 2, 3]
 * append([[1, 2]], [[3, 4]], { axis: 0 }).toArray(); // => [[1, 2], [3, 4]]
 */
export function append<const X extends Operand, const V extends Operand>(
  x: X,
  values: V,
  options?: EditOptions,
): Result<Promote<KindOf<X>, KindOf<V>>> {
  const op = "append";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["axis"]);
  return new NDArray(apply(appendOp, readPieces(op, [x, values]), options?.axis ?? null));
}

/** Where items are to go, counted from the start. The length itself is a place too. */
const gapsOp = composite(
  "insertionPoints",
  ([indices], { length, axis }: { length: number; axis: number }) => {
    const given = readIndicesBetween("insert", indices, -length, length, `axis ${axis}`);
    const fromEnd = mapRow("add", "float64", given, immediate("float64", length));
    const isNegative = mapRow("less", "float64", given, immediate("float64", 0));
    return castView(mapRow("where", "float64", isNegative, fromEnd, given), "int32");
  },
);

/** A lone index stands for a sub-array without the axis, so the first axis of the values counts those. */
const insertRunOp = composite(
  "insert",
  ([view, given], { at, axis, isLone }: { at: number; axis: number; isLone: boolean }) => {
    const op = "insert";
    const shape = view.shape.map((_, i) => given.shape[i + given.ndim - view.ndim] ?? 1);
    const lifted = stretchTo(op, given, shape);
    const values = isLone ? permute(lifted, allAxes(view.ndim).slice(1).toSpliced(axis, 0, 0)) : lifted;
    const run = broadcastView(op, values, view.shape.with(axis, values.shape[axis]));
    const pieces = [along(view, axis, span(0, at)), run, along(view, axis, span(at))];
    return concatViews(op, pieces, axis, view.dtype);
  },
);

/** Where each new item lands, after those that go before it, and a mask of the places left for the old ones. */
const landingsOp = composite("insertionPlaces", ([gaps], length: number) => {
  const op = "insert";
  const writing = { op, axes: [0], place: 0, action: "write" } as const;
  const [total] = checkLimits(op, [length + gaps.size]);
  const order = sortRows(op, gaps, "indices");
  const ascending = mapRow("add", "int32", pickFromRows(gaps, order), positionsUpTo(gaps.size));
  return [
    scatter(zerosView("int32", gaps.shape), ascending, [order], writing),
    scatter(allTrue(op, total), immediate("bool", 0), [ascending], writing),
  ];
});

const interleaveOp = composite("insert", ([view, values, oldPlaces, newPlaces], axis: number) => {
  const op = "insert";
  const writing = { op, axes: [axis], place: axis, action: "write" } as const;
  const added = stretchTo(op, castView(values, view.dtype), view.shape.with(axis, newPlaces.size));
  const shape = view.shape.with(axis, oldPlaces.size + newPlaces.size);
  const result = apply(ops.empty, [], describeDense(view.dtype, shape));
  return scatter(scatter(result, view, [oldPlaces], writing), added, [newPlaces], writing);
});

/**
 * A new array with `values` put before each of the `places`, which count the items of `x` as it is. One place takes
 * any number of values, and several take one each. The values get the dtype of `x`.
 *
 * @throws {@link IndexError} for a place beyond the end, and {@link PrecisionError} for a value that an integer dtype
 * cannot hold exactly.
 * @example
 * import { insert } from "@ndkit/ndarray";
 * insert([1, 2, 3], [0, 2], [8, 9]).toArray(); // => [8, 1, 2, 9, 3]
 * insert([[1, 2], [3, 4]], 0, [8, 9], { axis: 1 }).toArray(); // => [[8, 1, 2], [9, 3, 4]]
 */
export function insert<const X extends Operand>(
  x: X,
  places: Places,
  values: Operand,
  options?: EditOptions,
): Like<X, Unknown> {
  const op = "insert";
  checkArity(op, arguments, 4);
  const [view, axis] = readAlong(op, x, options);
  const length = view.shape[axis];
  const added = readValues(op, values, view.dtype);
  const given = isSlice(places) ? sliceView(op, positionsUpTo(length), [places]) : toView(op, places);
  if (given.ndim > 1 || (given.ndim === 0 && given.dtype === "bool")) {
    throw new ShapeError(
      `${op}: expected an index or a vector of places, received ${given.dtype} ${formatShape(given.shape)}`,
    );
  }
  const gaps = apply(gapsOp, [given.dtype === "bool" ? nonzeroPositions(op, given) : given], {
    length,
    axis,
  });
  if (gaps.size === 1) {
    const at = onlyItem(op, gaps) as number;
    return new NDArray(apply(insertRunOp, [view, added], { at, axis, isLone: gaps.ndim === 0 }));
  }
  const [newPlaces, isOld] = apply(landingsOp, [gaps], length);
  return new NDArray(apply(interleaveOp, [view, added, nonzeroPositions(op, isOld), newPlaces], axis));
}

const deleteOneOp = composite("delete", ([view], { at, axis }: { at: number; axis: number }) =>
  concatViews("delete", [along(view, axis, span(0, at)), along(view, axis, span(at + 1))], axis, view.dtype),
);

/** A mask of the items that stay. */
function keptBy(op: string, places: View | string | Span, length: number, axis: number): View {
  const no = immediate("bool", 0);
  if (typeof places === "string" || places instanceof Span) {
    const isKept = allTrue(op, length);
    copyInto(sliceView(op, isKept, [places]), no);
    return isKept;
  }
  if (places.dtype !== "bool") {
    const positions = readPositions(op, places, length, axis);
    return scatter(allTrue(op, length), no, [positions], { op, axes: [0], place: 0, action: "write" });
  }
  if (sameShape(places.shape, [length])) return mapRow("logicalNot", "bool", places);
  throw new IndexError(
    `${op}: expected a mask of shape [${length}] for axis ${axis}, received ${formatShape(places.shape)}`,
  );
}

/**
 * A new array without the items, or the sub-arrays along an axis, at `places`. JavaScript reserves its name, so call
 * it through the namespace, or import it as another.
 *
 * @throws {@link IndexError} for an index that is fractional or out of range, or a mask of the wrong length.
 * @example
 * import * as nd from "@ndkit/ndarray";
 * nd.delete([1, 2, 3, 4], [0, -1]).toArray(); // => [2, 3]
 * nd.delete([[1, 2, 3], [4, 5, 6]], "::2", { axis: 1 }).toArray(); // => [[2], [5]]
 */
function deleteItems<const X extends Operand>(x: X, places: Places, options?: EditOptions): Like<X, Unknown> {
  const op = "delete";
  checkArity(op, arguments, 3);
  const [view, axis] = readAlong(op, x, options);
  const length = view.shape[axis];
  const index = unwrapInteger(places);
  if (typeof index === "number") {
    return new NDArray(apply(deleteOneOp, [view], { at: normalizeIndex(op, index, length, axis), axis }));
  }
  const isKept = keptBy(op, isSlice(places) ? places : toView(op, places), length, axis);
  return new NDArray(
    axis === 0 ? compress(op, view, isKept) : gatherAlong(op, view, axis, nonzeroPositions(op, isKept)),
  );
}

export { deleteItems as delete };
