// The first release wrote these fixtures, and the values that followed each saved state. Users hold such files, so
// they are never written again: a new form gets a new fixture.
import { readFileSync } from "node:fs";
import * as nd from "ndkit";
import { expect, test } from "vitest";

const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"));

const floats = [1.5, -0, Number.NaN, Infinity, -Infinity];
const complexes = [new nd.Complex(1, -2), new nd.Complex(Number.NaN, -0)];

test.each([
  ["bool", [true, false]],
  ["int8", [-128, 127]],
  ["uint8", [0, 255]],
  ["int16", [-32768, 32767]],
  ["uint16", [0, 65535]],
  [
    "int32",
    [
      [1, 4],
      [2, 5],
      [3, 6],
    ],
  ],
  ["uint32", 2 ** 32 - 1],
  ["int64", [-(2n ** 63n), 2n ** 60n + 1n]],
  ["uint64", [2n ** 64n - 1n]],
  ["float16", floats],
  ["bfloat16", floats],
  ["float32", [Math.fround(0.1), ...floats]],
  ["float64", [0.1, Number.MIN_VALUE, ...floats]],
  ["complex64", complexes],
  ["complex128", complexes],
  ["string", ["", "é😀", "NaN"]],
  ["bytes", [Uint8Array.of(0, 255), new Uint8Array()]],
])("a stored %s array opens", (dtype, items) => {
  const array = nd.fromJSON(fixture("arrays")[dtype]);
  expect([array.dtype, array.toArray()]).toEqual([dtype, items]);
});

test("a stored empty array keeps its shape", () => {
  expect(nd.fromJSON(fixture("arrays").empty).shape).toEqual([2, 0, 3]);
});

test("stored tensor types open", () => {
  const types = fixture("tensor-types").map((json) => nd.TensorType.fromJSON(json));
  expect(types.map(({ base, dimensions, isNullable }) => [base, dimensions, isNullable])).toEqual([
    ["double", undefined, true],
    ["boolean", [], true],
    ["float", [-1, 3], true],
    ["long", [2], false],
    ["byte_string", [1], true],
    ["string", [-1], true],
  ]);
});

test("a stored generator carries on with the same draws and children", () => {
  const { saved, next } = fixture("generator");
  const rng = nd.random.Generator.fromJSON(saved);
  expect({
    float32: rng.random({ dtype: "float32", shape: 2 }).toArray(),
    integers: rng.integers({ high: 1000, shape: 3, dtype: "int32" }).toArray(),
    uniform: rng.uniform({ low: -1, high: 3, shape: 2 }).toArray(),
    normal: rng.normal({ loc: 1, scale: 2, shape: 2 }).toArray(),
    permutation: rng.permutation(6).toArray(),
    child: rng.spawn(1)[0].random().item(),
  }).toEqual(next);
});

test.each(fixture("iterators"))(
  "a stored place carries on with the same rows: $options",
  ({ options, saved, epochs }) => {
    const batches = new nd.NDArrayIter({ data: nd.arange(10), ...options }).resume(saved);
    expect(epochs.map(() => Array.from(batches, ({ data }) => data[0].toArray()))).toEqual(epochs);
  },
);
