import * as nd from "@ndkit/ndarray";
import { expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const grid = () => nd.zeros([2, 1, 4]);

/** Whether writing to what `arrange` gives changes its argument. */
function shares(arrange) {
  const base = grid();
  [arrange(base)].flat()[0].fill(1);
  return base.max().item() === 1;
}

test.each([
  (x) => nd.expandDims(nd.flip(x), [0, 2]),
  (x) => nd.squeeze(x.T),
  (x) => nd.moveaxis(x, 0, -1),
  (x) => nd.swapaxes(x, 0, 2),
  (x) => nd.unstack(x, { axis: 2 }),
  (x) => nd.split(x, 2),
  (x) => nd.broadcastArrays(x, 0),
])("%s is a view", (arrange) => expect(shares(arrange)).toBe(true));

test.each([
  (x) => nd.flatten(x),
  (x) => nd.concat([x]),
  (x) => nd.stack([x]),
  (x) => nd.repeat(x, 1),
  (x) => nd.tile(x, 1),
  (x) => nd.roll(x, 0),
  (x) => nd.pad(x, 0),
  (x) => nd.tril(x, { k: 9 }),
  (x) => nd.meshgrid(x),
])("%s is a copy", (arrange) => expect(shares(arrange)).toBe(false));

test("disposing a piece leaves the array and the other pieces alone", () => {
  const base = nd.arange(4);
  const [first, second] = nd.split(base, 2);
  first.dispose();
  expect([base.get(0), second.get(0)]).toEqual([0, 2]);
});

test("lists of 100,000 arrays are cut and joined", () => {
  const whole = nd.arange(200_000).reshape([-1, 2]);
  const rows = nd.unstack(whole);
  expect(nd.stack(rows).notEqual(whole).sum().item()).toBe(0n);
  expect(nd.concat(nd.split(whole, rows.length)).notEqual(whole).sum().item()).toBe(0n);
});

onBothBackends(() => {
  test("plain lists are weak beside arrays", () => {
    const bytes = nd.array([1], { dtype: "uint8" });
    expect([nd.concat([bytes, [2n]]).dtype, nd.stack([bytes, [2]]).dtype]).toEqual(["uint8", "float64"]);
    fails(() => nd.concat([bytes, [256n]]), "PrecisionError", "256n does not fit uint8");
  });

  test("text is padded with text", () => {
    expect(nd.pad(["a"], 1, { constantValues: ["<", ">"] }).toArray()).toEqual(["<", "a", ">"]);
    const bytes = nd.array([Uint8Array.of(1)], { dtype: "bytes" });
    expect(nd.pad(bytes, [0, 1], { constantValues: Uint8Array.of(2, 3) }).get(1)).toEqual(
      Uint8Array.of(2, 3),
    );
  });
});

const sparse = new Array(2 ** 32 - 1);

test.each([
  [() => nd.concat([]), "ArgumentError", "at least one array, received []"],
  [() => nd.concat(grid(), grid()), "ArgumentError", "expected an options object"],
  [() => nd.concat(sparse), "LimitError", "2097152 arrays"],
  [() => nd.concat(new Array(2)), "ArgumentError", "received undefined"],
  [
    () => nd.concat([grid(), nd.zeros([2, 2, 4])]),
    "ShapeError",
    "except along axis 0; array 1 has [2, 2, 4]",
  ],
  [() => nd.concat([1, 2]), "AxisError", "a 0-d array has no axis 0"],
  [() => nd.concat([["a"], [1]]), "DTypeError", "no common dtype"],
  [() => nd.concat(Array(2).fill(nd.broadcastTo(true, 2 ** 30))), "LimitError", "2147483647"],
  [() => nd.stack([[1], [1, 2]]), "ShapeError", "every shape to be [1]; array 1 has [2]"],
  [() => nd.unstack(nd.broadcastTo(0, 2 ** 30)), "LimitError", "2097152 arrays"],
  [() => nd.split([], 2 ** 40), "LimitError", "2097152 arrays"],
  [() => nd.split([1, 2, 3], 2), "ShapeError", "the 3 items of axis 0 into 2 equal parts"],
  [() => nd.split([1, 2], [0.5]), "ArgumentError", "received 0.5"],
  [() => nd.expandDims(grid(), sparse), "LimitError", "32 axes"],
  [() => nd.expandDims(grid(), [0, 0]), "AxisError", "twice"],
  [() => nd.squeeze(grid(), 0), "ShapeError", "length 1 along axis 0, received [2, 1, 4]"],
  [() => nd.squeeze(grid(), { axes: 1 }), "ArgumentError", 'unknown option "axes"'],
  [() => nd.flip(grid(), 0), "ArgumentError", "expected an options object"],
  [() => nd.moveaxis(grid(), 0), "AxisError", "no axis undefined"],
  [() => nd.moveaxis(grid(), [0, 1], [2]), "AxisError", "a destination for each of [0, 1]"],
  [() => nd.repeat([1, 2], [1, -1]), "ArgumentError", "at least 0, received -1"],
  [() => nd.repeat([1, 2], 2 ** 30), "LimitError", "2147483647"],
  [() => nd.repeat([1, 2], [2 ** 31, 1]), "LimitError", "2147483647"],
  [() => nd.tile([1], [1.5]), "ShapeError", "received [1.5]"],
  [() => nd.roll([1], 0.5), "ArgumentError", "shift must be an integer"],
  [() => nd.roll([1], 1, { axis: sparse }), "AxisError", "no axis undefined"],
  [() => nd.pad([1], -1), "ArgumentError", "at least 0, received -1"],
  [() => nd.pad([1], [1, 2, 3]), "ShapeError", "cannot broadcast [3] to [1, 2]"],
  [() => nd.pad([1], { mode: "edge" }), "AxisError", 'no axis "mode"'],
  [() => nd.pad([1], 2 ** 30), "LimitError", "2147483647"],
  [() => nd.pad([1], 1, { mode: "mean" }), "ArgumentError", 'received "mean"'],
  [() => nd.pad([1], 1, { mode: "edge", constantValues: 1 }), "ArgumentError", 'needs the mode "constant"'],
  [() => nd.pad([], 1, { mode: "wrap" }), "ShapeError", "axis 0 has none"],
  [() => nd.pad([1n], 1, { constantValues: 0.5 }), "PrecisionError", "0.5 does not fit int64"],
  [() => nd.broadcastArrays([[1], [2]], [1, 2])[0].fill(0), "LayoutError", "broadcast view"],
  [() => nd.broadcastShapes([2], [3]), "ShapeError", "cannot broadcast [2] with [3]"],
])("bad input gets a named error: %s", fails);
