import {
  along,
  apply,
  composite,
  concatViews,
  copyInto,
  immediate,
  mapInto,
  mapRow,
  nonzeroPositions,
  reshapeView,
  rowMapping,
  scan,
  scatter,
  zerosView,
} from "@ndkit/engine";
import { type DType, isNumeric, type NumericDType } from "@ndkit/primitives";
import { span, type Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { DTypeOf, Indices, Like, Result } from "../../typing.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { rankTexts } from "../../values/texts.ts";
import { asOneRow, pickFromRows, sortRows } from "./rows.ts";

/** What {@link uniqueAll} gives. */
export interface UniqueAllResult<D extends DType = Unknown> {
  /** The distinct items, as a sorted 1-d array. */
  readonly values: Result<D>;
  /** The int32 index at which each first occurs, counting through `x` in row-major order. */
  readonly indices: Indices;
  /** For each item of `x`, and in its shape, the int32 index of that item in `values`. */
  readonly inverseIndices: Indices;
  /** How often each occurs, as int32. */
  readonly counts: Indices;
}

/** The items in order, and whether each begins a group of equal ones. */
const groupsOp = composite("groups", ([keys], op: string) => {
  const sorted = sortRows(op, keys, "items");
  const isFirst = zerosView("bool", sorted.shape);
  const [later, earlier] = [along(sorted, 0, span(1)), along(sorted, 0, span(0, -1))];
  copyInto(along(isFirst, 0, span(0, 1)), immediate("bool", 1));
  mapInto(along(isFirst, 0, span(1)), rowMapping("notEqual", sorted.dtype as NumericDType), [later, earlier]);
  return [sorted, isFirst];
});

/** Its inputs are where each group starts, and the number of items. */
const countsOp = composite("groupCounts", ([starts, size], op: string) => {
  const ends = concatViews(op, [starts, reshapeView(size, [1])], 0, "int32");
  return mapRow("subtract", "int32", along(ends, 0, span(1)), starts);
});

/** The indices that sort the items, and the group of each item. */
const inverseOp = composite("groupInverse", ([keys, isFirst], op: string) => {
  const order = sortRows(op, keys, "indices");
  const counted = scan(isFirst, { name: "sum", dtype: "int32", axis: 0, includeInitial: false });
  const groups = mapRow("subtract", "int32", counted, immediate("int32", 1));
  return [
    order,
    scatter(zerosView("int32", keys.shape), groups, [order], { op, axes: [0], place: 0, action: "write" }),
  ];
});

/** Groups the equal items of `x`. All but the values are worked out only if asked for. */
function group(op: string, x: Operand) {
  const view = toView(op, x);
  const items = asOneRow(op, view);
  const texts = isNumeric(items.dtype) ? undefined : rankTexts(op, [items]);
  const keys = texts?.ranks[0] ?? items;
  const [sorted, isFirst] = apply(groupsOp, [keys], op);
  const starts = nonzeroPositions(op, isFirst);
  const values = pickFromRows(sorted, starts);
  return {
    values: new NDArray(texts?.textsOf(values) ?? values),
    counts: () => new NDArray(apply(countsOp, [starts, immediate("int32", items.size)], op)),
    positions() {
      const [order, inverse] = apply(inverseOp, [keys, isFirst], op);
      return {
        indices: new NDArray(pickFromRows(order, starts)),
        inverseIndices: new NDArray(reshapeView(inverse, view.shape)),
      };
    },
  };
}

/**
 * The distinct items, as a sorted 1-d array. Each NaN is distinct. -0 and 0 are one item, given as whichever
 * comes first.
 *
 * @example
 * import { uniqueValues } from "@ndkit/ndarray";
 * uniqueValues([[3, 1], [NaN, 3], [NaN, 1]]).toArray(); // => [1, 3, NaN, NaN]
 */
export function uniqueValues<const X extends Operand>(x: X): Like<X, [Unknown]> {
  return group("uniqueValues", x).values;
}

/**
 * The items of {@link uniqueValues}, and how often each occurs.
 *
 * @example
 * import { uniqueCounts } from "@ndkit/ndarray";
 * uniqueCounts(["b", "a", "b"]).counts.toArray(); // => [1, 2]
 */
export function uniqueCounts<const X extends Operand>(
  x: X,
): Pick<UniqueAllResult<DTypeOf<X>>, "values" | "counts"> {
  const { values, counts } = group("uniqueCounts", x);
  return { values, counts: counts() };
}

/**
 * The items of {@link uniqueValues}, and the indices into them that rebuild `x`.
 *
 * @example
 * import { uniqueInverse } from "@ndkit/ndarray";
 * uniqueInverse(["dog", "cat", "dog"]).inverseIndices.toArray(); // => [1, 0, 1]
 */
export function uniqueInverse<const X extends Operand>(
  x: X,
): Pick<UniqueAllResult<DTypeOf<X>>, "values" | "inverseIndices"> {
  const { values, positions } = group("uniqueInverse", x);
  return { values, inverseIndices: positions().inverseIndices };
}

/**
 * The items of {@link uniqueValues}, where each first occurs, the indices that rebuild `x`, and the counts.
 *
 * @example
 * import { uniqueAll } from "@ndkit/ndarray";
 * uniqueAll([7, 7, 2, 7]).indices.toArray(); // => [2, 0]
 */
export function uniqueAll<const X extends Operand>(x: X): UniqueAllResult<DTypeOf<X>> {
  const { values, positions, counts } = group("uniqueAll", x);
  return { values, ...positions(), counts: counts() };
}
