// Checks of arguments that several readers and writers take.
import { ArgumentError, checkFlag, describe } from "@ndkit/primitives";

/** By tag, so that those from another realm count too. */
const hasTag = (value: unknown, tag: string) => Object.prototype.toString.call(value) === `[object ${tag}]`;

/** An instance of a class may keep its contents out of sight, and would be taken for empty. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!hasTag(value, "Object")) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The entries of a Map or a plain object, or undefined for anything else. A Map's keys are still to be checked. */
export function entriesByName(value: unknown): [string, unknown][] | undefined {
  if (hasTag(value, "Map")) return [...(value as Map<string, unknown>)];
  return isPlainObject(value) ? Object.entries(value) : undefined;
}

/** A copy of a list of strings. */
export function checkTexts(op: string, name: string, value: unknown): string[] {
  if (Array.isArray(value) && value.findIndex((item) => typeof item !== "string") < 0) return [...value];
  throw new ArgumentError(`${op}: ${name} must be a list of strings, received ${describe(value)}`);
}

/** As `checkFlag`, for an option whose absence means "find it out from the file". */
export function checkOptionalFlag(op: string, name: string, value: unknown): boolean | undefined {
  return value === undefined ? undefined : checkFlag(op, name, value);
}
