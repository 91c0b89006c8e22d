// NumPy's SeedSequence, after Melissa O'Neill's seed_seq: it stirs a seed of any size or quality into
// well-mixed words, so that seeds as close as 1 and 2 give unrelated streams.
import { ArgumentError, describe } from "@ndkit/primitives";

/** A whole number that is not negative, or a list of them. Past 2^53 − 1, use a bigint. */
export type Seed = number | bigint | readonly (number | bigint)[];

/** Where a generator's stream comes from. */
export interface SeedSequence {
  /** The 32-bit words of the seed. */
  readonly entropy: readonly number[];
  /** For a spawned generator, its place among its parent's children, after that parent's own key. */
  readonly spawnKey: readonly number[];
}

const POOL_SIZE = 4;

/** A hash whose constant moves on with every word. */
function rollingHash(start: number, multiplier: number): (word: number) => number {
  let constant = start;
  return (word) => {
    const masked = word ^ constant;
    constant = Math.imul(constant, multiplier);
    const product = Math.imul(masked, constant);
    return product ^ (product >>> 16);
  };
}

function mix(a: number, b: number): number {
  const difference = Math.imul(0xca01f9dd, a) - Math.imul(0x4973f715, b);
  return difference ^ (difference >>> 16);
}

/** The 32-bit words of a seed, lowest first for each of its numbers. With no seed, they are unpredictable. */
export function entropyOf(op: string, seed: Seed | undefined): number[] {
  if (seed === undefined) return Array.from(crypto.getRandomValues(new Uint32Array(POOL_SIZE)));
  const words: number[] = [];
  for (const part of Array.isArray(seed) ? seed : [seed]) {
    if (!(typeof part === "bigint" || Number.isSafeInteger(part)) || part < 0) {
      throw new ArgumentError(
        `${op}: a seed must be a whole number from 0 to 2^53 - 1, a bigint that is not negative, ` +
          `or a list of those, received ${describe(seed)}`,
      );
    }
    let rest = BigInt(part);
    do {
      words.push(Number(BigInt.asUintN(32, rest)));
      rest >>= 32n;
    } while (rest > 0n);
  }
  return words;
}

/** `count` words with which to start a bit generator. Each depends on the whole seed sequence. */
export function generateState({ entropy, spawnKey }: SeedSequence, count: number): Uint32Array {
  const hashIn = rollingHash(0x43b0d7e5, 0x931e8875);
  const pool = Array.from({ length: POOL_SIZE }, (_, i) => hashIn(entropy[i] ?? 0));
  for (let from = 0; from < POOL_SIZE; from++) {
    for (let to = 0; to < POOL_SIZE; to++) {
      if (to !== from) pool[to] = mix(pool[to], hashIn(pool[from]));
    }
  }
  for (const word of [...entropy.slice(POOL_SIZE), ...spawnKey]) {
    for (let to = 0; to < POOL_SIZE; to++) pool[to] = mix(pool[to], hashIn(word));
  }
  const hashOut = rollingHash(0x8b51f9dd, 0x58f38ded);
  return Uint32Array.from({ length: count }, (_, i) => hashOut(pool[i % POOL_SIZE]));
}
