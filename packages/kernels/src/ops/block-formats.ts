// GGUF's block formats, as rows. A block holds `items` weights in `bytes` bytes, and each weight is
// `scale × code + offset`. Every decoder, for every target, is derived from these.

/** The weights that share a scale are a whole number of runs of this many. */
export const RUN_ITEMS = 16;

/**
 * Some bits of each item's code. From byte `at` on, each `span` bytes hold the next `span` items in their lowest `bits`,
 * the `span` after those in the bits above, and so on.
 */
export interface BitPlane {
  readonly at: number;
  readonly bits: number;
  readonly span: number;
}

export interface BitPlace {
  readonly byte: number;
  readonly shift: number;
}

/** Some bits of each run's multiplier. */
export interface BitField {
  readonly bits: number;
  locate(run: number): BitPlace;
}

/** An integer whose bits lie in several parts, the lowest first. */
export interface Packed<Part> {
  readonly parts: readonly Part[];
  /** What is subtracted from the bits, or else they are in two's complement. */
  readonly zero: number | "signed";
}

/** The float16 at byte `half`, times an integer for each run if there is one. */
export interface Factor {
  readonly half: number;
  readonly times?: Packed<BitField>;
  readonly isNegated?: true;
}

export interface BlockFormat {
  readonly items: number;
  readonly bytes: number;
  readonly code: Packed<BitPlane>;
  readonly scale: Factor;
  /** A format that has one has codes whose zero is 0. */
  readonly offset?: Factor;
  /** Whether each two runs share their scale and their offset, whose integers are made up alike. */
  readonly pairsRuns?: true;
}

export function locateItem({ at, bits, span }: BitPlane, item: number): BitPlace {
  const [layer, perByte] = [Math.floor(item / span), 8 / bits];
  return { byte: at + span * Math.floor(layer / perByte) + (item % span), shift: bits * (layer % perByte) };
}

export function bitsOf({ parts }: Packed<{ bits: number }>): number {
  return parts.reduce((sum, { bits }) => sum + bits, 0);
}

const plane = (at: number, bits: number, span: number): BitPlane => ({ at, bits, span });
const packed = <Part>(zero: Packed<Part>["zero"], ...parts: Part[]): Packed<Part> => ({ parts, zero });

/** Multipliers that lie as the items of a plane do. */
const fieldOf = (own: BitPlane): BitField => ({ bits: own.bits, locate: (run) => locateItem(own, run) });

/** One nibble of a byte for each run. */
const nibbles = (shift: number) => packed<BitField>(0, { bits: 4, locate: (byte) => ({ byte, shift }) });

/**
 * Six bits for each two runs. The first four such numbers are the low bits of the bytes from `at` on. The other four are
 * a nibble of bytes 12 to 15, under the bits that those leave.
 */
function sixBits(at: number, nibble: number): Packed<BitField> {
  const field = (bits: number, early: number, late: BitPlace): BitField => ({
    bits,
    locate: (run) =>
      run < 8 ? { byte: at + (run >> 1), shift: early } : { ...late, byte: late.byte + ((run - 8) >> 1) },
  });
  return packed(0, field(4, 0, { byte: 12, shift: nibble }), field(2, 4, { byte: at, shift: 6 }));
}

const sixBitFactors = {
  scale: { half: 0, times: sixBits(4, 0) },
  offset: { half: 2, times: sixBits(8, 4), isNegated: true },
  pairsRuns: true,
} as const;

const rows = {
  q4_0: { items: 32, bytes: 18, code: packed(8, plane(2, 4, 16)), scale: { half: 0 } },
  q4_1: { items: 32, bytes: 20, code: packed(0, plane(4, 4, 16)), scale: { half: 0 }, offset: { half: 2 } },
  q5_0: { items: 32, bytes: 22, code: packed(16, plane(6, 4, 16), plane(2, 1, 1)), scale: { half: 0 } },
  q5_1: {
    items: 32,
    bytes: 24,
    code: packed(0, plane(8, 4, 16), plane(4, 1, 1)),
    scale: { half: 0 },
    offset: { half: 2 },
  },
  q8_0: { items: 32, bytes: 34, code: packed("signed", plane(2, 8, 32)), scale: { half: 0 } },
  q2_k: {
    items: 256,
    bytes: 84,
    code: packed(0, plane(16, 2, 32)),
    scale: { half: 80, times: nibbles(0) },
    offset: { half: 82, times: nibbles(4), isNegated: true },
  },
  q3_k: {
    items: 256,
    bytes: 110,
    code: packed(4, plane(32, 2, 32), plane(0, 1, 32)),
    scale: { half: 108, times: packed(32, fieldOf(plane(96, 4, 8)), fieldOf(plane(104, 2, 4))) },
  },
  q4_k: { items: 256, bytes: 144, code: packed(0, plane(16, 4, 32)), ...sixBitFactors },
  q5_k: { items: 256, bytes: 176, code: packed(0, plane(48, 4, 32), plane(16, 1, 32)), ...sixBitFactors },
  q6_k: {
    items: 256,
    bytes: 210,
    code: packed(32, plane(0, 4, 64), plane(128, 2, 32)),
    scale: { half: 208, times: packed("signed", fieldOf(plane(192, 8, 16))) },
  },
} satisfies Record<string, BlockFormat>;

export type BlockFormatName = keyof typeof rows;

export const blockFormats: Readonly<Record<BlockFormatName, BlockFormat>> = rows;
