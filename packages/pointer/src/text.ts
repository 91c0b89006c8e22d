// C's strings: UTF-8 that ends at a zero.
import { ArgumentError, describe } from "@ndkit/primitives";

/** @throws {@link ArgumentError} unless `value` is a string that C would read to its end. */
export function checkText(where: string, value: unknown): string {
  if (typeof value === "string" && !value.includes("\0")) return value;
  throw new ArgumentError(`${where}: expected a string with no zero character, received ${describe(value)}`);
}

export const encodeText = (op: string, text: unknown): Uint8Array =>
  new TextEncoder().encode(`${checkText(op, text)}\0`);
