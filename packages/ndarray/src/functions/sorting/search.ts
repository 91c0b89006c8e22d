import { View, zerosView } from "@ndkit/engine";
import {
  checkArity,
  checkChoice,
  checkFlag,
  checkOptions,
  defaultDTypes,
  isNumeric,
} from "@ndkit/primitives";
import { formatShape, ShapeError, sameShape, sizeOf } from "@ndkit/shape";
import { NDArray, viewOf } from "../../ndarray.ts";
import type { Indices, Result, ShapeOf } from "../../typing.ts";
import { readNumbers, readPositions } from "../../values/indices.ts";
import { materialize } from "../../values/literal.ts";
import {
  commonDType,
  isInexactView,
  type Operand,
  type Source,
  toSource,
  toView,
} from "../../values/operands.ts";
import { rankTexts } from "../../values/texts.ts";
import { evaluate } from "../elementwise/compose.ts";
import { compareItems, locate } from "./locate.ts";
import { lookUp } from "./look-up.ts";
import { asOneRow, pickFromRows, sortRows } from "./rows.ts";

/** The options of {@link searchsorted}. */
export interface SearchsortedOptions {
  /** Whether an item goes before those equal to it, which is the default, or after them. */
  readonly side?: "left" | "right";
  /** The indices that sort `x1`, if it is not sorted itself. */
  readonly sorter?: Operand | null;
}

/** The options of {@link isin}. */
export interface IsinOptions {
  /** Asks which items are absent instead. */
  readonly invert?: boolean;
}

/**
 * Two operands as numbers that can be compared. As in `less`, weak values round to a float array's dtype, but
 * otherwise stay exact. So a list with a bigint stays a list, since no one dtype may hold it all.
 */
function readPair(op: string, x1: Operand, x2: Operand): Source[] {
  if (x1 instanceof NDArray && x2 instanceof NDArray && isNumeric(x1.dtype) && isNumeric(x2.dtype)) {
    return [viewOf(x1), viewOf(x2)];
  }
  const beside = [x1, x2].find((x) => x instanceof NDArray)?.dtype;
  const sources = [x1, x2].map((x) => {
    const source = toSource(op, x, beside === "bytes" ? beside : undefined);
    // An empty list suits any dtype, text included.
    return source instanceof View || sizeOf(source.shape) > 0
      ? source
      : zerosView(beside ?? "bool", source.shape);
  });
  const common = commonDType(op, sources);
  if (!isNumeric(common)) return rankTexts(op, sources as View[]).ranks;
  const rounds = sources.some(isInexactView);
  return sources.map((source) => {
    if (source instanceof View) return source;
    if (rounds) return materialize(op, source, common);
    const hasBigint =
      source.numbers === undefined && source.values.some((value) => typeof value === "bigint");
    return hasBigint ? source : materialize(op, source, defaultDTypes[source.kind]);
  });
}

function arrange(op: string, list: Source, sorter: View): Source {
  const { shape } = list;
  if (!sameShape(sorter.shape, shape)) {
    throw new ShapeError(
      `${op}: expected a sorter of shape ${formatShape(shape)}, received ${formatShape(sorter.shape)}`,
    );
  }
  const positions = readPositions(op, sorter, shape[0], 0);
  if (list instanceof View) return pickFromRows(list, positions);
  return { ...list, values: Array.from(readNumbers(positions), (at) => list.values[at]) };
}

/**
 * For each item of `x2`, the int32 index at which it would go into the 1-d `x1`, which must be in the order of
 * `sort`. Arrays of different dtypes are compared exactly. A JavaScript value beside a float array is first
 * rounded to that array's dtype.
 *
 * @throws {@link ShapeError} unless `x1` has one axis, and `sorter` the same shape.
 * @example
 * import { searchsorted } from "@ndkit/ndarray";
 * searchsorted([1, 2, 2, 5], [2, 9]).toArray(); // => [1, 4]
 * searchsorted([1, 2, 2, 5], 2, { side: "right" }).item(); // => 3
 */
export function searchsorted<const X extends Operand>(
  x1: Operand,
  x2: X,
  options?: SearchsortedOptions,
): Indices<ShapeOf<X>> {
  const op = "searchsorted";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["side", "sorter"]);
  const { side = "left", sorter = null } = options ?? {};
  checkChoice(op, "side", side, ["left", "right"]);
  const [list, sought] = readPair(op, x1, x2);
  if (list.shape.length !== 1) {
    throw new ShapeError(`${op}: expected a 1-d array to search, received shape ${formatShape(list.shape)}`);
  }
  const sorted = sorter === null ? list : arrange(op, list, toView(op, sorter));
  return new NDArray(locate(sorted, sought, side));
}

/**
 * Whether each item of `x1` equals any item of `x2`, which may have any shape. NaN equals nothing. Dtypes mix as
 * in {@link searchsorted}.
 *
 * @example
 * import { isin } from "@ndkit/ndarray";
 * isin([[1, 2], [3, 4]], [4, 1]).toArray(); // => [[true, false], [false, true]]
 */
export function isin<const X extends Operand>(
  x1: X,
  x2: Operand,
  options?: IsinOptions,
): Result<"bool", ShapeOf<X>> {
  const op = "isin";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["invert"]);
  const invert = checkFlag(op, "invert", options?.invert);
  const [sought, set] = readPair(op, x1, x2);
  const sorted = () =>
    set instanceof View
      ? sortRows(op, asOneRow(op, set), "items")
      : { ...set, shape: [set.values.length], values: set.values.toSorted(compareItems) };
  const inTable = sought instanceof View && set instanceof View ? lookUp(sought, set) : undefined;
  const found = inTable ?? locate(sorted(), sought, "presence");
  return new NDArray(invert ? evaluate(op, "logicalNot", found) : found);
}
