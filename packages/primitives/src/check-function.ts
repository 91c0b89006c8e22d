import { describe } from "./describe.ts";
import { ArgumentError } from "./errors.ts";
import { invalidArgument } from "./invalid-argument.ts";

/** @param name That of the option which holds it, if one does. */
export function checkFunction(op: string, value: unknown, name?: string): void {
  if (typeof value === "function") return;
  if (name !== undefined) throw invalidArgument(op, name, "a function", value);
  throw new ArgumentError(`${op}: expected a function, received ${describe(value)}`);
}
