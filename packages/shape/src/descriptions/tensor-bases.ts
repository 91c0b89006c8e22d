// MLeap's names for the items of a tensor, and the dtype that holds each.
import { DTypeError, describe } from "@ndkit/primitives";

export const baseDTypes = {
  boolean: "bool",
  byte: "int8",
  short: "int16",
  int: "int32",
  long: "int64",
  float: "float32",
  double: "float64",
  string: "string",
  byte_string: "bytes",
} as const;

/** A base as MLeap's JSON spells it. */
export type TensorBase = keyof typeof baseDTypes;
export type DTypeOfBase<B extends TensorBase> = (typeof baseDTypes)[B];
/** A base, or the name of its dtype. */
export type BaseName<B extends TensorBase = TensorBase> = B | DTypeOfBase<B>;
export type BaseNamed<Name> = { [B in TensorBase]: Name extends BaseName<B> ? B : never }[TensorBase];

/** @throws {@link DTypeError} unless `name` is a base or the dtype of one. */
export function readBase(op: string, name: unknown): TensorBase {
  const pairs = Object.entries(baseDTypes);
  const found = pairs.find(([base, dtype]) => name === base || name === dtype);
  if (found !== undefined) return found[0] as TensorBase;
  const expected = pairs.map(([base, dtype]) => `${base} (${dtype})`).join(", ");
  throw new DTypeError(`${op}: ${describe(name)} is not a base; expected one of ${expected}`);
}
