import { selectTerm, type Term } from "../language/term.ts";
import { select, type Value } from "../language/value.ts";
import type { ElementwiseName } from "./elementwise.ts";

/** A reduction that folds the items with an elementwise op. */
export interface FoldRow {
  readonly folds: ElementwiseName;
  /** The result for no items. Without one, reducing nothing is an error. */
  readonly identity?: number;
  /** Narrow integers and bools are folded as 64-bit integers. */
  readonly widens?: true;
}

export const foldRows = {
  sum: { folds: "add", identity: 0, widens: true },
  max: { folds: "maximum" },
  min: { folds: "minimum" },
} as const satisfies Record<string, FoldRow>;

export type FoldName = keyof typeof foldRows;

/** A reduction that finds the first position whose item no other beats. */
export interface SearchRow {
  beats(a: Value, b: Value): Value;
}

// NaN beats every number, so that the position found is that of the item `max` or `min` gives.
export const searchRows = {
  argmax: { beats: (a, b) => a.lessEqual(b).or(b.isNan()).not() },
  argmin: { beats: (a, b) => a.greaterEqual(b).or(b.isNan()).not() },
} as const satisfies Record<string, SearchRow>;

export type SearchName = keyof typeof searchRows;

/** The better of two `[item, position]` states. A tie goes to the earlier position. */
export function keepBest({ beats }: SearchRow, first: Term[], second: Term[]): Term[] {
  const [[a, aPosition], [b, bPosition]] = [first, second] as Value[][];
  const takesSecond = select(bPosition.less(aPosition), beats(a, b).not(), beats(b, a));
  return first.map((term, i) => selectTerm(takesSecond, second[i], term));
}
