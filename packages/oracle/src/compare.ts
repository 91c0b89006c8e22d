// Decides whether one of our results is NumPy's.
import { isDeepStrictEqual } from "node:util";
import {
  type DType,
  decodeHalf,
  dtypeInfo,
  encodeHalf,
  type FloatDType,
  floatFormats,
  type HalfDType,
  isHalf,
  isInexact,
  realDType,
  type TypedArrayConstructor,
} from "@ndkit/primitives";
import { NDArray } from "ndkit";
import { RawArray } from "./wire.ts";

/** By default floats must be equal, signs of zero included. NaN always matches NaN, and only that. */
export interface Tolerance {
  /** The error allowed, in units in the last place. For a complex item it is that of its larger part. */
  readonly ulps?: number;
  /** Smaller results are allowed the error of one this large, as befits sums that cancel. */
  readonly floor?: number;
  /** Raises the floor to the largest finite item of each array, as befits a factorisation or a solution. */
  readonly normwise?: boolean;
  /** Lets 0 match -0. A `floor` does so too. */
  readonly anyZero?: boolean;
  /**
   * Holds a 16-bit result to one rounding of a float32 one, to which `ulps` and `floor` then apply. Counted in
   * 16 bits, an allowance that suits a float32 sum would pass almost anything.
   */
  readonly roundedOnce?: boolean;
  /** Allows an error of a few times float32's least normal number, below which a GPU has only 0. */
  readonly flushes?: boolean;
}

/** One of NumPy's 16-bit results, with the answer to the same call in float32. */
export class RoundedArray extends RawArray {
  readonly unrounded: RawArray;

  constructor({ dtype, shape, content }: RawArray, unrounded: RawArray) {
    super(dtype, shape, content);
    this.unrounded = unrounded;
  }
}

/** The items of a numeric array, with complex ones as pairs. */
export function numbersOf({ dtype, content }: RawArray): ArrayLike<number | bigint> {
  const Typed = dtypeInfo[dtype].storage as TypedArrayConstructor;
  const elements = new Typed((content as Uint8Array).slice().buffer);
  if (!isHalf(dtype)) return elements;
  return Array.from(elements as Uint16Array, (bits) => decodeHalf(dtype, bits));
}

/** An array of a float or complex dtype, with these items rounded to it. */
export function rawArrayOf(
  dtype: DType,
  shape: readonly number[],
  numbers: ArrayLike<number | bigint>,
): RawArray {
  const Typed = dtypeInfo[dtype].storage as TypedArrayConstructor;
  const elements = new Typed(new ArrayBuffer(numbers.length * dtypeInfo[realDType(dtype)].itemSize));
  for (let i = 0; i < numbers.length; i++)
    elements[i] = isHalf(dtype) ? encodeHalf(dtype, Number(numbers[i])) : numbers[i];
  return new RawArray(dtype, shape, new Uint8Array(elements.buffer));
}

/** The gap between the floats near `magnitude`. */
function ulpOf(dtype: DType, magnitude: number): number {
  const { bias, fractionBits } = floatFormats[realDType(dtype) as FloatDType];
  return 2 ** (Math.max(Math.floor(Math.log2(magnitude)), 1 - bias) - fractionBits);
}

function largestOf(numbers: ArrayLike<number | bigint>): number {
  const sizes = Array.from(numbers, (item) => Math.abs(Number(item)));
  return sizes.reduce((largest, size) => (size > largest && size < Infinity ? size : largest), 0);
}

/** Says how two numeric arrays of one dtype and shape differ, or gives undefined. */
export function itemDifference(
  actual: RawArray,
  expected: RawArray,
  tolerance: Tolerance,
): string | undefined {
  const { dtype } = expected;
  const [ours, theirs] = [numbersOf(actual), numbersOf(expected)];
  const floor = Math.max(tolerance.floor ?? 0, tolerance.normwise ? largestOf(theirs) : 0);
  const { ulps = 0, anyZero = floor > 0, roundedOnce } = tolerance;
  const parts = dtypeInfo[dtype].kind === "complex" ? 2 : 1;
  const unrounded =
    roundedOnce && expected instanceof RoundedArray ? numbersOf(expected.unrounded) : undefined;
  const isClose = (i: number) => {
    const [a, b] = [Number(ours[i]), Number(theirs[i])];
    if (a === b) return anyZero;
    if (tolerance.flushes && Math.abs(a - b) < 2 ** -120) return true;
    if (unrounded) {
      const wide = Number(unrounded[i]);
      const error = ulps * ulpOf("float32", Math.max(Math.abs(wide), floor));
      const round = (value: number) => decodeHalf(dtype as HalfDType, encodeHalf(dtype as HalfDType, value));
      return round(wide - error) <= a && a <= round(wide + error);
    }
    const partner = parts === 2 ? Math.abs(Number(theirs[i ^ 1])) : 0;
    const magnitude = Math.max(Math.abs(b), Number.isFinite(partner) ? partner : 0, floor);
    return Number.isFinite(b) && Math.abs(a - b) <= ulps * ulpOf(dtype, magnitude);
  };
  const show = (item: number | bigint) => (Object.is(item, -0) ? "-0" : item);
  for (let i = 0; i < theirs.length; i++) {
    if (Object.is(ours[i], theirs[i]) || (isInexact(dtype) && isClose(i))) continue;
    return `item ${Math.floor(i / parts)} has ${show(ours[i])} where NumPy has ${show(theirs[i])}`;
  }
  return undefined;
}

/** Says how `actual` differs from `expected`, or gives undefined. Lists and objects are compared part by part. */
export function difference(
  actual: unknown,
  expected: unknown,
  tolerance: Tolerance = {},
): string | undefined {
  if (expected instanceof RawArray) {
    if (!(actual instanceof NDArray)) return `expected an array, received ${actual}`;
    const ours = RawArray.of(actual);
    const [found, wanted] = [ours, expected].map(({ dtype, shape }) => `${dtype} [${shape}]`);
    if (found !== wanted) return `the result is ${found} where NumPy's is ${wanted}`;
    if (isDeepStrictEqual(ours.content, expected.content)) return undefined;
    if (ours.content instanceof Uint8Array) return itemDifference(ours, expected, tolerance);
    return `the items are ${ours.content} where NumPy has ${expected.content}`;
  }
  if (typeof expected !== "object" || expected === null) {
    return Object.is(actual, expected) ? undefined : `the result is ${actual} where NumPy's is ${expected}`;
  }
  const [found, wanted] = [actual ?? {}, expected].map((parts) => Object.keys(parts).sort().join());
  if (found !== wanted) return `the result has the parts ${found} where NumPy's has ${wanted}`;
  for (const [key, part] of Object.entries(expected)) {
    const problem = difference((actual as Record<string, unknown>)[key], part, tolerance);
    if (problem !== undefined) return `in part ${key}, ${problem}`;
  }
  return undefined;
}
