// The calls that every elementwise function gets.
import { floatFormats, integerRange, isInexact, realDType } from "@ndkit/primitives";
import {
  awkward,
  layouts,
  listed,
  numericDTypes,
  ordinary,
  partner,
  pick,
  realDTypes,
  sample,
  spread,
  uniform,
  weak,
} from "../src/index.ts";

export const complexDTypes = ["complex64", "complex128"];
export const textDTypes = ["string", "bytes"];

/** Ordinary values, zeros, infinities and NaN: nothing that overflows on the way to a result. */
export const special = (dtype, index) =>
  isInexact(dtype) && uniform() < 0.4
    ? pick([0, -0, 1, Infinity, -Infinity, Number.NaN])
    : ordinary(dtype, index);

/** Finite values, often at either end of the range. The two parts of a complex item share a scale. */
export function anyScale() {
  let exponent = 0;
  return (dtype, index) => {
    const { bias, fractionBits } = floatFormats[realDType(dtype)];
    const choices = [bias, -bias - uniform() * fractionBits, bias / 2, -bias / 5];
    if (index % 2 === 0) exponent = Math.round(pick(choices));
    return 0.49 * ordinary(dtype, index) * 2 ** exponent;
  };
}

export function* unaryCalls(dtypes = realDTypes, values = awkward) {
  for (const x of spread(dtypes, values)) yield [x];
  for (const dtype of dtypes) yield [sample(dtype, [1001], "dense", values)];
}

export function* binaryCalls(dtypes = realDTypes, values = awkward) {
  for (const a of spread(dtypes, values)) yield [a, partner(a, values)];
  for (const dtype of dtypes)
    yield [sample(dtype, [1001], "dense", values), sample(dtype, [1001], "dense", values)];
  const broadcasts = [
    [[3, 1], [4]],
    [
      [2, 1, 5],
      [3, 1],
    ],
    [[], [2, 3]],
    [
      [300, 1],
      [1, 70],
    ],
    [[1100, 3], [3]],
    [[3, 5000], [5000]],
    [[2, 0], [1]],
    [[2, 3], [4]],
  ];
  for (const shapes of broadcasts) {
    const dtype = pick(dtypes.filter((dtype) => dtype !== "bool")) ?? "bool";
    yield shapes.map((shape) => sample(dtype, shape, pick(layouts), values));
  }
}

/** Every pair of dtypes that NumPy has, and each dtype with JavaScript's scalars. */
export function* mixedCalls(
  dtypes = numericDTypes,
  values = awkward,
  scalars = [weak(2.5), weak(-0.1), 3n, true],
) {
  const known = dtypes.filter((dtype) => dtype !== "bfloat16");
  for (const left of known) {
    for (const right of known)
      yield [sample(left, [19], "dense", values), sample(right, [19], "reversed", values)];
    for (const scalar of scalars) {
      yield [sample(left, [19], "dense", values), scalar];
      yield [scalar, sample(left, [19], "dense", values)];
    }
  }
}

function edgesOf(dtype) {
  if (!isInexact(dtype)) {
    const { min, max } = integerRange(dtype);
    return dtype === "bool" ? [0, 1] : [min, min + 1n, max, 0, 1, -1, 2, -2, 7, 8, 15, 16, 31, 32, 63, 64];
  }
  const signed = (values) => [Number.NaN, ...values.flatMap((value) => [value, -value])];
  if (complexDTypes.includes(dtype)) {
    const parts = signed([0, 1, Infinity]);
    return parts.flatMap((real) => parts.flatMap((imag) => [real, imag]));
  }
  const { bias, fractionBits } = floatFormats[dtype];
  const [tiniest, largest] = [2 ** (1 - bias - fractionBits), (2 - 2 ** -fractionBits) * 2 ** bias];
  return signed([0, tiniest, 2 ** (1 - bias), 0.1, 0.5, 1, 3, largest, Infinity]);
}

/** Every pair of a dtype's edge values, which is where the standard's special cases lie. */
export function* edgeCalls(dtypes = realDTypes) {
  for (const dtype of dtypes) {
    const row = listed(dtype, edgesOf(dtype));
    const column = sample(dtype, [...row.shape, 1], "dense", (_, index) => edgesOf(dtype)[index]);
    yield [column, row];
  }
}

export function* textCalls() {
  for (const dtype of textDTypes) {
    for (const shape of [[], [0], [4, 30]]) yield [sample(dtype, shape), sample(dtype, shape.slice(1))];
    for (const layout of layouts)
      yield [sample(dtype, [5, 13], layout), sample(dtype, [5, 13], pick(layouts))];
  }
  yield [sample("string", [30]), "ab"];
}

/** The case for a function of one operand that needs nothing special. */
export function unary(dtypes = numericDTypes) {
  return { calls: () => [...unaryCalls(dtypes), ...dtypes.map((dtype) => [listed(dtype, edgesOf(dtype))])] };
}

/** The same for two operands. */
export function binary(dtypes = numericDTypes) {
  return { calls: () => [...binaryCalls(dtypes), ...mixedCalls(dtypes)] };
}
