import { apply, composite, contiguous, notePositions } from "@ndkit/engine";
import {
  ArgumentError,
  checkArity,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  type Integer,
} from "@ndkit/primitives";
import type { Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { DTypeOf, Indices, Like, Result } from "../../typing.ts";
import { asOneRow, lengthAlong } from "../../values/axes.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { paramsOf } from "../../values/options.ts";
import { pickFromRows, readRows, sortRows } from "./rows.ts";

/** The options of {@link sort} and {@link argsort}. */
export interface SortOptions {
  /** The axis to sort along. The default is the last, and `null` sorts all the items as one row-major list. */
  readonly axis?: number | null;
  /** Puts the greatest first. Equal items still keep their order, and NaN is still last. */
  readonly descending?: boolean;
  /** Makes no difference: every sort is stable. */
  readonly stable?: boolean;
}

/** The options of {@link topk}. */
export interface TopkOptions extends Pick<SortOptions, "axis"> {
  /** `false` picks the least items, least first. The default is true. */
  readonly largest?: boolean;
}

/** What {@link topk} gives. */
export interface TopkResult<D extends DType = Unknown> {
  /** The `k` items picked from each line along the axis, in order. */
  readonly values: Result<D>;
  /** The int32 position of each value along the axis. */
  readonly indices: Indices;
}

function defineSort(op: string, gives: "items" | "indices") {
  const planned = composite(op, ([view], options?: SortOptions) => {
    checkFlag(op, "stable", options?.stable);
    const descending = checkFlag(op, "descending", options?.descending);
    // NumPy's argsort, unlike its sort, reads a 0-d array as one item.
    const items = gives === "indices" && view.ndim === 0 ? asOneRow(op, view) : view;
    const { rows, restore } = readRows(op, items, options?.axis);
    return restore(sortRows(op, rows, gives, { descending }));
  });
  return (x: Operand, options?: SortOptions): NDArray => {
    const params = paramsOf(op, options, ["axis", "descending", "stable"]);
    const view = toView(op, x);
    const result = apply(planned, [view], params);
    if (gives === "indices")
      notePositions(result, lengthAlong(view, params?.axis === undefined ? -1 : params.axis));
    return new NDArray(result);
  };
}

const sortItems = defineSort("sort", "items");
const sortIndices = defineSort("argsort", "indices");

/**
 * A sorted copy. Equal items, -0 and 0 among them, keep their order, and NaN comes last. Complex numbers are
 * ordered by their real parts and then their imaginary ones, and strings by code point.
 *
 * @throws {@link LimitError} if memory cannot hold 16 bytes more for each item along the axis.
 * @example
 * import { sort } from "@ndkit/ndarray";
 * sort([3, NaN, 1, 2]).toArray(); // => [1, 2, 3, NaN]
 * sort([[1, 4], [3, 2]], { axis: 0, descending: true }).toArray(); // => [[3, 4], [1, 2]]
 */
export function sort<const X extends Operand>(x: X, options?: SortOptions): Like<X, Unknown> {
  checkArity("sort", arguments, 2);
  return sortItems(x, options);
}

/**
 * The int32 indices that put `x` in the order of {@link sort}.
 *
 * @example
 * import { argsort } from "@ndkit/ndarray";
 * argsort([5, 7, 5, 6], { descending: true }).toArray(); // => [1, 3, 0, 2]
 */
export function argsort(x: Operand, options?: SortOptions): Indices {
  checkArity("argsort", arguments, 2);
  return sortIndices(x, options);
}

const topkOp = composite("topk", ([given], { k, ...options }: TopkOptions & { k: number }) => {
  const op = "topk";
  const largest = checkFlag(op, "largest", options.largest, true);
  const { rows: view, restore } = readRows(op, given, options.axis);
  const length = view.shape[view.ndim - 1];
  if (k > length) {
    throw new ArgumentError(`${op}: k may be at most ${length}, the length of the axis, received ${k}`);
  }
  const rows = contiguous(view);
  // Adding 0 turns -0 into 0.
  const indices = sortRows(op, rows, "indices", { descending: largest, nanFirst: largest, kept: k + 0 });
  return [restore(pickFromRows(rows, indices)), restore(indices)];
});

/**
 * The `k` greatest items along an axis, greatest first, and their indices. Of equal items the earlier comes
 * first, and NaN counts as greater than any number. For a small `k` it is far faster than sorting.
 *
 * @throws {@link ArgumentError} unless `k` is an integer from 0 to the length of the axis.
 * @example
 * import { topk } from "@ndkit/ndarray";
 * const { values, indices } = topk([1, 9, 4, 9, 7], 3);
 * values.toArray(); // => [9, 9, 7]
 * indices.toArray(); // => [1, 3, 4]
 */
export function topk<const X extends Operand>(
  x: X,
  k: Integer,
  options?: TopkOptions,
): TopkResult<DTypeOf<X>> {
  const op = "topk";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["axis", "largest"]);
  const view = toView(op, x);
  const axis = options?.axis;
  const params = { k: checkInteger(op, "k", k, 0), axis, largest: options?.largest };
  const [values, indices] = apply(topkOp, [view], params);
  notePositions(indices, lengthAlong(view, axis === undefined ? -1 : axis));
  return { values: new NDArray(values), indices: new NDArray(indices) };
}
