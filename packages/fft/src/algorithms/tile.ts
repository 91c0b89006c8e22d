import type { Lanes, Sign } from "../lanes/lanes.ts";

/**
 * Where lanes are worked on, between a `load` and a `store`. The algorithms are written against this, whether the lanes
 * are short and many, or one is long.
 */
export interface Tile {
  readonly kind: "short" | "long";
  load(source: Lanes): void;
  /** Gives the first items to `target`, times `factor`. The work may be put off until now. */
  store(target: Lanes, factor: number): void;
  clear(first: number, count: number): void;
  /** Multiplies the first items by `factors`, or by their conjugates if `sign` is -1. The others are lost. */
  modulate(factors: Float64Array, sign: Sign): void;
  /** Whether `transform` can have this length. */
  takes(length: number): boolean;
  /** @param isReal The items are real and odd in number, and only the first half of the spectrum is wanted. */
  transform(length: number, sign: Sign, isReal: boolean): void;
  /** Goes from the spectrum of `half` pairs of real samples to theirs, of `half + 1` items, or back. */
  untangle(direction: "unpack" | "pack", half: number, sign: Sign): void;
  /** Completes the spectrum of an odd number of real samples, from its first half. */
  mirror(length: number): void;
  /** Calls `use` with a new tile of this kind, for one lane. */
  withAnother(length: number, use: (tile: Tile) => void): void;
}
