// Large masks and sorts of narrow items are taken a piece at a time. Each result is held to a plain loop.
import * as nd from "@ndkit/ndarray";
import { expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

/** The most items that a piece of a mask has. Narrow items are widened for sorting half as many at a time. */
const PIECE = 2 ** 21;

const scrambled = (i) => Math.imul(i ^ (i >>> 7), 0x9e3779b1) >>> 11;
const filled = (Typed, length, itemAt) => new Typed(length).map((_, i) => itemAt(i));
const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const expectItems = (x, items) => expect(bytesOf(x.toTypedArray()).equals(bytesOf(items))).toBe(true);

onBothBackends(() => {
  test.each([
    [[PIECE], "dense"],
    [[PIECE + 1], "dense"],
    [[2 * PIECE + 3], "reversed"],
    [[1, 3, PIECE / 2 + 1], "dense"],
    [[1025, 2049], "transposed"],
  ])("a mask of shape %j reads and writes a %s array in row-major order", (shape, layout) => {
    const size = shape.reduce((a, b) => a * b);
    const items = filled(Int32Array, size, (i) => i);
    // The first piece of the longest has nothing true.
    const truths = filled(
      Uint8Array,
      size,
      (i) => i >= size - PIECE - 1 && (i === size - 1 || scrambled(i) % 3 === 0),
    );
    const laidOut = (typed, dtype) => {
      const dense = nd.array(typed, { dtype }).reshape(shape);
      const turn = { dense: (x) => x, reversed: (x) => x.slice("::-1"), transposed: (x) => x.T }[layout];
      return turn(turn(dense).copy());
    };
    const [x, mask] = [laidOut(items, "int32"), laidOut(truths, "bool")];
    const picked = x.index(mask);
    expectItems(
      picked,
      items.filter((i) => truths[i]),
    );
    x.put([mask], picked.negative());
    expectItems(
      x,
      items.map((i) => (truths[i] ? -i : i)),
    );
    x.put([mask], 7);
    const sevens = items.map((i) => (truths[i] ? 7 : i));
    expectItems(x, sevens);
    fails(() => x.put([mask], picked.slice("1:")), "ShapeError", "put");
    expectItems(x, sevens);
  });

  test("a large mask on one axis leaves the others where they are", () => {
    const length = PIECE + 5;
    const items = filled(Uint8Array, 2 * length, scrambled);
    const mask = nd.array(
      filled(Uint8Array, length, (i) => i % 3 === 1),
      { dtype: "bool" },
    );
    expectItems(
      nd.array(items).reshape([2, -1]).index(":", mask),
      items.filter((_, i) => (i % length) % 3 === 1),
    );
    const x = nd.array(items).reshape([-1, 2]);
    x.put([mask], [8, 9]);
    expectItems(
      x,
      items.map((item, i) => ((i >> 1) % 3 === 1 ? 8 + (i & 1) : item)),
    );
  });

  test("a later piece does not see what an earlier one wrote to the mask or the values", () => {
    const truths = filled(Uint8Array, PIECE + 2, (i) => scrambled(i) & 1);
    const flags = nd.array(truths, { dtype: "bool" });
    flags.put([flags.slice("::-1")], true);
    expectItems(
      flags,
      truths.map((truth, i) => truth | truths.at(-1 - i)),
    );
    const items = filled(Int32Array, truths.length, (i) => i);
    const x = nd.array(items);
    x.put([nd.ones(x.shape, { dtype: "bool" })], x.slice("::-1"));
    expectItems(x, items.toReversed());
  });

  test.each([
    // Rows that are counted, rows that are widened in groups with a shorter last one, and a row longer than a group.
    [Uint8Array, 4100, 256],
    [Int8Array, 4200, 255],
    [Int16Array, 350, 3001],
    [Int16Array, 2, PIECE / 2 + 1],
  ])("%o rows, %i of %i items, are sorted stably", (Typed, rows, length) => {
    const items = filled(Typed, rows * length, scrambled);
    const x = nd.array(items).reshape([rows, length]);
    const [ascending, descending] = [items.slice(), items.slice()];
    for (let at = 0; at < items.length; at += length) {
      ascending.subarray(at, at + length).sort();
      descending
        .subarray(at, at + length)
        .sort()
        .reverse();
    }
    expectItems(nd.sort(x), ascending);
    expectItems(nd.sort(x, { descending: true }), descending);
    expectItems(
      nd.topk(x, 3).values,
      descending.filter((_, i) => i % length < 3),
    );
    const order = nd.argsort(x).toTypedArray();
    const isWrong = (index, i) =>
      items[i - (i % length) + index] !== ascending[i] ||
      (i % length > 0 && ascending[i] === ascending[i - 1] && index <= order[i - 1]);
    expect(order.findIndex(isWrong)).toBe(-1);
  });

  test("float16 rows are widened in groups too", () => {
    const whole = nd
      .array(filled(Int16Array, 350 * 3001, (i) => (scrambled(i) % 2048) - 1024))
      .reshape([350, -1]);
    expectItems(
      nd.sort(whole.astype("float16")).astype("int16"),
      nd.sort(whole.astype("int32")).astype("int16").data,
    );
  });
});
