// The ways in which a caller names a column.
import { ArgumentError, describe } from "@ndkit/primitives";

/** A column's name, or its position from 0. A negative one counts from the end. */
export type ColumnKey = string | number;

/** A copy of a list of keys, which are still to be looked up. */
export function checkKeys(op: string, name: string, keys: unknown): ColumnKey[] {
  if (
    Array.isArray(keys) &&
    keys.findIndex((key) => typeof key !== "string" && typeof key !== "number") < 0
  ) {
    return [...keys];
  }
  throw new ArgumentError(`${op}: ${name} must be a list of names or positions, received ${describe(keys)}`);
}

/** Finds columns by name or by position, which may count from the end. */
export function columnFinder(
  names: readonly string[],
  hasNames: boolean,
): (op: string, key: unknown) => number {
  let positions: Map<string, number> | undefined;
  const lookUp = (name: string) => {
    positions ??= new Map(names.map((name, i) => [name, i]));
    return positions.get(name);
  };
  return (op, key) => {
    const isPosition = Number.isInteger(key) && names.at(key as number) !== undefined;
    const position = isPosition ? ((key as number) + names.length) % names.length : lookUp(key as string);
    if (position !== undefined) return position;
    const simplified = (name: unknown) =>
      typeof name === "string" ? name.normalize().trim().toLowerCase() : name;
    const similar = names.find((name) => simplified(name) === simplified(key));
    const known =
      similar === undefined
        ? `the ${names.length} columns are ${describe(names)}`
        : `there is ${describe(similar)}`;
    const advice =
      hasNames || typeof key !== "string" ? "" : "; if the first row holds names, pass header: true";
    throw new ArgumentError(`${op}: there is no column ${describe(key)}; ${known}${advice}`);
  };
}
