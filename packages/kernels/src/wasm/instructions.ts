// The instructions that stand for no one primitive; opcodes.ts has those that do. A pair is for signed, then
// unsigned, integers.

// These follow a 0xfd prefix.
export const load = 0;

export const load64Splat = 10;
export const store = 11;
export const constant = 12;
export const shuffle = 13;
export const splatI32 = 17;
export const bitselect = 82;
export const anyTrue = 83;
export const demote = 94;
export const promoteLow = 95;
export const extendLowI8 = [135, 137] as const;
export const shiftLeftI16 = 139;
export const shiftRightI16 = 140;
export const multiplyLowBytes = 158;
export const multiplyHighBytes = 159;
export const extendLowI16 = [167, 169] as const;
export const maximumI32 = 184;
/** Adds the two products of the int16s in each word. */
export const dotI16 = 186;
export const extendLowI32 = [199, 201] as const;
export const f32ToI32 = [248, 249] as const;
export const i32ToF32 = [250, 251] as const;
export const f64ToI32 = [252, 253] as const;
export const lowI32ToF64 = [254, 255] as const;
export const mulAddF32 = 261;
export const mulAddF64 = 263;
export const laneSelect = 265;
/** Adds the four products of the bytes in each word to a third operand. Those of the second have 7 bits. */
export const dotBytes = 275;
/** `b < a ? b : a`, and `a < b ? b : a`. */
export const pseudoMin = { f32: 234, f64: 246 };
export const pseudoMax = { f32: 235, f64: 247 };

// Each of these has a form for 1, 2, 4 and 8 bytes.
export const loadSplat = (bytes: number) => 7 + Math.log2(bytes);
export const loadLane = (bytes: number) => 84 + Math.log2(bytes);
export const storeLane = (bytes: number) => 88 + Math.log2(bytes);

// These work on one scalar.
export const i64ToF32 = [0xb4, 0xb5] as const;
export const i64ToF64 = [0xb9, 0xba] as const;
/** It follows a 0xfc prefix. */
export const f64ToI64 = [6, 7] as const;
