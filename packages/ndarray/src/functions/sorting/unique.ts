import { type DType, isNumeric } from "@ndkit/primitives";
import type { Unknown } from "@ndkit/shape";
import { allocate, denseLayout, type View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import type { DTypeOf, Indices, Like, Result } from "../../typing.ts";
import { compareExactly } from "../../values/exact.ts";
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

/** Where each group of equal items starts in a new sorted row. Its length follows, just past the view's end. */
function startsOf(sorted: View): View {
  const { size } = sorted;
  const neighbours = [Math.max(size - 1, 0)];
  const [earlier, later] = [0, 1].map((offset) => sorted.withLayout(denseLayout(neighbours, offset)));
  const changes = compareExactly("notEqual", earlier, later, allocate("bool", neighbours));
  const differs = changes.storage.elements("bool");
  const result = allocate("int32", [size + 1]);
  const starts = result.storage.elements("int32");
  starts[0] = 0;
  let count = Math.min(size, 1);
  for (let i = 1; i < size; i++) {
    starts[count] = i;
    count += differs[i - 1];
  }
  starts[count] = size;
  return result.withLayout(denseLayout([count]));
}

/** Groups the equal items of `x`. All but the values are worked out only if asked for. */
function group(op: string, x: Operand) {
  const view = toView(op, x);
  const items = asOneRow(op, view);
  const texts = isNumeric(items.dtype) ? undefined : rankTexts(op, [items]);
  const keys = texts?.ranks[0] ?? items;
  const sorted = sortRows(op, keys, "items");
  const groups = startsOf(sorted);
  const starts = groups.storage.elements("int32");
  const values = pickFromRows(sorted, groups);
  return {
    values: new NDArray(texts?.textsOf(values) ?? values),
    counts() {
      const result = allocate("int32", groups.shape);
      const counts = result.storage.elements("int32");
      for (let i = 0; i < counts.length; i++) counts[i] = starts[i + 1] - starts[i];
      return new NDArray(result);
    },
    positions() {
      const order = sortRows(op, keys, "indices");
      const result = allocate("int32", view.shape);
      const [inverse, origins] = [result, order].map(({ storage }) => storage.elements("int32"));
      for (let i = 0, index = 0; i < inverse.length; i++) {
        index += +(i === starts[index + 1]);
        inverse[origins[i]] = index;
      }
      return { indices: new NDArray(pickFromRows(order, groups)), inverseIndices: new NDArray(result) };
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
