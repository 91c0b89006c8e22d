// NumPy 2's rules for mixing dtypes, derived from the `widensTo` column of the dtype table.

import { DTypeError } from "../errors.ts";
import { type DType, dtypeInfo, dtypes, type Kind } from "./table.ts";

/** A JavaScript value's part in promotion: it has a kind, but takes its width from the arrays beside it. */
export type WeakKind = "boolean" | "bigint" | "number" | "Complex";

/** The dtype of weak values that meet no array. */
export const defaultDTypes = {
  boolean: "bool",
  bigint: "int64",
  number: "float64",
  Complex: "complex128",
} as const satisfies Record<WeakKind, DType>;

const kindRanks: Record<Kind, number> = {
  bool: 0,
  unsigned: 1,
  signed: 1,
  float: 2,
  complex: 3,
  string: Number.NaN,
  bytes: Number.NaN,
};

/**
 * Whether `to` holds every value of `from`.
 *
 * @example
 * import { canCastSafely } from "@ndkit/primitives";
 * canCastSafely("int32", "float32"); // => false
 */
export function canCastSafely(from: DType, to: DType): boolean {
  if (from === to) return true;
  const { widensTo } = dtypeInfo[from];
  for (let i = 0; i < widensTo.length; i++) if (canCastSafely(widensTo[i], to)) return true;
  return false;
}

/** Whether a cast stays within its kind or moves up: bool, then integer, float and complex. */
export function keepsKind(from: DType, to: DType): boolean {
  return from === to || kindRanks[dtypeInfo[from].kind] <= kindRanks[dtypeInfo[to].kind];
}

const promotions: Partial<Record<DType, Partial<Record<DType, DType>>>> = {};

/**
 * The narrowest dtype that holds the values of both.
 *
 * @throws {@link DTypeError} if there is none, as with text and numbers.
 * @example
 * import { promoteTypes } from "@ndkit/primitives";
 * promoteTypes("add", "int8", "uint8"); // => "int16"
 */
export function promoteTypes(op: string, a: DType, b: DType): DType {
  if (a === b) return a;
  promotions[a] ??= {};
  const row = promotions[a];
  row[b] ??= dtypes.find((dtype) => canCastSafely(a, dtype) && canCastSafely(b, dtype));
  const promoted = row[b];
  if (promoted === undefined) throw new DTypeError(`${op}: ${a} and ${b} have no common dtype`);
  return promoted;
}

/**
 * The dtype of an array mixed with a JavaScript value. It never depends on the value itself.
 *
 * @example
 * import { promoteWeak } from "@ndkit/primitives";
 * promoteWeak("add", "uint8", "bigint"); // => "uint8"
 * promoteWeak("add", "uint8", "number"); // => "float64"
 */
export function promoteWeak(op: string, dtype: DType, weak: WeakKind): DType {
  const fallback = defaultDTypes[weak];
  if (keepsKind(fallback, dtype)) return dtype;
  const keepsPrecision = weak === "Complex" && dtypeInfo[dtype].kind === "float";
  return promoteTypes(op, dtype, keepsPrecision ? "complex64" : fallback);
}
