import * as nd from "@ndkit/ndarray";
import { describe, expect, test } from "vitest";
import { fails, nodeModule, onBothBackends } from "./support.ts";

test("the zeros of text are empty", () => {
  expect(nd.zeros(2, { dtype: "string" }).toArray()).toEqual(["", ""]);
  expect(nd.empty(1, { dtype: "bytes" }).toArray()).toEqual([new Uint8Array()]);
  expect([nd.zerosLike(["a"]).item(), nd.emptyLike([1], { dtype: "string" }).item()]).toEqual(["", ""]);
});

onBothBackends(() => {
  describe.each([ArrayBuffer, SharedArrayBuffer])("memory in a %o", (Memory) => {
    test.each([
      [Int8Array, "int8"],
      [Uint8ClampedArray, "uint8"],
      [Uint16Array, "uint16"],
      [Int32Array, "int32"],
      [Float32Array, "float32"],
      [Float64Array, "float64"],
      [BigUint64Array, "uint64"],
    ])("is shared through a %o at an offset", (Typed, dtype) => {
      const all = new Typed(new Memory(8 * Typed.BYTES_PER_ELEMENT));
      const a = nd.asarray(all.subarray(3, 6), { copy: false });
      nd.add(a, 7n, { out: a });
      expect([a.dtype, Array.from(all, Number)]).toEqual([dtype, [0, 0, 0, 7, 7, 7, 0, 0]]);
    });

    test.runIf(nodeModule)("is shared through a Buffer at an odd offset", () => {
      const buffer = Buffer.from(new Memory(6), 3, 2);
      nd.asarray(buffer).fill(9);
      expect([...new Uint8Array(buffer.buffer)]).toEqual([0, 0, 0, 9, 9, 0]);
    });

    test("is shared as it is, or through a DataView, given a dtype", () => {
      const floats = new Float32Array(new Memory(16));
      nd.asarray(floats.buffer, { dtype: "float32", shape: [2, -1] }).set([1, 1], 5);
      nd.asarray(new DataView(floats.buffer, 4, 8), { dtype: "complex64", copy: false }).fill(3);
      nd.array(floats.buffer, { dtype: "float32" }).fill(9);
      expect([...floats]).toEqual([0, 3, 0, 5]);
    });

    test("is copied where its items would not be aligned", () => {
      const bytes = new DataView(new Memory(12), 3, 8);
      bytes.setFloat32(0, 4, true);
      bytes.setFloat32(4, 5, true);
      expect(nd.asarray(bytes, { dtype: "float32", shape: [2, 1] }).toArray()).toEqual([[4], [5]]);
      fails(() => nd.asarray(bytes, { dtype: "float32", copy: false }), "ArgumentError", "takes a copy");
    });
  });

  describe("a long list", () => {
    const numbers = Array.from({ length: 1000 }, (_, i) => i);

    test("of numbers stays weak and exact", () => {
      expect(nd.ones(1, { dtype: "float32" }).add(numbers).dtype).toBe("float32");
      expect(nd.array([999n]).equal(numbers).sum().item()).toBe(1n);
      fails(() => nd.array(numbers, { dtype: "uint8" }), "PrecisionError", "256 does not fit uint8");
      fails(() => nd.array([2n ** 60n]).add(numbers), "PrecisionError", "1n");
    });

    test("may turn out to hold other things", () => {
      expect(nd.array(numbers.with(-1, true).with(-2, 5n)).slice("-3:").toArray()).toEqual([997, 5, 1]);
      expect(nd.array([numbers, Int8Array.from(numbers)]).get(1, 255)).toBe(-1);
      fails(() => nd.array(numbers.with(700, "7")), "ArgumentError", 'at [700], received "7"');
      fails(() => nd.array(numbers.with(700, null)), "ArgumentError", "at [700], received null");
      fails(() => nd.array([numbers, numbers.slice(1)]), "ShapeError", "at [1], received a list of 999");
    });
  });
});

test.runIf(nodeModule)("buffers from another realm are read", () => {
  const { runInNewContext } = nodeModule("node:vm");
  expect(nd.asarray(runInNewContext("Int16Array.of(1, -2).buffer"), { dtype: "int16" }).toArray()).toEqual([
    1, -2,
  ]);
});

test("memory that has been transferred is refused", () => {
  const buffer = new ArrayBuffer(8);
  const views = [buffer, new DataView(buffer), new Uint8Array(buffer)];
  structuredClone(buffer, { transfer: [buffer] });
  for (const data of views) fails(() => nd.asarray(data, { dtype: "uint8" }), "DisposedError", "transferred");
});

/** Lists that hold one list twice, `depth` times over. */
const doubled = (list, depth) => (depth === 0 ? list : doubled([list, list], depth - 1));
const sparse = (length) => Object.assign(new Array(length), [1]);
const containsItself = [[1, 2]];
containsItself.push(containsItself);

test.each([
  [() => nd.array(sparse(2 ** 32 - 1)), "LimitError", "shape [4294967295]"],
  [() => nd.array(sparse(2 ** 20)), "ArgumentError", "at [1], received undefined"],
  [() => nd.array(Array(1e5).fill(Array(1e5).fill(0))), "LimitError", "shape [100000, 100000]"],
  [() => nd.array(doubled([true], 30)), "LimitError", "lists may hold 33554432 values"],
  [() => nd.array(doubled([], 30)), "LimitError", "lists may hold"],
  [() => nd.array(Array(2 ** 22).fill(nd.zeros(1))), "LimitError", "2097152 arrays"],
  [() => nd.array(containsItself), "ShapeError", "ragged"],
  [
    () => nd.asarray(new ArrayBuffer(4)),
    "ArgumentError",
    "expected a dtype to read an instance of ArrayBuffer",
  ],
  [
    () => nd.asarray(new ArrayBuffer(6), { dtype: "int32" }),
    "ShapeError",
    "multiple of 4 bytes for int32, received 6",
  ],
  [() => nd.asarray(new ArrayBuffer(4), { dtype: "string" }), "DTypeError", "expected a numeric dtype"],
  [() => nd.asarray(new Int8Array(4), { shape: [3] }), "ShapeError", "the 4 items of [4] as [3]"],
  [() => nd.linspace(0, 1), "ArgumentError", "num must be an integer of at least 0, received undefined"],
  [() => nd.linspace(0, 1, 3, { dtype: "int32" }), "PrecisionError", "0.5 does not fit int32"],
  [() => nd.linspace([0, 1], 2, 3), "ShapeError", "one item, received shape [2]"],
  [() => nd.linspace("0", "1", 3), "DTypeError", "received string"],
  [() => nd.meshgrid([1], { index: "ij" }), "ArgumentError", 'unknown option "index"'],
  [() => nd.meshgrid(...Array(33).fill([1])), "LimitError", "32 axes"],
  [() => nd.tril(1), "ShapeError", "0-d"],
  [() => nd.triu([[1]], { k: 0.5 }), "ArgumentError", "k must be an integer"],
])("bad input gets a named error: %s", fails);
