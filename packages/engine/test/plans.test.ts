// A plan must be found again for the same call, and never for another.
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { describeDense, describeLayout } from "../src/descriptor.ts";
import {
  along,
  broadcastView,
  configure,
  copyView,
  hostDevice,
  immediate,
  Keyed,
  permute,
  reshapeView,
  scan,
  windowOf,
  zerosView,
} from "../src/index.ts";
import { counted, itemsOf, viewOf } from "./support.ts";

/** Gives a call that answers with the number of the trace that made its plan. */
function numbered() {
  const call = counted(() => copyView(immediate("int32", call.count)));
  return (params, inputs = []) => itemsOf(call(inputs, params))[0];
}

let planOf = numbered();
beforeEach(() => {
  planOf = numbered();
});

const [keyed, otherKeyed] = [new Keyed(), new Keyed()];

// biome-ignore format: each line has params that hash alike, or flatten alike
const distinctParams = () => [
  undefined, null, false, "", 0, -0, 0.5, Number.NaN, Infinity, 2 ** 32, 0n, "0", Math.sin, Math.cos,
  true, 1, 1.5, 1n, keyed, otherKeyed, keyed.id + 0.25, "axis", "aXis",
  [], [[]], [[], []], [[[]]], [undefined], [0], [-0], [0, 0], [1, 2], [2, 1], [[1], 2], [1, [2]], [[1, 2]], [keyed],
  {}, { a: undefined }, { a: 0 }, { a: -0 }, { b: 0 }, { a: [0] }, { a: [] }, "a", ["a", 0], { 0: 0 },
  { a: 1, b: 2 }, { a: 2, b: 1 }, { b: 1, a: 2 }, { a: "b" }, { a: "b", b: "b" }, { a: ["b", 1] }, { a: [], b: 1 },
];

test("params that differ at all have plans of their own, which equal params find again", () => {
  const first = distinctParams().map((params) => planOf(params));
  expect(first).toEqual(first.map((_, i) => i + 1));
  expect(distinctParams().map((params) => planOf(params))).toEqual(first);
});

test("a list that is changed after a call is another key, and leaves the old one as it was", () => {
  const params = { axes: [[0], 1] };
  const plans = [planOf(params)];
  params.axes[0][0] = -0;
  plans.push(planOf(params));
  params.axes.push(2);
  plans.push(planOf(params), planOf({ axes: [[0], 1] }));
  expect(plans).toEqual([1, 2, 3, 1]);
});

class Hidden {
  #value = 1;
  get value() {
    return this.#value;
  }
}

test.each([
  ["a nested record", { a: { b: 1 } }],
  ["a record in a list", [{}]],
  ["a typed array in a record", { a: Int32Array.of(1) }],
  ["a Map", new Map([[1, 2]])],
  ["an instance of a class", new Hidden()],
  ["a long list", Array(1000).fill(0)],
  ["a list that holds itself", ((list) => list.fill(list))([0])],
])("%s is no key, so the composite runs on every call", (_, params) => {
  expect([planOf({}), planOf(params), planOf(params)]).toEqual([1, 2, 3]);
});

test("inputs share a plan if and only if their descriptors are equal", () => {
  const distinctInputs = (first) => {
    const items = along(zerosView("float32", [2, 16]), 0, first);
    const square = windowOf(items, [2, 2], [2, 1]);
    const row = windowOf(items, [2], [1]);
    return [
      [square],
      [permute(square, [1, 0])],
      [windowOf(items, [2, 2], [4, 1])],
      [windowOf(items, [2, 2], [0, 1])],
      // As the one before, but read-only.
      [broadcastView("test", row, [2, 2])],
      [reshapeView(square, [4])],
      [reshapeView(square, [4, 1])],
      [zerosView("int32", [2, 2])],
      [zerosView("float16", [2, 2])],
      [zerosView("float64", [2, 2])],
      [square, row],
      [row, square],
      [square, square],
      [],
    ];
  };
  const first = distinctInputs(0).map((inputs) => planOf(undefined, inputs));
  expect(first).toEqual(first.map((_, i) => i + 1));
  expect(distinctInputs(1).map((inputs) => planOf(undefined, inputs))).toEqual(first);
});

test("lengths and strides that differ only past 32 bits are other descriptors", () => {
  const strided = (stride) => describeLayout("uint8", [2], [stride]);
  expect(strided(1)).toBe(describeDense("uint8", [2]));
  expect(strided(2 ** 32 + 1).strides).toEqual([2 ** 32 + 1]);
  expect(
    [describeDense("uint8", [3]), describeDense("uint8", [2 ** 32 + 3])].map(({ size }) => size),
  ).toEqual([3, 2 ** 32 + 3]);
});

test("a descriptor keeps no list of its caller's", () => {
  const [shape, strides] = [
    [7, 11],
    [1, 7],
  ];
  const descriptors = [describeLayout("int8", shape, strides), describeDense("int8", shape)];
  shape.fill(1);
  strides.fill(0);
  expect(descriptors).toMatchObject([
    { shape: [7, 11], strides: [1, 7] },
    { shape: [7, 11], strides: [11, 1] },
  ]);
});

test("a plan runs on the items and at the offset of each call, and gives new memory", () => {
  const copy = counted();
  const rows = viewOf("float64", [1, 2, 3, 4], [2, 2]);
  const results = [0, 1, 0].map((row) => copy([along(rows, 0, row)]));
  expect(results.map((view) => itemsOf(view))).toEqual([
    [1, 2],
    [3, 4],
    [1, 2],
  ]);
  expect(new Set(results.map(({ storage }) => storage)).size).toBe(3);
  expect(copy.count).toBe(1);
});

test("another op or another device has another plan", () => {
  onTestFinished(() => configure({ backend: undefined }));
  const other = numbered();
  expect([planOf(1), planOf(2), other(2)]).toEqual([1, 2, 1]);
  const before = hostDevice();
  configure({ backend: "wasm" });
  expect(hostDevice()).not.toBe(before);
  expect([planOf(1), planOf(1)]).toEqual([3, 3]);
});

test("a call that throws while it is traced leaves no plan, and no trace open", () => {
  const refuse = counted(() => {
    throw new RangeError("refused");
  });
  for (let i = 0; i < 2; i++) expect(() => refuse([])).toThrow("refused");
  expect([refuse.count, planOf(0), planOf(0)]).toEqual([2, 1, 1]);
});

test("the cache forgets plans before it holds 10,000, and goes on working", () => {
  const idle = counted(() => []);
  for (let i = 0; i < 10_000; i++) idle([], i);
  idle([], 9999);
  expect(idle.count).toBe(10_000);
  idle([], 0);
  expect(idle.count).toBe(10_001);
});

test("a plan outlasts the addon's own store of programs", () => {
  const copy = counted();
  const x = viewOf("int32", [1, 2, 3]);
  copy([x]);
  // These plans are never kept, but their programs are.
  const uncached = { name: "sum", dtype: "int64", axis: 0, includeInitial: false, noKey: {} };
  for (let i = 0; i < 5000; i++) scan(x, uncached);
  expect([itemsOf(copy([x])), copy.count]).toEqual([[1, 2, 3], 1]);
});

test("a plan weighs as much as its steps", () => {
  const long = counted(([x]) => Array.from({ length: 1000 }).reduce((view) => copyView(view), x));
  const x = viewOf("int32", [1, 2, 3]);
  for (let i = 0; i < 10; i++) long([x], i);
  expect([itemsOf(long([x], 0)), long.count]).toEqual([[1, 2, 3], 11]);
});

test("descriptors are forgotten too, and those that are still in use stay valid", () => {
  const x = viewOf("int32", [1, 2, 3]);
  for (let length = 0; length < 5000; length++) describeDense("int16", [length]);
  expect(describeDense("int32", [3])).not.toBe(x.descriptor);
  expect(itemsOf(copyView(x))).toEqual([1, 2, 3]);
});
