import { listed, numericDTypes, sample, spread, weak } from "../../src/index.ts";
import { edgeCalls, mixedCalls, textCalls } from "../elementwise-calls.ts";

// The checker's stand-in for bfloat16 would round the tolerances differently.
const dtypes = numericDTypes.filter((dtype) => dtype !== "bfloat16");

function* closeCalls() {
  for (const x of spread(dtypes))
    yield* [
      [x, x],
      [x, x, { equalNan: true }],
    ];
  for (const pair of [...mixedCalls(dtypes), ...edgeCalls(dtypes)])
    yield [...pair, { rtol: 0.25, atol: 0.5 }];
  for (const pair of edgeCalls(dtypes)) yield [...pair, { equalNan: true }];
  for (const dtype of ["float32", "float64"]) {
    for (const [a, b] of [
      [1.000009, 1],
      [1.000011, 1],
      [0.9e-8, 0],
      [1.1e-8, 0],
    ])
      yield [listed(dtype, [a]), weak(b)];
    yield [listed(dtype, [1, 1]), listed(dtype, [2, 2]), { atol: listed(dtype, [0.5, 1]) }];
  }
}

export const cases = {
  isclose: { calls: closeCalls },
  allclose: { calls: closeCalls },
  arrayEqual: {
    *calls() {
      for (const x of spread(numericDTypes))
        yield* [
          [x, x],
          [x, x, { equalNan: true }],
        ];
      for (const [a, b] of textCalls())
        yield* [
          [a, a],
          [a, b],
        ];
      for (const last of [2, 3]) yield [listed("int8", [1, 2]), listed("complex64", [1, 0, last, 0])];
      yield [listed("int8", [1, 1]), listed("int8", [1])];
      yield [listed("float32", [Number.NaN]), listed("float32", [1]), { equalNan: true }];
      yield [sample("string", [2]), sample("int8", [2])];
    },
  },
};
