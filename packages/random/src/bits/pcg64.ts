// Melissa O'Neill's PCG64 (XSL RR 128/64), seeded and consumed as NumPy does it. Its bits are made a block
// at a time, ahead of need.
import { currentAddon } from "@ndkit/engine";
import { type Draws, MULTIPLIER, REGISTER_WORDS } from "./pcg64-registers.ts";
import { drawInWasm } from "./pcg64-wasm.ts";
import { generateState, type SeedSequence } from "./seed-sequence.ts";

/** Times the multiplier, this is 1 modulo 2^128. */
const INVERSE_MULTIPLIER = 0x07dda22b9397986098abc8b0716eac8dn;

/** Blocks double between these sizes, so that a generator that is little used costs little. */
const FIRST_BLOCK = 8;
const MAX_BLOCK = 1024;

const NO_WORDS = new Int32Array();

// Generators take turns with these, so that each needs no buffer of its own until it draws.
const [message, registerBuffer] = [new ArrayBuffer(32), new ArrayBuffer(4 * REGISTER_WORDS)];
const job = new Float64Array(message);
const registers = new Int32Array(registerBuffer);
/** Where a sampler in the addon finds the rest of a generator, in place of an offset and a scale. */
const [NEXT_DRAW, HAS_SPARE, SPARE] = [8, 9, 10];
const offsetAndScale = new Float64Array(registerBuffer, 32);

function join(words: Iterable<number>): bigint {
  return [...words].reduceRight((value, word) => (value << 32n) | BigInt(word >>> 0), 0n);
}

function split(value: bigint): number[] {
  return [0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asIntN(32, value >> shift)));
}

/** The top 53 bits of a draw, as a multiple of 2^-53. */
const fractionOf = (low: number, high: number) => (high >>> 0) * 2 ** -32 + (low >>> 11) * 2 ** -53;

/** Everything that decides the bits to come. */
export interface Pcg64State {
  readonly state: bigint;
  readonly increment: bigint;
  /** The half of a 64-bit draw that the next 32-bit draw will use. */
  readonly spare: number | null;
}

/** The state in which NumPy starts for this seed. */
export function seededState(seedSequence: SeedSequence): Pcg64State {
  // Each 128-bit number is two 64-bit ones, the high one first.
  const words = generateState(seedSequence, 8);
  const start = join([words[2], words[3], words[0], words[1]]);
  const increment = BigInt.asUintN(128, join([words[6], words[7], words[4], words[5]]) * 2n + 1n);
  return { state: BigInt.asUintN(128, (increment + start) * MULTIPLIER + increment), increment, spare: null };
}

/** A stream of random bits, from which every distribution draws. */
export class Pcg64 {
  /** The state at the end of the block, and the increment, as the registers hold them. */
  readonly #words: Int32Array;
  /** The low and the high word of each draw. */
  block = NO_WORDS;
  /** Where the first unused draw lies in the block. A loop that reads the block itself moves this on. */
  next = 0;
  #hasSpare: boolean;
  #spare: number;

  constructor({ state, increment, spare }: Pcg64State) {
    this.#words = Int32Array.of(...split(state), ...split(increment));
    this.#hasSpare = spare !== null;
    this.#spare = (spare ?? 0) | 0;
  }

  /** The state after the last draw that was used. */
  save(): Pcg64State {
    let state = join(this.#words.subarray(0, 4));
    const increment = join(this.#words.subarray(4));
    for (let unused = this.next; unused < this.block.length; unused += 2) {
      state = BigInt.asUintN(128, (state - increment) * INVERSE_MULTIPLIER);
    }
    return { state, increment, spare: this.#hasSpare ? this.#spare >>> 0 : null };
  }

  /** Goes to the state after a draw, of which `nextUint32` may have used only half. */
  moveTo(state: bigint, isHalfUsed: boolean): void {
    const increment = join(this.#words.subarray(4));
    this.#words.set(split(isHalfUsed ? (state - increment) * INVERSE_MULTIPLIER : state));
    this.block = NO_WORDS;
    this.next = 0;
    this.#hasSpare = false;
    if (isHalfUsed) this.nextUint32();
  }

  /** A stream that goes on from the same place. Unlike `save`, it need not step back over the unused draws. */
  copy(): Pcg64 {
    const copy = new Pcg64({ state: 0n, increment: 0n, spare: this.#hasSpare ? this.#spare : null });
    copy.#words.set(this.#words);
    copy.block = this.block.slice();
    copy.next = this.next;
    return copy;
  }

  /** Draws 64 bits, and gives their low word as a signed integer. */
  nextLow(): number {
    if (this.next === this.block.length) this.#refill();
    const next = this.next;
    this.next = next + 2;
    return this.block[next];
  }

  /** The high word of that same draw. */
  get high(): number {
    return this.block[this.next - 1];
  }

  /** 32 bits. One 64-bit draw serves two calls, whatever else is drawn between them. */
  nextUint32(): number {
    this.#hasSpare = !this.#hasSpare;
    if (!this.#hasSpare) return this.#spare >>> 0;
    const low = this.nextLow();
    this.#spare = this.high;
    return low >>> 0;
  }

  /** A multiple of 2^-53 in [0, 1). */
  nextDouble(): number {
    const low = this.nextLow();
    return fractionOf(low, this.high);
  }

  /** Sets each word to `nextUint32()`. */
  fillWords(words: Int32Array): void {
    let i = 0;
    if (this.#hasSpare && words.length > 0) words[i++] = this.nextUint32();
    while (words.length - i >= 2) {
      const draws = Math.floor((words.length - i) / 2);
      if (this.next === this.block.length && draws > MAX_BLOCK) {
        this.#run(words, i, draws);
        i += 2 * draws;
        break;
      }
      if (this.next === this.block.length) this.#refill();
      const count = Math.min(this.block.length - this.next, 2 * draws);
      words.set(this.block.subarray(this.next, this.next + count), i);
      this.next += count;
      i += count;
    }
    if (i < words.length) words[i] = this.nextUint32();
  }

  /** Sets the items from `start` up to `end` to `offset + scale × nextDouble()`. */
  fillDoubles(
    items: Float32Array | Float64Array,
    start: number,
    end: number,
    offset: number,
    scale: number,
  ): void {
    const isBulk = items instanceof Float64Array && end - start > MAX_BLOCK;
    for (let i = start; ; this.#refill()) {
      const { block } = this;
      let { next } = this;
      for (; i < end && next < block.length; i++, next += 2)
        items[i] = offset + scale * fractionOf(block[next], block[next + 1]);
      this.next = next;
      if (i === end) return;
      if (!isBulk) continue;
      offsetAndScale.set([offset, scale]);
      this.#run(items, i, end - i);
      return;
    }
  }

  /** Lets a sampler in the addon draw from a block of the full size, and refill it. */
  lend(draw: (registers: ArrayBuffer, block: ArrayBuffer) => number): number {
    if (this.block.length < 2 * MAX_BLOCK) {
      const unused = this.block.subarray(this.next);
      this.block = new Int32Array(2 * MAX_BLOCK);
      this.next = this.block.length - unused.length;
      this.block.set(unused, this.next);
    }
    const words = this.#words;
    for (let i = 0; i < words.length; i++) registers[i] = words[i];
    registers[NEXT_DRAW] = this.next / 2;
    registers[HAS_SPARE] = +this.#hasSpare;
    registers[SPARE] = this.#spare;
    const answer = draw(registerBuffer, this.block.buffer);
    for (let i = 0; i < words.length; i++) words[i] = registers[i];
    this.next = 2 * registers[NEXT_DRAW];
    this.#hasSpare = registers[HAS_SPARE] !== 0;
    this.#spare = registers[SPARE];
    return answer;
  }

  #refill(): void {
    // The block has two words for each draw, so its length is twice its size.
    const draws = Math.min(Math.max(this.block.length, FIRST_BLOCK), MAX_BLOCK);
    if (2 * draws > this.block.length) this.block = new Int32Array(2 * draws);
    this.#run(this.block, 0, draws);
    this.next = 0;
  }

  /** Writes `count` draws to `output`, from its element `first` on. */
  #run(output: Draws, first: number, count: number): void {
    const words = this.#words;
    const addon = currentAddon();
    registers.set(words);
    if (addon === undefined) {
      drawInWasm(registers, output, first, count);
    } else {
      job[0] = output instanceof Float64Array ? 1 : 0;
      job[1] = count;
      job[2] = first * output.BYTES_PER_ELEMENT;
      job[3] = 1;
      addon.runPcg64(message, registerBuffer, output);
    }
    for (let i = 0; i < words.length; i++) words[i] = registers[i];
  }
}
