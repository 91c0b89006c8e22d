// Keeps work that few items need out of a kernel's hot loop.
import { selectTerm, type Term } from "./term.ts";
import type { Value } from "./value.ts";

/** The conditions met so far, while {@link usualPath} is running a body. */
let conditions: Value[] | undefined;

/**
 * `condition ? rare() : usual`. A map computes `rare` only among neighbours of which some item needs it.
 * Those that do not still get `usual`, bit for bit, so no result depends on its neighbours.
 */
export function rarely<T extends Term>(condition: Value, rare: () => T, usual: T): T {
  if (conditions === undefined) return selectTerm(condition, rare(), usual);
  conditions.push(condition);
  return usual;
}

/** Runs a body without its rare work. The result is right unless `isRare`, which is absent if there is none. */
export function usualPath<T>(body: () => T): { result: T; isRare?: Value } {
  conditions = [];
  try {
    const result = body();
    return { result, isRare: conditions.length > 0 ? conditions.reduce((a, b) => a.or(b)) : undefined };
  } finally {
    conditions = undefined;
  }
}
