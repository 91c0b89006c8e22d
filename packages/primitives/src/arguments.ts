// Checks that every package applies to what a caller passed, so that their messages read alike.

import { describe } from "./describe.ts";
import { ArgumentError } from "./errors.ts";

/** Judged by the length of the prototype chain, so that objects from another realm count too. */
function isPlainObject(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function unknownKey(options: object, known: readonly string[]): string | undefined {
  for (const key in options) {
    // A loop is inlined, where `indexOf` on strings is a call.
    let i = 0;
    while (i < known.length && known[i] !== key) i++;
    if (i === known.length && Object.hasOwn(options, key)) return key;
  }
  return undefined;
}

/**
 * Refuses arguments that would otherwise be ignored, as in `x.flatten(1)`.
 *
 * @throws {@link ArgumentError} if any of `given` after the first `count` is not undefined.
 */
export function checkArity(op: string, given: ArrayLike<unknown>, count: number): void {
  for (let i = count; i < given.length; i++) if (given[i] !== undefined) throw surplus(op, given[i], count);
}

function surplus(op: string, value: unknown, count: number): ArgumentError {
  const expected = count === 0 ? "no arguments" : `at most ${count} argument${count === 1 ? "" : "s"}`;
  return new ArgumentError(`${op}: expected ${expected}, but also received ${describe(value)}`);
}

/**
 * Refuses options that would otherwise be ignored, such as a misspelt key.
 *
 * @throws {@link ArgumentError} unless `options` is undefined or an object with only `known` keys.
 */
export function checkOptions(op: string, options: unknown, known: readonly string[]): void {
  if (options === undefined) return;
  if (options?.constructor === Object || Object.prototype.toString.call(options) === "[object Object]") {
    const unknown = unknownKey(options as object, known);
    if (unknown === undefined) return;
    // An array in the place of the options is better named than its fields are.
    if (isPlainObject(options as object)) {
      throw new ArgumentError(
        `${op}: unknown option ${describe(unknown)}; expected one of ${known.join(", ")}`,
      );
    }
  }
  throw new ArgumentError(
    `${op}: expected an options object { ${known.join(", ")} }, received ${describe(options)}`,
  );
}

/**
 * Returns `value`, the argument `name` of the function `op`, as a safe integer.
 *
 * @throws {@link ArgumentError} unless `value` is an integer of at least `minimum`.
 */
export function checkInteger(op: string, name: string, value: unknown, minimum = -Infinity): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= minimum) return value;
  const bound = minimum === -Infinity ? "" : ` of at least ${minimum}`;
  throw new ArgumentError(`${op}: ${name} must be an integer${bound}, received ${describe(value)}`);
}

/**
 * Returns `value`, the argument `name` of the function `op`, as a boolean.
 *
 * @throws {@link ArgumentError} unless `value` is a boolean, or undefined, which gives `fallback`.
 */
export function checkFlag(op: string, name: string, value: unknown, fallback = false): boolean {
  if (value === undefined) return fallback;
  if (typeof value === "boolean") return value;
  throw new ArgumentError(`${op}: ${name} must be true or false, received ${describe(value)}`);
}

/**
 * Returns `value`, the argument `name` of the function `op`, with the type of the choices.
 *
 * @throws {@link ArgumentError} unless `value` is one of `choices`.
 */
export function checkChoice<const T>(op: string, name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  const expected = choices.map((choice) => describe(choice)).join(", ");
  throw new ArgumentError(`${op}: ${name} must be one of ${expected}, received ${describe(value)}`);
}
