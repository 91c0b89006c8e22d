// Instruction numbers from the WebAssembly specification. The SIMD ones follow a 0xfd prefix.
import { dtypeInfo } from "@ndkit/primitives";
import type { Primitive, ScalarType } from "../language/value.ts";

/** The lanes of a v128. Bools and the narrow integers use i32 lanes, except in a kernel that has only bytes. */
export type Lanes = "i8" | "i32" | "i64" | "f32" | "f64";
export type WordLanes = Exclude<Lanes, "i8">;

export function lanesOf(type: ScalarType): WordLanes {
  const { kind, itemSize } = dtypeInfo[type];
  return `${kind === "float" ? "f" : "i"}${itemSize === 8 ? 64 : 32}`;
}

/** One opcode, or two where the sign matters. */
export type Opcode = number | readonly [signed: number, unsigned: number];

export function forSign(opcode: Opcode, isSigned: boolean): number {
  return typeof opcode === "number" ? opcode : opcode[isSigned ? 0 : 1];
}

type OpcodeTable = Partial<Record<Primitive, Partial<Record<Lanes, Opcode>>>>;

export const vectorOpcodes = {
  add: { i8: 110, i32: 174, i64: 206, f32: 228, f64: 240 },
  subtract: { i8: 113, i32: 177, i64: 209, f32: 229, f64: 241 },
  multiply: { i32: 181, i64: 213, f32: 230, f64: 242 },
  divide: { f32: 231, f64: 243 },
  negate: { f32: 225, f64: 237 },
  abs: { f32: 224, f64: 236 },
  sqrt: { f32: 227, f64: 239 },
  floor: { f32: 104, f64: 117 },
  ceil: { f32: 103, f64: 116 },
  trunc: { f32: 105, f64: 122 },
  round: { f32: 106, f64: 148 },
  and: { i8: 78, i32: 78, i64: 78 },
  or: { i8: 80, i32: 80, i64: 80 },
  xor: { i8: 81, i32: 81, i64: 81 },
  // These shift every lane by one count.
  shiftLeft: { i32: 171, i64: 203 },
  shiftRight: { i32: [172, 173], i64: [204, 205] },
  // There is no unsigned comparison of i64 lanes.
  less: { i8: [37, 38], i32: [57, 58], i64: 216, f32: 67, f64: 73 },
  lessEqual: { i8: [41, 42], i32: [61, 62], i64: 218, f32: 69, f64: 75 },
  // The opcode for "not equal" is the next one.
  equal: { i8: 35, i32: 55, i64: 214, f32: 65, f64: 71 },
} as const satisfies OpcodeTable;

/** What has no SIMD form, and is done one lane at a time. */
export const scalarOpcodes: OpcodeTable = {
  divide: { i64: [0x7f, 0x80] },
  shiftLeft: { i32: 0x74, i64: 0x86 },
  shiftRight: { i32: [0x75, 0x76], i64: [0x87, 0x88] },
};

/** The opcode that replaces a lane is the next one. */
export const extractLane: Record<WordLanes, number> = { i32: 27, i64: 29, f32: 31, f64: 33 };
