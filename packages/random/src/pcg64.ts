// Melissa O'Neill's PCG64 (XSL RR 128/64), seeded and consumed as NumPy does it.
import { generateState } from "./seed-sequence.ts";
import { carryOf } from "./words.ts";

// The words of the 128-bit multiplier, lowest first.
const M0 = 0x9fccf645;
const M1 = 0x4385df64;
const M2 = 0x1fc65da4;
const M3 = 0x2360ed05;
const MULTIPLIER = join([M0, M1, M2, M3]);

function join(words: readonly number[]): bigint {
  return words.reduceRight((value, word) => (value << 32n) | BigInt(word), 0n);
}

function split(value: bigint): Uint32Array {
  return Uint32Array.of(...[0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asUintN(32, value >> shift))));
}

/** Everything that decides the bits to come. */
export interface Pcg64State {
  readonly state: bigint;
  readonly increment: bigint;
  /** The half of a 64-bit draw that the next 32-bit draw will use. */
  readonly spare?: number;
}

/** The state in which NumPy starts for this entropy. */
export function seededState(entropy: readonly number[]): Pcg64State {
  // Each 128-bit number is two 64-bit ones, the high one first.
  const words = generateState(entropy, 8);
  const start = join([words[2], words[3], words[0], words[1]]);
  const increment = BigInt.asUintN(128, join([words[6], words[7], words[4], words[5]]) * 2n + 1n);
  return { state: BigInt.asUintN(128, (increment + start) * MULTIPLIER + increment), increment };
}

/** A stream of random bits, from which every distribution draws. */
export class Pcg64 {
  readonly #state: Uint32Array;
  readonly #increment: Uint32Array;
  readonly #output = new Uint32Array(2);
  #hasSpare: boolean;
  #spare: number;

  constructor({ state, increment, spare }: Pcg64State) {
    this.#state = split(state);
    this.#increment = split(increment);
    this.#hasSpare = spare !== undefined;
    this.#spare = (spare ?? 0) | 0;
  }

  /** 64 bits, as their low and high words. The next draw overwrites them. */
  nextWords(): Uint32Array {
    const state = this.#state;
    const increment = this.#increment;
    const s0 = state[0];
    const s1 = state[1];
    const s2 = state[2];

    // state × multiplier + increment, a column at a time.
    const t0 = (Math.imul(s0, M0) + increment[0]) >>> 0;
    const into1 = carryOf(s0 * M0 + increment[0], t0) + increment[1];
    const t1 = (Math.imul(s0, M1) + Math.imul(s1, M0) + (into1 | 0)) >>> 0;
    const into2 = carryOf(s0 * M1 + s1 * M0 + into1, t1) + increment[2];
    const t2 = (Math.imul(s0, M2) + Math.imul(s1, M1) + Math.imul(s2, M0) + (into2 | 0)) >>> 0;
    const into3 = carryOf(s0 * M2 + s1 * M1 + s2 * M0 + into2, t2) + increment[3];
    const t3 =
      (Math.imul(s0, M3) + Math.imul(s1, M2) + Math.imul(s2, M1) + Math.imul(state[3], M0) + (into3 | 0)) | 0;
    state[0] = t0;
    state[1] = t1;
    state[2] = t2;
    state[3] = t3;

    // Fold the two halves together and rotate right by the top six bits. The top one swaps the words,
    // through a mask because a branch on it could not be predicted.
    const swap = (t0 ^ t2 ^ t1 ^ t3) & (t3 >> 31);
    const low = t0 ^ t2 ^ swap;
    const high = t1 ^ t3 ^ swap;
    const turn = (t3 >>> 26) & 31;
    // Shifting in two steps, since a shift by 32 does nothing.
    const output = this.#output;
    output[0] = (low >>> turn) | ((high << 1) << (31 - turn));
    output[1] = (high >>> turn) | ((low << 1) << (31 - turn));
    return output;
  }

  /** 32 bits. One 64-bit draw serves two calls, whatever else is drawn between them. */
  nextUint32(): number {
    if (this.#hasSpare) {
      this.#hasSpare = false;
      return this.#spare >>> 0;
    }
    const words = this.nextWords();
    this.#hasSpare = true;
    this.#spare = words[1] | 0;
    return words[0];
  }

  /** A multiple of 2^-53 in [0, 1). */
  nextDouble(): number {
    const words = this.nextWords();
    return words[1] * 2 ** -32 + (words[0] >>> 11) * 2 ** -53;
  }

  /** A multiple of 2^-24 in [0, 1). */
  nextFloat(): number {
    return (this.nextUint32() >>> 8) * 2 ** -24;
  }
}
