// The 8-bit floats of safetensors. ndkit has no such dtype, so they are widened to float32, which holds them exactly.
import type { View } from "@ndkit/engine";
import type { Dims } from "@ndkit/shape";
import type { ByteReader } from "../../bytes/reader.ts";
import { allocateFor, describeArray, expectItems, PIECE_BYTES } from "../items.ts";

const SIGN = 0x80;

/** A sign, an exponent and a fraction, where every pattern is a finite number. */
function finite(bits: number, fractionBits: number, bias: number): number {
  const exponent = (bits & ~SIGN) >> fractionBits;
  const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
  const magnitude = exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
  return bits & SIGN ? -magnitude : magnitude;
}

/** They differ in which patterns they give up for NaN and the infinities. */
const decoders: Record<string, (bits: number) => number> = {
  F8_E4M3: (bits) => ((bits & ~SIGN) === 0x7f ? Number.NaN : finite(bits, 3, 7)),
  F8_E5M2: (bits) => {
    if ((bits & ~SIGN) > 0x7c) return Number.NaN;
    return finite(bits, 2, 15) * ((bits & ~SIGN) === 0x7c ? Infinity : 1);
  },
  F8_E4M3FNUZ: (bits) => (bits === SIGN ? Number.NaN : finite(bits, 3, 8)),
  F8_E5M2FNUZ: (bits) => (bits === SIGN ? Number.NaN : finite(bits, 2, 16)),
  F8_E8M0: (bits) => (bits === 0xff ? Number.NaN : 2 ** (bits - 127)),
};

export function isFloat8(type: string): boolean {
  return Object.hasOwn(decoders, type);
}

function widen(target: Float32Array, first: number, bytes: Uint8Array, values: Float32Array): void {
  for (let i = 0; i < bytes.length; i++) target[first + i] = values[bytes[i]];
}

export async function readFloat8(reader: ByteReader, type: string, shape: Dims): Promise<View> {
  const what = describeArray(type, shape);
  await expectItems(reader, shape, 1, what);
  const values = Float32Array.from({ length: 256 }, (_, bits) => decoders[type](bits));
  const array = allocateFor(reader, "float32", shape);
  const scratch = new Uint8Array(Math.min(array.size, PIECE_BYTES));
  for (let first = 0; first < array.size; first += PIECE_BYTES) {
    const bytes = scratch.subarray(0, array.size - first);
    await reader.readInto(bytes, bytes.length === array.size ? what : `a part of ${what}`);
    widen(array.storage.write("float32"), first, bytes, values);
  }
  return array;
}
