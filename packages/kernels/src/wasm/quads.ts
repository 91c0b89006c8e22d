// WebAssembly kernels work on four items at a time, whatever their types: a quad. A 64-bit quad is two
// registers and any other is one, with narrow integers extended to 32 bits and bools as all-ones masks.
// That lets types mix freely. This file moves quads between types, and to and from the form that they have in memory.
import { dtypeInfo } from "@ndkit/primitives";
import type { ScalarType } from "../language/value.ts";
import { type Code, FunctionBuilder, int, simd } from "./encoding.ts";
import * as op from "./instructions.ts";
import { extractLane, forSign, type Lanes, lanesOf, vectorOpcodes, type WordLanes } from "./opcodes.ts";

export type Quad = readonly Code[];

const sizeOf = (type: ScalarType) => dtypeInfo[type].itemSize;
const isSigned = (type: ScalarType) => dtypeInfo[type].kind === "signed";
const laneStorage = {
  i8: Int8Array,
  i32: Int32Array,
  i64: BigInt64Array,
  f32: Float32Array,
  f64: Float64Array,
};
const constantBytes = new Uint8Array(16);

/** A constant register. `values` repeats as often as it takes to fill the lanes. */
export function vectorConstant(lanes: Lanes, ...values: (number | bigint)[]): Code {
  const items = new laneStorage[lanes](constantBytes.buffer);
  for (let lane = 0; lane < items.length; lane++) {
    const value = values[lane % values.length];
    items[lane] = lanes === "i64" ? BigInt(value) : Number(value);
  }
  return [simd(op.constant), [...constantBytes]];
}

/** Picks lanes of `size` bytes from `a` followed by `b`. Lanes that `picks` does not reach repeat it. */
export function shuffle(size: number, picks: number[], a: Code, b: Code = a): Code {
  const bytes = Array.from(
    { length: 16 },
    (_, i) => picks[Math.floor(i / size) % picks.length] * size + (i % size),
  );
  return [simd(op.shuffle, a, b), bytes];
}

/** Whether modules may use relaxed SIMD, which has the processor's own multiply-add. Node 20 and Safari lack it. */
export const features: { isRelaxed?: boolean | undefined } = {};

export function isRelaxed(): boolean {
  if (features.isRelaxed === undefined) {
    const probe = new FunctionBuilder(0);
    const zeros = vectorConstant("f32", 0);
    probe.vector(simd(op.mulAddF32, zeros, zeros, zeros));
    features.isRelaxed = WebAssembly.validate(probe.toModule());
  }
  return features.isRelaxed;
}

/** `a × b + c`, rounded once or twice. */
export function mulAdd(lanes: WordLanes, a: Code, b: Code, c: Code): Code {
  if (isRelaxed() && lanes[0] === "f") return simd(lanes === "f32" ? op.mulAddF32 : op.mulAddF64, a, b, c);
  return simd(vectorOpcodes.add[lanes], simd(vectorOpcodes.multiply[lanes], a, b), c);
}

/** Each lane of `a` where `mask`, whose lanes are all ones or all zeros, is set, and otherwise that of `b`. */
export function blend(a: Code, b: Code, mask: Code): Code {
  return simd(isRelaxed() ? op.laneSelect : op.bitselect, a, b, mask);
}

/** The low half of each 64-bit lane. */
const narrow = ([low, high]: Quad): Code => shuffle(4, [0, 2, 4, 6], low, high);

/** A mask for 32-bit or 64-bit lanes, given one for either. */
export function resizeMask(mask: Quad, registers: number): Quad {
  if (mask.length === registers) return mask;
  return registers === 1
    ? [narrow(mask)]
    : [shuffle(4, [0, 0, 1, 1], mask[0]), shuffle(4, [2, 2, 3, 3], mask[0])];
}

/** Brings 32-bit lanes back into the range of a narrow integer type. */
export function wrap(type: ScalarType, register: Code): Code {
  const spareBits = 32 - 8 * sizeOf(type);
  if (spareBits <= 0 || type === "bool") return register;
  const raised = simd(vectorOpcodes.shiftLeft.i32, register, int(spareBits));
  return simd(forSign(vectorOpcodes.shiftRight.i32, isSigned(type)), raised, int(spareBits));
}

/** Applies a scalar instruction to each lane in turn. */
export function eachLane(from: WordLanes, to: WordLanes, operands: Quad[], instruction: Code): Quad {
  const perRegister = (lanes: Lanes) => (lanes.endsWith("64") ? 2 : 4);
  const [taken, given] = [perRegister(from), perRegister(to)];
  const result = Array.from({ length: 4 / given }, () => vectorConstant(to, 0));
  for (let item = 0; item < 4; item++) {
    const scalars = operands.map((quad) => [
      simd(extractLane[from], quad[Math.floor(item / taken)]),
      item % taken,
    ]);
    const register = Math.floor(item / given);
    result[register] = [simd(extractLane[to] + 1, result[register], [scalars, instruction]), item % given];
  }
  return result;
}

/** Converts between two different number types. `quad` must be cheap to repeat, as reading a variable is. */
export function convert(quad: Quad, from: ScalarType, to: ScalarType): Quad {
  const widen = (opcode: number) => [simd(opcode, quad[0]), simd(opcode, shuffle(8, [1], quad[0]))];
  const join = (opcode: number) => shuffle(8, [0, 2], simd(opcode, quad[0]), simd(opcode, quad[1]));
  const toI64 = (doubles: Quad) =>
    eachLane("f64", "i64", [doubles], [0xfc, forSign(op.f64ToI64, isSigned(to))]);
  // A narrow integer is also a valid int32, and the signed conversions are the faster ones.
  const signedFrom = isSigned(from) || sizeOf(from) < 4;
  const signedTo = isSigned(to) || sizeOf(to) < 4;
  const conversions: Record<WordLanes, Record<string, () => Quad>> = {
    i32: {
      i32: () => [wrap(to, quad[0])],
      i64: () => widen(forSign(op.extendLowI32, signedFrom)),
      f32: () => [simd(forSign(op.i32ToF32, signedFrom), quad[0])],
      f64: () => widen(forSign(op.lowI32ToF64, signedFrom)),
    },
    i64: {
      i32: () => [wrap(to, narrow(quad))],
      i64: () => quad,
      f32: () => eachLane("i64", "f32", [quad], forSign(op.i64ToF32, signedFrom)),
      f64: () => eachLane("i64", "f64", [quad], forSign(op.i64ToF64, signedFrom)),
    },
    f32: {
      i32: () => [simd(forSign(op.f32ToI32, signedTo), quad[0])],
      i64: () => toI64(widen(op.promoteLow)),
      f64: () => widen(op.promoteLow),
    },
    f64: {
      i32: () => [join(forSign(op.f64ToI32, signedTo))],
      i64: () => toI64(quad),
      f32: () => [join(op.demote)],
    },
  };
  return conversions[lanesOf(from)][lanesOf(to)]();
}

/** One quad for each part of four items, given the registers that hold their bytes in order. */
export function unpack(type: ScalarType, parts: number, bytes: Quad): Quad[] {
  const size = sizeOf(type);
  if (size < 4) {
    const shorts = size === 1 ? simd(forSign(op.extendLowI8, isSigned(type)), bytes[0]) : bytes[0];
    return [[simd(forSign(op.extendLowI16, isSigned(type)), shorts)]];
  }
  if (parts === 1) return [bytes];
  const everyOther = (part: number) => [part, part + 2, part + 4, part + 6];
  const registers = size === 8 ? [0, 2] : [0];
  return [0, 1].map((part) => registers.map((r) => shuffle(size, everyOther(part), bytes[r], bytes[r + 1])));
}

/** The reverse of {@link unpack}. */
export function pack(type: ScalarType, [first, second]: Quad[]): Quad {
  const size = sizeOf(type);
  if (size < 4) return [shuffle(size, [0, 4 / size, 8 / size, 12 / size], first[0])];
  if (second === undefined) return first;
  const count = 16 / size;
  const interleave = (from: number) => [from, from + count, from + 1, from + count + 1];
  return first.flatMap((real, r) =>
    [0, count / 2].map((from) => shuffle(size, interleave(from), real, second[r])),
  );
}
