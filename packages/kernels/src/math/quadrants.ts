// Reduces a float32 angle by multiples of π/2 without float64, in the manner of Payne and Hanek: in integers, by just
// those bits of 2/π that matter at its exponent.
import { constant, select, type Value } from "../language/value.ts";
import { isBounded, toBits } from "./floats.ts";
import { selectWide, type Wide, wide, wideConstant } from "./wide.ts";

/** 2/π, 32 bits at a time, after a word for its whole part. */
const TWO_OVER_PI = [0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab];

/** The 32 bits of that list from place `at` on. */
function wordFrom(at: Value, skippedWords: number): Value {
  const pairs = [0, 1, 2, 3, 4].map((word) => {
    const [high, low] = TWO_OVER_PI.slice(word + skippedWords).map(BigInt);
    return constant("uint64", (high << 32n) | low);
  });
  const pair = pairs.reduce((others, own, word) => select(at.shiftRight(5).equal(word), own, others));
  return pair.shiftLeft(at.and(31).convert("uint64")).shiftRight(32);
}

/** For x ≥ 0, the whole number k, of which only the last two bits are right, and x − k π/2, which is within ±π/4. */
export function reduceToQuadrant(x: Value): { k: Value; r: Wide } {
  const isSmall = x.less(0.75);
  const bits = toBits(select(isSmall, 1, x));
  const digits = bits.and(0x7fffff).or(0x800000).convert("uint64");
  // Earlier bits would add whole turns. The product has two bits before its point, and 62 after.
  const at = bits.shiftRight(23).subtract(120);
  const [high, middle, low] = [0, 1, 2].map((word) => digits.multiply(wordFrom(at, word)));
  const quarters = high.shiftLeft(32).add(middle).add(low.shiftRight(32));
  const fraction = quarters.shiftLeft(2).convert("int64");
  const size = fraction.abs().convert("uint64");
  const piece = (place: number) =>
    size
      .shiftRight(place)
      .and(2 ** 22 - 1)
      .convert("int32")
      .convert("float32")
      .multiply(2 ** (place - 64));
  const { normalized } = wide(piece(44)).addSmaller(piece(22)).normalized.add(piece(0));
  const r = wideConstant(x, Math.PI / 2, 0)
    .multiply(normalized)
    .normalized.scale(select(isBounded(x), select(fraction.less(0), x.like(-1), 1), Number.NaN));
  const k = quarters
    .add(2n ** 61n)
    .shiftRight(62)
    .convert("uint32");
  return { k: select(isSmall, 0, k), r: selectWide(isSmall, wide(x), r) };
}
