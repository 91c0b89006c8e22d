// The lengths of the inputs. They are drawn from a seed, so that no library can be tuned to them.
import * as nd from "ndkit";

/** About how many items an input has. */
export const NOMINAL_ITEMS = { small: 50, medium: 5_000, large: 1_000_000 };

export type SizeName = keyof typeof NOMINAL_ITEMS;

/** A factorisation takes cubic time, which is seconds at a million items. */
const LARGEST_ORDER = 300;

export interface Size {
  readonly name: SizeName;
  /** Decides the items of the inputs too. */
  readonly seed: number;
  /** The length of a vector. */
  readonly items: number;
  /** A matrix has fewer rows than columns, and about as many items as a vector. */
  readonly rows: number;
  readonly columns: number;
  /** The order of a square matrix that is factorised. */
  readonly order: number;
}

/** Lengths within 15% of the nominal ones. None is a power of two, which suits some loops and thrashes some caches. */
export function drawSize(name: SizeName, seed: number): Size {
  const nominal = NOMINAL_ITEMS[name];
  const rng = nd.random.defaultRng([seed, nominal]);
  const near = (length: number): number => {
    const drawn = Math.round(length * rng.uniform({ low: 0.85, high: 1.15 }).item());
    return Number.isInteger(Math.log2(drawn)) ? near(length) : drawn;
  };
  const side = Math.sqrt(nominal);
  return {
    name,
    seed,
    items: near(nominal),
    rows: near(side * 0.75),
    columns: near(side / 0.75),
    order: near(Math.min(side, LARGEST_ORDER)),
  };
}
