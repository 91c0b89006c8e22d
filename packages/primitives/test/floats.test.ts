import { decodeHalf, encodeHalf } from "@ndkit/primitives";
import { describe, expect, test } from "vitest";

const SIGN = 0x8000;
const patterns = Array.from({ length: 2 ** 16 }, (_, bits) => bits);

/** The float64 that is `steps` places further from zero. */
function neighbour(value, steps) {
  const float = Float64Array.of(value);
  new BigInt64Array(float.buffer)[0] += BigInt(steps);
  return float[0];
}

describe.each([
  { dtype: "float16", infinity: 0x7c00, overflow: 2 ** 16 },
  { dtype: "bfloat16", infinity: 0x7f80, overflow: 2 ** 128 },
])("$dtype", ({ dtype, infinity, overflow }) => {
  const isNaNPattern = (bits) => (bits & ~SIGN) > infinity;

  test("every pattern survives a round trip, and NaNs stay NaNs", () => {
    const changed = patterns.filter((bits) => {
      const back = encodeHalf(dtype, decodeHalf(dtype, bits));
      return isNaNPattern(bits) ? !isNaNPattern(back) : back !== bits;
    });
    expect(changed).toEqual([]);
  });

  test("every tie goes to the even pattern, and the numbers beside it to the nearer", () => {
    const wrong = patterns.slice(0, infinity).filter((below) => {
      const above = below + 1;
      const tie = (decodeHalf(dtype, below) + Math.min(decodeHalf(dtype, above), overflow)) / 2;
      const cases = [
        [neighbour(tie, -1), below],
        [tie, below % 2 === 0 ? below : above],
        [neighbour(tie, 1), above],
      ];
      return cases.some(
        ([value, bits]) => encodeHalf(dtype, value) !== bits || encodeHalf(dtype, -value) !== (bits | SIGN),
      );
    });
    expect(wrong).toEqual([]);
  });

  test("the numbers beside each power of two round as it does", () => {
    for (let power = 2 ** -14; power <= overflow; power *= 2) {
      expect(encodeHalf(dtype, neighbour(power, -1))).toBe(encodeHalf(dtype, power));
      expect(encodeHalf(dtype, neighbour(power, 1))).toBe(encodeHalf(dtype, power));
    }
  });

  test("numbers out of range become infinity or zero, and keep their sign", () => {
    const extremes = [Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE, -Number.MIN_VALUE];
    expect(extremes.map((value) => encodeHalf(dtype, value))).toEqual([infinity, infinity | SIGN, 0, SIGN]);
  });
});

test("a bfloat16 is the upper half of a float32", () => {
  const floats = new Float32Array(Uint32Array.from(patterns, (bits) => bits << 16).buffer);
  expect(patterns.filter((bits) => !Object.is(decodeHalf("bfloat16", bits), floats[bits]))).toEqual([]);
});

test.skipIf(globalThis.Float16Array === undefined)("a float16 is what Float16Array says", () => {
  const floats = new Float16Array(Uint16Array.from(patterns).buffer);
  expect(patterns.filter((bits) => !Object.is(decodeHalf("float16", bits), floats[bits]))).toEqual([]);
});
