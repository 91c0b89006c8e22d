// The instructions that stand for no one primitive; opcodes.ts has those that do. A pair is for signed, then
// unsigned, integers.

// These follow a 0xfd prefix.
export const load = 0;
export const load8x8 = [1, 2] as const;
export const load16x4 = [3, 4] as const;
export const load32Splat = 9;
export const load64Splat = 10;
export const store = 11;
export const constant = 12;
export const shuffle = 13;
export const splatI32 = 17;
export const notEqualI32 = 56;
export const bitselect = 82;
export const anyTrue = 83;
export const load32Lane = 86;
export const load64Lane = 87;
export const store32Lane = 90;
export const store64Lane = 91;
export const demote = 94;
export const promoteLow = 95;
export const extendLowI16 = [167, 169] as const;
export const extendLowI32 = [199, 201] as const;
export const f32ToI32 = [248, 249] as const;
export const i32ToF32 = [250, 251] as const;
export const f64ToI32 = [252, 253] as const;
export const lowI32ToF64 = [254, 255] as const;
export const mulAddF32 = 261;
export const mulAddF64 = 263;

// These work on one scalar.
export const i64ToF32 = [0xb4, 0xb5] as const;
export const i64ToF64 = [0xb9, 0xba] as const;
/** It follows a 0xfc prefix. */
export const f64ToI64 = [6, 7] as const;
