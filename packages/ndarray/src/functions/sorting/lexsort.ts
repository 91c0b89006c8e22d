import { apply, composite } from "@ndkit/engine";
import { ArgumentError, checkArity, checkOptions } from "@ndkit/primitives";
import { NDArray } from "../../ndarray.ts";
import type { Indices } from "../../typing.ts";
import type { Operand } from "../../values/operands.ts";
import { checkSameShapes, readList } from "../arranging/pieces.ts";
import { orderByKeys, readRows } from "./rows.ts";

const op = "lexsort";

/** The options of {@link lexsort}. */
export interface LexsortOptions {
  /** The axis of each key to sort along. The default is the last. */
  readonly axis?: number;
}

const lexsortOp = composite(op, (keys, axis: number) => {
  checkSameShapes(op, keys);
  const read = keys.map((key) => readRows(op, key, axis));
  const rows = read.map((key) => key.rows);
  return read[0].restore(orderByKeys(op, rows));
});

/**
 * The int32 indices that sort by several keys of one shape. As in NumPy, the **last** key decides first, and the one
 * before it breaks its ties. `keys` is a list of arrays of any dtypes, or an array whose sub-arrays are the keys.
 *
 * @example
 * import { lexsort } from "@ndkit/ndarray";
 * const ages = [40, 25, 31];
 * const towns = ["Oslo", "Oslo", "Lima"];
 * lexsort([ages, towns]).toArray(); // => [2, 1, 0]
 */
export function lexsort(keys: Operand, options?: LexsortOptions): Indices {
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["axis"]);
  const views = readList(op, keys);
  if (views.length === 0) throw new ArgumentError(`${op}: expected at least one key, received none`);
  return new NDArray(apply(lexsortOp, views, options?.axis ?? -1));
}
