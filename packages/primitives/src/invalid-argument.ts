import { describe } from "./describe.ts";
import { ArgumentError } from "./errors.ts";

/** The usual error for a bad argument, such as "adam: eps must be a finite number, received NaN". */
export function invalidArgument(op: string, name: string, expected: string, value: unknown): ArgumentError {
  return new ArgumentError(`${op}: ${name} must be ${expected}, received ${describe(value)}`);
}
