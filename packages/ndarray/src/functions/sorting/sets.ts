// Arrays as sets. Each is read as one row-major list, and the result is a sorted vector of distinct items.
import { castView, compress, immediate, mapRow, type View } from "@ndkit/engine";
import { checkArity, checkFlag, checkOptions } from "@ndkit/primitives";
import type { Promote, Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Indices, KindOf, Like, Result } from "../../typing.ts";
import { commonDType, type Operand, toView } from "../../values/operands.ts";
import { joinPieces, readPieces } from "../arranging/pieces.ts";
import { type Groups, groupItems } from "./groups.ts";
import { locate } from "./locate.ts";
import { findAmong, readPair } from "./membership.ts";
import { pickFromRows } from "./rows.ts";

type Common<A, B> = Result<Promote<KindOf<A>, KindOf<B>>, [Unknown]>;

/** The groups of each set, in their common dtype. */
function groupEach(op: string, a: Operand, b: Operand): Groups[] {
  const sets = readPieces(op, [a, b]);
  const dtype = commonDType(op, sets);
  return sets.map((set) => groupItems(op, castView(set, dtype), true));
}

/** The items that are in just so many of the sets. */
function heldBy(op: string, sets: readonly View[], count: number): View {
  const both = groupItems(op, joinPieces(op, sets, null), false);
  return compress(op, both.values(), mapRow("equal", "int32", both.counts(), immediate("int32", count)));
}

/**
 * The items that are in either array, sorted. All the NaNs count as one.
 *
 * @example
 * import { union1d } from "@ndkit/ndarray";
 * union1d([3, 1, 3], [2, 1]).toArray(); // => [1, 2, 3]
 */
export function union1d<const A extends Operand, const B extends Operand>(a: A, b: B): Common<A, B> {
  const op = "union1d";
  checkArity(op, arguments, 2);
  return new NDArray(groupItems(op, joinPieces(op, readPieces(op, [a, b]), null), true).values());
}

/** The options of {@link intersect1d}. */
export interface IntersectOptions {
  /** Also gives where each common item first occurs in each array. */
  readonly returnIndices?: boolean;
}

/** What {@link intersect1d} gives with `returnIndices`. */
export interface IntersectResult<Values = NDArray> {
  /** The common items, sorted. */
  readonly values: Values;
  /** The int32 index at which each first occurs in `a`, counting in row-major order. */
  readonly indicesA: Indices<[Unknown]>;
  /** The same for `b`. */
  readonly indicesB: Indices<[Unknown]>;
}

/**
 * The items that are in both arrays, sorted. NaN equals nothing.
 *
 * @example
 * import { intersect1d } from "@ndkit/ndarray";
 * intersect1d([3, 1, 3], [2, 3]).toArray(); // => [3]
 * intersect1d([3, 1, 3], [2, 3], { returnIndices: true }).indicesB.toArray(); // => [1]
 */
export function intersect1d<const A extends Operand, const B extends Operand>(
  a: A,
  b: B,
  options?: { readonly returnIndices?: false },
): Common<A, B>;
export function intersect1d<const A extends Operand, const B extends Operand>(
  a: A,
  b: B,
  options: { readonly returnIndices: true },
): IntersectResult<Common<A, B>>;
export function intersect1d(a: Operand, b: Operand, options?: IntersectOptions): NDArray | IntersectResult;
export function intersect1d(a: Operand, b: Operand, options?: IntersectOptions): NDArray | IntersectResult {
  const op = "intersect1d";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["returnIndices"]);
  const returnsIndices = checkFlag(op, "returnIndices", options?.returnIndices);
  const groups = groupEach(op, a, b);
  const sets = groups.map(({ values }) => values());
  const common = heldBy(op, sets, 2);
  if (!returnsIndices) return new NDArray(common);
  const values = new NDArray(common);
  const [indicesA, indicesB] = groups.map(({ indices }, i) => {
    const [set, sought] = readPair(op, new NDArray(sets[i]), values);
    return new NDArray(pickFromRows(indices(), locate(set, sought, "left")));
  });
  return { values, indicesA, indicesB };
}

/**
 * The items that are in just one of the arrays, sorted.
 *
 * @example
 * import { setxor1d } from "@ndkit/ndarray";
 * setxor1d([3, 1, 3], [2, 1]).toArray(); // => [2, 3]
 */
export function setxor1d<const A extends Operand, const B extends Operand>(a: A, b: B): Common<A, B> {
  const op = "setxor1d";
  checkArity(op, arguments, 2);
  const sets = groupEach(op, a, b).map(({ values }) => values());
  return new NDArray(heldBy(op, sets, 1));
}

/**
 * The items of `a` that are not in `b`, sorted, and in the dtype of `a`. They are compared as by `isin`.
 *
 * @example
 * import { setdiff1d } from "@ndkit/ndarray";
 * setdiff1d([3, 1, 3, 0], [2, 1]).toArray(); // => [0, 3]
 */
export function setdiff1d<const A extends Operand>(a: A, b: Operand): Like<A, [Unknown]> {
  const op = "setdiff1d";
  checkArity(op, arguments, 2);
  const items = groupItems(op, toView(op, a), true).values();
  return new NDArray(compress(op, items, findAmong(op, new NDArray(items), b, true)));
}
