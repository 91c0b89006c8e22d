// What NumPy cannot vouch for: aliasing, failures part-way, JavaScript's own protocols, and limits.
import * as nd from "@ndkit/ndarray";
import { Complex } from "@ndkit/primitives";
import { describe, expect, test } from "vitest";
import { fails, nodeModule, onBothBackends } from "./support.ts";

const ints = (values) => nd.array(values, { dtype: "int32" });
const grid = () => nd.arange(6, { dtype: "int32" }).reshape([2, 3]);
const items = (array) => array.reshape(-1).toArray();

onBothBackends(() => {
  test("index copies, even with nothing but slices", () => {
    const a = grid();
    for (const picked of [a.index(), a.index(0), a.index(":", "1:"), a.index([0, 1]), a.index(true)])
      picked.fill(9);
    expect(items(a)).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test("typed arrays, bigints and lists of booleans are items too", () => {
    expect(grid().index(Uint8Array.of(1, 0), 2n).toArray()).toEqual([5, 2]);
    expect(grid().index([false, true], [-1]).toArray()).toEqual([5]);
  });

  test("any byte but 0 is true in a view of bytes as a mask", () => {
    const mask = nd.view(Uint8Array.of(0, 2, 255, 0, 1, 128), "bool");
    expect(nd.arange(6).index(mask).toArray()).toEqual([1, 2, 4, 5]);
  });

  test("a dead array's bytes never count as part of a mask", () => {
    nd.full(5024, true).dispose();
    expect(nd.flatnonzero(nd.zeros(5001, { dtype: "bool" })).size).toBe(0);
  });

  test("the bits of a NaN survive", () => {
    const bits = Uint32Array.of(0x7f800001, 0xffc12345);
    expect(nd.view(nd.view(bits, "float32").index([1, 0]), "uint32").toArray()).toEqual([bits[1], bits[0]]);
  });

  describe.each([5, 3000])("writes to %i items", (n) => {
    const forwards = Array.from({ length: n }, (_, i) => i);
    const backwards = forwards.toReversed();

    test("may take their values from the target", () => {
      const a = ints(forwards);
      expect(a.put([backwards], a).toArray()).toEqual(backwards);
      nd.addAt(a, backwards, a);
      expect(a.toArray()).toEqual(forwards.map(() => n - 1));

      const memory = Int32Array.from(forwards);
      nd.asarray(memory).put([backwards], memory);
      expect([...memory]).toEqual(backwards);

      const texts = nd.array(forwards.map(String));
      expect(texts.put([backwards], texts).toArray()).toEqual(backwards.map(String));
    });

    test("may take their indices from the target", () => {
      const a = ints(backwards);
      expect(a.put([a], 0).toArray()).toEqual(forwards.map(() => 0));
      const mask = nd.full(n, true);
      expect(mask.put([mask], false).toArray()).not.toContain(true);
    });

    test("keep the last value, or add them all", () => {
      const same = forwards.map(() => 1);
      expect(ints([0, 0]).put([same], forwards).toArray()).toEqual([0, n - 1]);
      const sums = ints([0, 0]);
      nd.addAt(sums, same, forwards);
      expect(sums.toArray()).toEqual([0, (n * (n - 1)) / 2]);
    });

    test.each([
      ["put", (a, indices, values) => a.put([indices], values)],
      ["addAt", nd.addAt],
    ])("by %s leave the array alone if anything is invalid", (_, write) => {
      const a = ints(forwards);
      fails(() => write(a, forwards.with(-1, n), 7), "IndexError", `index ${n} is out of range`);
      fails(() => write(a, forwards.with(-1, 0.5), 7), "IndexError", "received 0.5");
      fails(() => write(a, forwards.with(-1, Number.NaN), 7), "IndexError", "received NaN");
      fails(() => write(a, forwards, backwards.with(-1, 0.5)), "PrecisionError", "0.5 does not fit int32");
      fails(() => write(a, forwards, nd.array(backwards.with(-1, 2 ** 31))), "PrecisionError", "2147483648");
      fails(() => write(a, forwards, [1, 2]), "ShapeError", `cannot broadcast [2] to [${n}]`);
      expect(a.toArray()).toEqual(forwards);
    });
  });

  test("addAt reads a flat list as one index array, and any other as an item for each axis", () => {
    const after = (indices) => {
      const a = nd.zeros([2, 2]);
      nd.addAt(a, indices, 1);
      return items(a);
    };
    expect(after([0, 0])).toEqual([2, 2, 0, 0]);
    expect(after([false, true])).toEqual([0, 0, 1, 1]);
    expect(after(ints([[0], [1]]))).toEqual([1, 1, 1, 1]);
    expect(after([[0], [1]])).toEqual([0, 1, 0, 0]);
    expect(after([":", [1, 1]])).toEqual([0, 2, 0, 2]);
    expect(after(1)).toEqual([0, 0, 1, 1]);
    expect(after([])).toEqual([0, 0, 0, 0]);
  });

  test("addAt rounds each bfloat16 sum", () => {
    const a = nd.array([256, 1], { dtype: "bfloat16" });
    nd.addAt(a, [0, 0, 1, 1], 1);
    expect(a.toArray()).toEqual([256, 3]);
  });

  test("positions past 2^31 are not cut", () => {
    // Pages that are never touched take no memory.
    const memory = new Uint8Array(2 ** 31 + 2 ** 20);
    const a = nd.asarray(memory, { shape: [-1, 2 ** 10] });
    const [rows, columns] = [
      [-1, 0],
      [-1, 1],
    ];
    a.put([rows, columns], [7, 8]);
    nd.addAt(a, [[-1, -1]], 1);
    expect([memory.at(-1), memory.at(-2), memory[1]]).toEqual([9, 2, 8]);
    expect(a.index(rows, columns).toArray()).toEqual([9, 8]);
    expect(a.index(rows, "-2:").toArray()).toEqual([
      [2, 9],
      [0, 0],
    ]);
    expect(nd.take(a, [memory.length - 1, -2]).toArray()).toEqual([9, 2]);
    expect(nd.flip(a).slice(0, ":2").toArray()).toEqual([9, 2]);
  });
});

test("flatnonzero refuses a position past int32, which nonzero gives by axis", () => {
  const memory = new Uint8Array(2 ** 31 + 2 ** 10);
  memory[2 ** 31 + 5] = 1;
  const a = nd.asarray(memory, { shape: [-1, 2 ** 10] });
  expect(nd.nonzero(a).map((positions) => positions.item())).toEqual([2 ** 21, 5]);
  fails(() => nd.flatnonzero(a), "LimitError", "2147483653 does not fit int32");
});

describe("iteration", () => {
  test("yields views along the first axis", () => {
    const a = grid();
    const [first, second] = a;
    second.fill(7);
    expect([...first].map(({ shape }) => shape)).toEqual([[], [], []]);
    expect(Array.from(a, (row) => Array.from(row, Number))).toEqual([
      [0, 1, 2],
      [7, 7, 7],
    ]);
    expect([...nd.zeros([0, 3])]).toEqual([]);
  });

  test("fails on a 0-d array, and on one that is disposed of on the way", () => {
    fails(() => [...nd.array(1)], "ShapeError", "0-d");
    fails(() => Array.from(nd.array(1)), "ShapeError", "0-d");
    const a = grid();
    fails(() => Array.from(a, () => a.dispose()), "DisposedError", "disposed");
  });

  test("never leads deep equality to call different arrays equal, or to throw", () => {
    const disposed = grid();
    disposed.dispose();
    const shapes = [[], [1], [3], [2, 3], [0], [0, 2], [2, 0]];
    const arrays = [
      disposed,
      ...shapes.flatMap((shape) => [nd.zeros(shape), nd.ones(shape, { dtype: "int8" })]),
    ];
    for (const a of arrays) {
      expect(a.constructor.prototype).toBe(nd.NDArray.prototype);
      for (const b of arrays.filter((other) => other !== a)) {
        expect(a).not.toEqual(b);
        expect([a]).not.toStrictEqual([b]);
        nodeModule?.("node:assert").notDeepStrictEqual(a, b);
      }
    }
    for (const shape of [[], [2]]) {
      const [a, b] = [nd.zeros(shape), nd.ones(shape)];
      fails(() => expect(a).toEqual(b), "AssertionError", "to deeply equal");
      if (nodeModule) fails(() => nodeModule("node:assert").deepStrictEqual(a, b), "AssertionError", "");
    }
  });
});

test.each([
  [() => grid().index([2]), "IndexError", "index 2 is out of range for axis 0, of length 2"],
  [() => grid().index(null, 0, [3]), "IndexError", "index 3 is out of range for axis 1, of length 3"],
  [() => grid().index(true, "...", [-4]), "IndexError", "index -4 is out of range for axis 1"],
  [() => grid().index([], [3]), "IndexError", "index 3 is out of range"],
  [() => grid().index([0, 1], [0, 1, 2]), "ShapeError", "cannot broadcast [2] with [3]"],
  [
    () => grid().index(":", [true]),
    "IndexError",
    "expected a mask of shape [3] from axis 1 on, received [1]",
  ],
  [() => grid().index([0], [0], [0]), "IndexError", "3 indices for a 2-d array"],
  [() => grid().index("...", [0], "..."), "IndexError", "only once"],
  [() => grid().index(undefined), "ArgumentError", "received undefined"],
  [() => grid().index("first"), "IndexError", 'received "first"'],
  [() => grid().index(["0"]), "DTypeError", 'expected integer indices, received "string"'],
  [() => grid().index(new Complex(0, 0)), "DTypeError", "complex128"],
  [() => grid().index(nd.zeros(Array(32).fill(1))), "LimitError", "32 axes"],
  [() => grid().index(nd.zeros([2 ** 20, 1]), nd.zeros(2 ** 20)), "LimitError", "more than memory can hold"],
  [() => grid().put(nd.full([2, 3], true), 0), "IndexError", "such as [mask], received an instance of"],
  [() => grid().put(new Array(2 ** 32 - 1), 0), "IndexError", "an item for each axis"],
  [() => grid().put([0]), "ArgumentError", "received undefined"],
  [() => grid().put([0], "a"), "DTypeError", "cannot convert string to int32"],
  [() => nd.broadcastTo([1], [3]).put([[0]], 1), "LayoutError", "broadcast view"],
  [() => nd.addAt(nd.broadcastTo([1], [3]), [0], 1), "LayoutError", "broadcast view"],
  [
    () => nd.addAt([1, 2], [0], 1),
    "ArgumentError",
    "the array to add to must be an NDArray, received [1, 2]",
  ],
  [() => nd.addAt(nd.array(["a"]), [0], "b"), "DTypeError", "expected a numeric dtype"],
  [() => nd.addAt(nd.zeros(1), [0], new Complex(0, 1)), "DTypeError", "imaginary"],
  [() => nd.takeAlongAxis(grid(), [0]), "ShapeError", "broadcast with [2, 3] except along axis 1"],
  [() => nd.nonzero(1), "ShapeError", "0-d"],
])("bad input gets a named error: %s", fails);
