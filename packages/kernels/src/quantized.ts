// The steps of a product with a matrix in blocks, written once for every target's vectors of 32-bit lanes.
//
// A lane stands for a run of 16 items, and a **stripe** is a run in each lane. Its codes are four vectors, of which the
// first has the first four bytes of each run, and so on. A lane's dot product is then four instructions, in integers,
// and its scale applies to just that lane. The other operand is rounded to stripes of int8s beforehand.

import {
  type BitField,
  type BitPlace,
  type BitPlane,
  type BlockFormat,
  bitsOf,
  type Factor,
  locateItem,
  type Packed,
  RUN_ITEMS,
} from "./ops/block-formats.ts";
import { range } from "./range.ts";

export type VectorOperation =
  | "and"
  | "or"
  | "xor"
  | "add"
  | "multiply"
  | "maximum"
  | "toFloat"
  | "widenHalf"
  | "multiplyFloats"
  | "divideFloats"
  | "mulAddFloats";

/** What a target supplies. Its vectors are made of pieces of four lanes, and nothing moves from one piece to another. */
export interface Vectors<V> {
  readonly lanes: number;
  /** The lanes repeat these bits. */
  constant(words: readonly number[]): V;
  /** For each lane, a word of its piece: from 0 to 3 of `a`, or from 4 to 7 of `b`. */
  pick(a: V, b: V, words: readonly number[]): V;
  shiftRight(v: V, counts: readonly number[]): V;
  shiftLeft(v: V, count: number): V;
  /** If that is one instruction. */
  readonly rotateRight?: ((v: V, counts: readonly number[]) => V) | undefined;
  apply(operation: VectorOperation, ...operands: V[]): V;
  /** Adds each lane's 16 products. The codes have so many bits, and are unsigned unless {@link takesSignedBytes}. */
  dot(start: V, codes: readonly V[], x: readonly V[], bits: number): V;
}

/** Reads 16 bytes into each piece, from its own offset. */
export type ReadPieces<V> = (offsets: readonly number[]) => V;

/** What lies beside the codes is the weights' offsets, or else what the sums of the other operand's runs contribute. */
export interface Stripe<V> {
  readonly codes: readonly V[];
  readonly scale: V;
  readonly offset: V | undefined;
}

/** The vectors that a stripe takes up in memory. */
export const STRIPE_VECTORS = 6;
/** A decoder may read this far past the last block. */
export const BLOCK_SLACK_BYTES = 16;

/** x86's wide instructions multiply unsigned bytes by signed ones, and the others take two signed. */
const takesSignedBytes = (lanes: number) => lanes === 4;

const inEachByte = (byte: number) => byte * 0x01010101;
const bitsOfFloat = (x: number) => new Uint32Array(Float32Array.of(x).buffer)[0];

/** The least whole number of both blocks and stripes. */
export function periodOf({ items, bytes }: BlockFormat, lanes: number) {
  const length = Math.max(items, lanes * RUN_ITEMS);
  return { items: length, bytes: (length / items) * bytes, stripes: length / (lanes * RUN_ITEMS) };
}

/** What is to be subtracted from the codes as {@link decodeStripe} gives them. */
function zeroOf({ code }: BlockFormat, lanes: number): number {
  return code.zero !== "signed" ? code.zero : takesSignedBytes(lanes) ? 0 : 128;
}

/** Reads 16 bytes for each lane, and gives a vector of their first words, one of their second words, and so on. */
function readTransposed<V>(vectors: Vectors<V>, read: ReadPieces<V>, offsets: readonly number[]): V[] {
  const columns = range(4).map((lane) => offsets.filter((_, i) => i % 4 === lane));
  const keys = [...new Set(columns.map(String))];
  const sources = keys.map((key) => read(columns.find((column) => String(column) === key) as number[]));
  const pick = (a: V, b: V, words: number[]) =>
    vectors.pick(
      a,
      b,
      range(vectors.lanes).map((lane) => words[lane % 4]),
    );
  // Runs that share their bytes, as nibbles do, need fewer steps.
  if (sources.length <= 2) {
    const from = columns.map((column) => 4 * keys.indexOf(String(column)));
    return range(4).map((word) =>
      pick(
        sources[0],
        sources.at(-1) as V,
        from.map((start) => start + word),
      ),
    );
  }
  return [0, 2].flatMap((word) => {
    const [a, b] = [0, 2].map((i) => pick(sources[i], sources[i + 1], [word, word + 4, word + 1, word + 5]));
    return [pick(a, b, [0, 1, 4, 5]), pick(a, b, [2, 3, 6, 7])];
  });
}

/** The weights of one stripe of a period, whose bytes `read` counts from. */
export function decodeStripe<V>(
  vectors: Vectors<V>,
  format: BlockFormat,
  read: ReadPieces<V>,
  stripe: number,
): Stripe<V> {
  const { lanes } = vectors;
  const runsPerBlock = format.items / RUN_ITEMS;
  const runs = range(lanes).map((lane) => {
    const run = stripe * lanes + lane;
    return { run: run % runsPerBlock, block: Math.floor(run / runsPerBlock) * format.bytes };
  });
  const withBits = (operation: VectorOperation, v: V, bits: number) =>
    vectors.apply(operation, v, vectors.constant([bits]));

  /** Moves each lane's bits from its own shift to `to`, and clears all but those of `mask`, which counts from there. */
  const extract = (v: V, shifts: readonly number[], mask: number, to: number): V => {
    if (to > 0 && vectors.rotateRight) {
      const counts = shifts.map((shift) => (shift - to) & 31);
      return withBits("and", vectors.rotateRight(v, counts), mask << to);
    }
    const bits = withBits("and", vectors.shiftRight(v, shifts), mask);
    return to > 0 ? vectors.shiftLeft(bits, to) : bits;
  };

  /** The word that holds each lane's place, and the shift to it. The lanes of a piece have at most two blocks. */
  const readWords = (locate: (run: number) => BitPlace): [words: V, shifts: number[]] => {
    const places = runs.map(({ run, block }) => {
      const { byte, shift } = locate(run);
      return { start: block + (byte & ~15), word: (byte >> 2) & 3, shift: 8 * (byte & 3) + shift };
    });
    const startsOf = (lane: number) => places.filter((_, i) => i % 4 === lane).map(({ start }) => start);
    const [first, last] = [startsOf(0), startsOf(3)];
    const words = places.map(({ start, word }, lane) => (start === first[lane >> 2] ? word : word + 4));
    return [vectors.pick(read(first), read(last), words), places.map(({ shift }) => shift)];
  };

  const readPlane = (plane: BitPlane, to: number): V[] => {
    const locate = (run: number) => locateItem(plane, run * RUN_ITEMS);
    if (plane.span === 1) {
      // The product puts each of four bits at the bottom of a byte of its own.
      const string = vectors.shiftRight(...readWords(locate));
      const spread = (word: number) => withBits("multiply", extract(string, [4 * word], 15, 0), 0x00204081);
      return range(4).map((word) => extract(spread(word), [0], inEachByte(1), to));
    }
    const words = readTransposed(
      vectors,
      read,
      runs.map(({ run, block }) => block + locate(run).byte),
    );
    if (plane.bits === 8) return words;
    const shifts = runs.map(({ run }) => locate(run).shift);
    return words.map((word) => extract(word, shifts, inEachByte(2 ** plane.bits - 1), to));
  };

  const join = <Part extends { bits: number }>(
    { parts }: Packed<Part>,
    readPart: (part: Part, to: number, index: number) => V[],
  ): V[] => {
    let [whole, low] = [readPart(parts[0], 0, 0), parts[0].bits];
    for (let index = 1; index < parts.length; index++) {
      whole = readPart(parts[index], low, index).map((high, i) => vectors.apply("or", whole[i], high));
      low += parts[index].bits;
    }
    return whole;
  };

  /** The runs take these factors in turn, whose integers must be made up alike. */
  const readFactors = (...factors: Factor[]): V => {
    const of = (run: number) => factors[run % factors.length];
    const halves = vectors.shiftRight(...readWords((run) => ({ byte: of(run).half, shift: 0 })));
    const factor = vectors.apply("widenHalf", halves);
    const [{ times }] = factors;
    if (times === undefined) return factor;
    let [multiplier] = join(times, ({ bits }, to, index) => {
      const words = readWords((run) => (of(run).times as Packed<BitField>).parts[index].locate(run));
      return [extract(...words, 2 ** bits - 1, to)];
    });
    if (times.zero === "signed") multiplier = withBits("xor", multiplier, 128);
    if (times.zero !== 0)
      multiplier = withBits("add", multiplier, times.zero === "signed" ? -128 : -times.zero);
    return vectors.apply("multiplyFloats", factor, vectors.apply("toFloat", multiplier));
  };

  const joined = join(format.code, readPlane);
  const isFlipped = format.code.zero === "signed" && !takesSignedBytes(lanes);
  const codes = isFlipped ? joined.map((code) => withBits("xor", code, inEachByte(128))) : joined;
  const { scale, offset, pairsRuns } = format;
  if (offset === undefined || !pairsRuns)
    return { codes, scale: readFactors(scale), offset: offset && readFactors(offset) };
  // Of each two lanes, one decodes the scale and the other the offset.
  const both = readFactors(scale, offset);
  const fromLane = (first: number) =>
    vectors.pick(
      both,
      both,
      range(lanes).map((lane) => (lane & 2) + first),
    );
  return { codes, scale: fromLane(0), offset: fromLane(1) };
}

/** Adding this to a small float rounds it to an integer, which is then its lowest bits. */
const ROUNDER = bitsOfFloat(1.5 * 2 ** 23);

/** Rounds a stripe of float32s to int8s, the greatest in each run to 127. A run that is not finite gives NaN. */
export function roundStripe<V>(vectors: Vectors<V>, format: BlockFormat, read: ReadPieces<V>): Stripe<V> {
  const { apply, lanes } = vectors;
  const bits = (word: number) => vectors.constant([word]);
  const groups = range(4).map((group) =>
    readTransposed(
      vectors,
      read,
      range(lanes).map((lane) => 4 * (lane * RUN_ITEMS + 4 * group)),
    ),
  );
  // As integers, NaN is the greatest.
  const greatest = groups
    .flat()
    .map((item) => apply("and", item, bits(0x7fffffff)))
    .reduce((a, b) => apply("maximum", a, b));
  const divisor = apply("maximum", greatest, bits(1));
  const rounded = groups.map((group) =>
    group.map((item) =>
      apply("mulAddFloats", apply("divideFloats", item, divisor), bits(bitsOfFloat(127)), bits(ROUNDER)),
    ),
  );
  const codes = rounded.map((group) =>
    group
      .map((item, i) => vectors.shiftLeft(apply("and", item, bits(255)), 8 * i))
      .reduce((a, b) => apply("or", a, b)),
  );
  const sum = rounded.flat().reduce((a, b) => apply("add", a, b), bits(-RUN_ITEMS * ROUNDER));
  // The last term is 0, unless that is an infinity.
  const scale = apply(
    "mulAddFloats",
    greatest,
    bits(0),
    apply("divideFloats", greatest, bits(bitsOfFloat(127))),
  );
  if (format.offset === undefined)
    return { codes, scale, offset: apply("multiply", sum, bits(-zeroOf(format, lanes))) };
  const signed = apply("multiply", sum, bits(format.offset.isNegated ? -1 : 1));
  return { codes, scale, offset: apply("multiplyFloats", scale, apply("toFloat", signed)) };
}

/** Adds the products of two stripes to a float32 total for each lane. */
export function multiplyStripes<V>(
  vectors: Vectors<V>,
  format: BlockFormat,
  total: V,
  weights: Stripe<V>,
  x: Stripe<V>,
): V {
  const { apply } = vectors;
  const start = zeroOf(format, vectors.lanes) === 0 ? vectors.constant([0]) : (x.offset as V);
  const dots = apply("toFloat", vectors.dot(start, weights.codes, x.codes, bitsOf(format.code)));
  const sum = apply("mulAddFloats", dots, apply("multiplyFloats", weights.scale, x.scale), total);
  return weights.offset === undefined ? sum : apply("mulAddFloats", weights.offset, x.offset as V, sum);
}

/** Clears the lanes that lie past the end of a row. Their bytes could be anything, and their scales NaN. */
export function maskStripe<V>(
  { apply }: Vectors<V>,
  { codes, scale, offset }: Stripe<V>,
  mask: V,
): Stripe<V> {
  return { codes, scale: apply("and", scale, mask), offset: offset && apply("and", offset, mask) };
}

/** Its vectors in the order that they have in memory. */
export function vectorsOf<V>({ codes, scale, offset }: Stripe<V>): V[] {
  return offset === undefined ? [...codes, scale] : [...codes, scale, offset];
}

export function stripeOf<V>(read: (index: number) => V, hasOffset: boolean): Stripe<V> {
  return { codes: range(4).map(read), scale: read(4), offset: hasOffset ? read(5) : undefined };
}
