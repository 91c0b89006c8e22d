// The logical and bitwise functions.
import { isInteger } from "@ndkit/primitives";
import { numericDTypes, ordinary, sample } from "../../src/index.ts";
import { binary, binaryCalls, edgeCalls, mixedCalls, unary } from "../elementwise-calls.ts";

const dtypes = ["bool", ...numericDTypes.filter(isInteger)];
/** Around the counts that a shift can use. */
const counts = (dtype, index) => 17 * ordinary(dtype, index);

const bitwise = {
  *calls() {
    yield* binaryCalls(dtypes);
    yield* edgeCalls(dtypes);
    // A whole number is an integer here, on both sides.
    yield* mixedCalls(dtypes, undefined, [3, -2, 300, 5n, true]);
    for (const dtype of dtypes) yield [sample(dtype, [500]), sample(dtype, [500], "dense", counts)];
    yield* [
      [sample("float32", [3]), 1],
      [sample("int8", [3]), 0.5],
    ];
  },
};

export const cases = {
  logicalAnd: binary(),
  logicalOr: binary(),
  logicalXor: binary(),
  logicalNot: unary(),
  bitwiseAnd: bitwise,
  bitwiseOr: bitwise,
  bitwiseXor: bitwise,
  bitwiseLeftShift: bitwise,
  bitwiseRightShift: bitwise,
  bitwiseInvert: unary(),
};
