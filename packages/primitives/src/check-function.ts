import { describe } from "./describe.ts";
import { ArgumentError } from "./errors.ts";

/** @param name That of the option which holds it, if one does. */
export function checkFunction(op: string, value: unknown, name?: string): void {
  if (typeof value === "function") return;
  const expected = name === undefined ? "expected a function" : `${name} must be a function`;
  throw new ArgumentError(`${op}: ${expected}, received ${describe(value)}`);
}
