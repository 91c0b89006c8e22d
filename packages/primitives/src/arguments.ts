// Checks that every package applies to what a caller passed, so that their messages read alike.

import { ArgumentError } from "./errors.ts";
import { Complex } from "./scalars/complex.ts";
import { StrongScalar } from "./scalars/strong.ts";

const MAX_DESCRIBED_ITEMS = 8;
const MAX_DESCRIBED_CHARACTERS = 60;

/** An object may have anything for a constructor or for its name, getters that throw included. */
function className(value: object): string {
  try {
    // Bundlers put an underscore before the name of a class that refers to itself.
    return value.constructor.name.replace(/^_/, "").slice(0, MAX_DESCRIBED_CHARACTERS) || "Object";
  } catch {
    return "Object";
  }
}

/**
 * A short account of any value, for an error message.
 *
 * @example
 * import { describe } from "@ndkit/primitives";
 * describe([1n, "a"]); // => '[1n, "a"]'
 */
export function describe(value: unknown, depth = 2): string {
  if (typeof value === "string") {
    const cut = value.length > MAX_DESCRIBED_CHARACTERS;
    return JSON.stringify(cut ? `${value.slice(0, MAX_DESCRIBED_CHARACTERS)}…` : value);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (value instanceof StrongScalar) return `${value.dtype}(${value})`;
  if (typeof value !== "object" || value === null || value instanceof Complex) return String(value);
  if (!Array.isArray(value)) return `an instance of ${className(value)}`;
  if (depth === 0) return "[…]";
  const items = Array.from(value.slice(0, MAX_DESCRIBED_ITEMS), (item) => describe(item, depth - 1));
  return `[${items.join(", ")}${value.length > items.length ? ", …" : ""}]`;
}

/** Judged by the length of the prototype chain, so that objects from another realm count too. */
function isPlainObject(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * Refuses options that would otherwise be ignored, such as a misspelt key.
 *
 * @throws {@link ArgumentError} unless `options` is undefined or an object with only `known` keys.
 */
export function checkOptions(op: string, options: unknown, known: readonly string[]): void {
  if (options === undefined) return;
  if (Object.prototype.toString.call(options) === "[object Object]") {
    const unknown = Object.keys(options as object).find((key) => !known.includes(key));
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
