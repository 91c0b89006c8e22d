// The VEX and EVEX instructions that snippets are made of. The EVEX ones need only AVX-512 F, VL, BW and DQ.

/** The fields of an instruction that name a register. The selector is a writemask, or the mask of `vpblendvb`. */
export const FIELDS = ["reg", "vvvv", "rm", "selector"] as const;
export type Field = (typeof FIELDS)[number];

export interface Opcode {
  readonly prefix: number;
  readonly map: number;
  readonly code: number;
  /** The W bit under each encoding. It is absent where the instruction has no such encoding. */
  readonly w: { readonly vex?: number; readonly evex?: number };
  /** What stands in the reg field, if that names no register. */
  readonly extension?: number;
  readonly result: "vector" | "mask" | "nothing";
  readonly resultField: Field;
  /** Its rm field cannot name memory. */
  readonly needsRegister?: true;
  /** Mask instructions have a fixed L bit in place of a vector length. */
  readonly length?: number;
  /** Roughly how many additions could be issued in its time. */
  readonly cost: number;
}

const PREFIXES = ["NP", "66", "F3", "F2"];
const MAPS = ["", "0F", "0F38", "0F3A"];
const W_BITS: Record<string, Opcode["w"]> = {
  W0: { vex: 0, evex: 0 },
  W1: { vex: 1, evex: 1 },
  /** Most instructions on 8-byte items set W only under EVEX. */
  WQ: { vex: 0, evex: 1 },
  V0: { vex: 0 },
  V1: { vex: 1 },
  E0: { evex: 0 },
  E1: { evex: 1 },
};

/** @param spelling The prefix, the map, a key of {@link W_BITS} and the opcode, as Intel's manual orders them. */
function op(spelling: string, traits: Partial<Opcode> = {}): Opcode {
  const [prefix, map, w, code] = spelling.split(" ");
  return {
    prefix: PREFIXES.indexOf(prefix),
    map: MAPS.indexOf(map),
    w: W_BITS[w],
    code: Number.parseInt(code, 16),
    result: "vector",
    resultField: "reg",
    cost: 1,
    ...traits,
  };
}

/** An instruction's forms, by the bytes in an item. */
export type BySize = Readonly<Partial<Record<number, Opcode>>>;

/** The forms for items of 1, 2, 4 and 8 bytes. All have the prefix 66, and an empty one does not exist. */
function integers(spellings: readonly string[], traits?: Partial<Opcode>): BySize {
  return Object.fromEntries(spellings.flatMap((own, i) => (own ? [[2 ** i, op(`66 ${own}`, traits)]] : [])));
}

function floats(code: string, traits?: Partial<Opcode>): BySize {
  return { 4: op(`NP 0F W0 ${code}`, traits), 8: op(`66 0F WQ ${code}`, traits) };
}

const fused = (code: string) => integers(["", "", `0F38 W0 ${code}`, `0F38 W1 ${code}`]);
const shiftBy = (extension: number, last: string) =>
  integers(["", "0F W0 71", "0F W0 72", last], { extension, resultField: "vvvv", needsRegister: true });
const onMasks = (code: string, length: number) =>
  op(`NP 0F V1 ${code}`, { result: "mask", needsRegister: true, length });

const TO_MASK = { result: "mask" } as const;
const STORES = { result: "nothing" } as const;

export const float = {
  add: floats("58"),
  subtract: floats("5C"),
  multiply: floats("59"),
  divide: floats("5E", { cost: 12 }),
  sqrt: floats("51", { cost: 16 }),
  min: floats("5D"),
  max: floats("5F"),
  round: integers(["", "", "0F3A W0 08", "0F3A WQ 09"]),
  compare: floats("C2"),
  compareToMask: floats("C2", TO_MASK),
  /** `reg × rm + vvvv`, `vvvv × reg + rm` and `vvvv × rm + reg`. */
  mulAdd132: fused("98"),
  mulAdd213: fused("A8"),
  mulAdd231: fused("B8"),
  unpackLow: floats("14"),
  unpackHigh: floats("15"),
};

export const integer = {
  add: integers(["0F W0 FC", "0F W0 FD", "0F W0 FE", "0F WQ D4"]),
  subtract: integers(["0F W0 F8", "0F W0 F9", "0F W0 FA", "0F WQ FB"]),
  multiply: integers(["", "0F W0 D5", "0F38 W0 40", "0F38 E1 40"], { cost: 2 }),
  /** The low halves of 8-byte items. */
  multiplyHalves: op("66 0F WQ F4"),
  equal: integers(["0F V0 74", "0F V0 75", "0F V0 76", "0F38 V0 29"]),
  greater: integers(["0F V0 64", "0F V0 65", "0F V0 66", "0F38 V0 37"]),
  shiftLeftBy: shiftBy(6, "0F WQ 73"),
  shiftLeft: integers(["", "0F38 E1 12", "0F38 W0 47", "0F38 W1 47"]),
};

export const signed = {
  min: integers(["0F38 W0 38", "0F W0 EA", "0F38 W0 39", "0F38 E1 39"]),
  max: integers(["0F38 W0 3C", "0F W0 EE", "0F38 W0 3D", "0F38 E1 3D"]),
  compareToMask: integers(["0F3A E0 3F", "0F3A E1 3F", "0F3A E0 1F", "0F3A E1 1F"], TO_MASK),
  shiftRightBy: shiftBy(4, "0F E1 72"),
  shiftRight: integers(["", "0F38 E1 11", "0F38 W0 46", "0F38 E1 46"]),
};

export const unsigned: typeof signed = {
  min: integers(["0F W0 DA", "0F38 W0 3A", "0F38 W0 3B", "0F38 E1 3B"]),
  max: integers(["0F W0 DE", "0F38 W0 3E", "0F38 W0 3F", "0F38 E1 3F"]),
  compareToMask: integers(["0F3A E0 3E", "0F3A E1 3E", "0F3A E0 1E", "0F3A E1 1E"], TO_MASK),
  shiftRightBy: shiftBy(2, "0F WQ 73"),
  shiftRight: integers(["", "0F38 E1 10", "0F38 W0 45", "0F38 W1 45"]),
};

export const bitwise = { and: op("66 0F W0 DB"), or: op("66 0F W0 EB"), xor: op("66 0F W0 EF") };

export const mask = {
  and: onMasks("41", 1),
  or: onMasks("45", 1),
  xor: onMasks("47", 1),
  not: onMasks("44", 0),
  load: op("NP 0F V1 90", { result: "mask", length: 0 }),
  /** Both give rm where the selector is set, and vvvv elsewhere. */
  blend: integers(["0F38 E0 66", "0F38 E1 66", "0F38 E0 64", "0F38 E1 64"]),
  blendByVector: op("66 0F3A V0 4C"),
};

/** `vpmovsx`, `vpmovzx` and `vpmov` number their pairs of sizes alike. */
const SIZE_PAIRS = ["1 2", "1 4", "1 8", "2 4", "2 8", "4 8"];

export function widening(from: number, to: number, isSigned: boolean): Opcode {
  return op(`66 0F38 W0 ${isSigned ? 2 : 3}${SIZE_PAIRS.indexOf(`${from} ${to}`)}`);
}

export function narrowing(from: number, to: number): Opcode {
  return op(`F3 0F38 E0 3${SIZE_PAIRS.indexOf(`${to} ${from}`)}`, { resultField: "rm", cost: 2 });
}

/** By the types from and to. Those to integers truncate. */
export const conversions: Readonly<Partial<Record<string, Opcode>>> = {
  "float32 float64": op("NP 0F W0 5A"),
  "float64 float32": op("66 0F WQ 5A"),
  "int32 float32": op("NP 0F W0 5B"),
  "int32 float64": op("F3 0F W0 E6"),
  "uint32 float32": op("F2 0F E0 7A"),
  "uint32 float64": op("F3 0F E0 7A"),
  "int64 float32": op("NP 0F E1 5B"),
  "int64 float64": op("F3 0F E1 E6"),
  "uint64 float32": op("F2 0F E1 7A"),
  "uint64 float64": op("F3 0F E1 7A"),
  "float32 int32": op("F3 0F W0 5B"),
  "float64 int32": op("66 0F WQ E6"),
  "float32 uint32": op("NP 0F E0 78"),
  "float64 uint32": op("NP 0F E1 78"),
  "float32 int64": op("66 0F E0 7A"),
  "float64 int64": op("66 0F E1 7A"),
  "float32 uint64": op("66 0F E0 78"),
  "float64 uint64": op("66 0F E1 78"),
};

export const shuffle = {
  /** Within each 16 bytes. */
  bytes: op("66 0F38 W0 00"),
  singles: op("NP 0F W0 C6"),
  /** Across the register. */
  permuteSingles: op("66 0F38 W0 36"),
  permuteDoubles: op("66 0F3A W1 01"),
  /** From reg and rm, by the indices in vvvv. */
  permuteTwo: integers(["", "", "0F38 E0 7F", "0F38 E1 7F"]),
  extractHalf: op("66 0F3A V0 39", { resultField: "rm" }),
};

export const memory = {
  /** These two go by the bytes moved, where that is less than a register. */
  loadPart: { 4: op("66 0F W0 6E"), 8: op("F3 0F WQ 7E") } as BySize,
  storePart: { 4: op("66 0F W0 7E", STORES), 8: op("66 0F WQ D6", STORES) } as BySize,
  load: op("NP 0F W0 10"),
  store: op("NP 0F W0 11", STORES),
  broadcast: integers(["0F38 W0 78", "0F38 W0 79", "0F38 W0 58", "0F38 WQ 59"]),
};
