// What the writers of all formats are given, and the checks that they share.
import type { View } from "@ndkit/engine";
import { type DType, DTypeError, describe } from "@ndkit/primitives";

/** An array to be saved. Writers check all of them before they return their first chunk. */
export interface Outgoing {
  /** Undefined where the caller gave a list, or a single array. */
  readonly name?: string;
  readonly view: View;
}

export function subjectOf({ name }: Outgoing): string {
  return name === undefined ? "an array" : describe(name);
}

/**
 * A format's own word or number for the dtype of an array.
 *
 * @throws {@link DTypeError} if it has none.
 */
export function codeOf<Code>(
  op: string,
  format: string,
  codes: ReadonlyMap<Code, DType>,
  array: Outgoing,
): Code {
  for (const [code, dtype] of codes) if (dtype === array.view.dtype) return code;
  throw new DTypeError(
    `${op}: ${subjectOf(array)} is ${array.view.dtype}, but ${format} holds only ${[...codes.values()].join(", ")}`,
  );
}
