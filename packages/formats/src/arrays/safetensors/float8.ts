// The 8-bit floats of safetensors. ndkit has no such dtype, so they are widened to float32, which holds them exactly.
import { allocate } from "@ndkit/engine";
import type { Packing } from "../items.ts";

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

function widen(target: Float32Array, bytes: Uint8Array, values: Float32Array): void {
  for (let i = 0; i < target.length; i++) target[i] = values[bytes[i]];
}

/** @param name One for which {@link isFloat8} holds. */
export function float8Packing(name: string): Packing {
  let values: Float32Array | undefined;
  return {
    name,
    items: 1,
    bytes: 1,
    decode({ storage, shape }) {
      values ??= Float32Array.from({ length: 256 }, (_, bits) => decoders[name](bits));
      const items = allocate("float32", shape);
      widen(items.storage.write("float32"), storage.read("uint8"), values);
      return items;
    },
  };
}
