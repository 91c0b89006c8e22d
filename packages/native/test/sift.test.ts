import { loadAddon } from "@ndkit/native";
import { describe, expect, test } from "vitest";
import { encode } from "./jobs.mjs";
import { lacksAddon } from "./support.ts";

describe.skipIf(lacksAddon)("the addon's nonzero", () => {
  /** In the format of c/sift.c. */
  const job = { size: 5, room: 3, mask: 0, positions: 0 };
  const mask = Uint8Array.of(1, 0, 128, 0, 7);

  test("counts, and then lists", () => {
    const [addon, positions] = [loadAddon(), new Int32Array(3)];
    expect(addon.runNonzero(encode({ ...job, room: 0 }), mask)).toBe(3);
    addon.runNonzero(encode(job), mask, positions);
    expect([...positions]).toEqual([0, 2, 4]);
  });

  test.each([1, 3])(
    "fills just its room on %i threads, even if the mask has changed since the count",
    (threads) => {
      const addon = loadAddon();
      addon.configure(addon.isas()[0], threads);
      for (const size of [200, 200_000]) {
        const alternate = Uint8Array.from({ length: size }, (_, i) => i % 2);
        for (const room of [1, 70, size / 2 - 1, size / 2 + 9]) {
          const positions = new Int32Array(room + 64).fill(-1);
          addon.runNonzero(encode({ ...job, size, room }), alternate, positions);
          const expected = (i) => (i >= room ? -1 : i < size / 2 ? 2 * i + 1 : 0);
          expect(positions.findIndex((position, i) => position !== expected(i))).toBe(-1);
        }
      }
    },
  );

  test.each([
    [{ size: 6 }, "outside its buffer"],
    [{ size: 0 }, "out of range"],
    [{ size: 2 ** 31 + 1 }, "out of range"],
    [{ room: 4 }, "outside its buffer"],
    [{ room: 6 }, "out of range"],
    [{ mask: 1 }, "outside its buffer"],
    [{ room: 2, positions: 2 }, "not aligned"],
    [{ positions: [] }, "missing"],
  ])("refuses %j", (change, message) => {
    expect(() => loadAddon().runNonzero(encode({ ...job, ...change }), mask, new Int32Array(3))).toThrow(
      message,
    );
  });
});

describe.skipIf(lacksAddon)("the addon's compress", () => {
  const job = { size: 5, room: 3, slabBytes: 2, mask: 0, result: 0, slabs: 0 };

  test.each([1, 2, 3, 4, 8, 16, 100])("fills just its room with slabs of %i bytes", (slabBytes) => {
    const addon = loadAddon();
    addon.configure(addon.isas()[0], 3);
    for (const size of [63, 200, 20_001]) {
      // Whole blocks that are kept, and others that are sifted.
      const mask = Uint8Array.from({ length: size }, (_, i) => (i % 256 < 128 ? 128 : i % 3));
      const slabs = Uint8Array.from({ length: size * slabBytes }, (_, i) => 1 + (i % 251));
      const kept = slabs.filter((_, i) => mask[Math.floor(i / slabBytes)] !== 0);
      const count = kept.length / slabBytes;
      for (const room of [1, 60, count - 1, count, size]) {
        const result = new Uint8Array(room * slabBytes + 64).fill(255);
        addon.runCompress(encode({ ...job, size, room, slabBytes }), mask, result, slabs);
        const expected = (i) => (i >= room * slabBytes ? 255 : (kept[i] ?? 0));
        expect(result.findIndex((byte, i) => byte !== expected(i))).toBe(-1);
      }
    }
  });

  test.each([
    [{ size: 6 }, "outside its buffer"],
    [{ room: 0 }, "out of range"],
    [{ room: 4 }, "outside its buffer"],
    [{ slabBytes: 3 }, "outside its buffer"],
    [{ slabBytes: 2 ** 52 }, "out of range"],
    [{ slabs: 1 }, "outside its buffer"],
  ])("refuses %j", (change, message) => {
    const buffers = [5, 6, 10].map((bytes) => new Uint8Array(bytes));
    expect(() => loadAddon().runCompress(encode({ ...job, ...change }), ...buffers)).toThrow(message);
  });
});

describe.skipIf(lacksAddon)("the addon's split", () => {
  const job = { length: 6, givesIndices: 1, pivots: 0, items: 0, result: 0, middle: 0, indices: 0 };

  function run(change, bounds = [3, 5]) {
    const [pivots, middle] = [Float64Array.from(bounds), new Float64Array(6)];
    const [result, indices] = [new Int32Array(6), new Int32Array(6)];
    const items = Float64Array.of(9, 5, 1, Number.NaN, 3, 2);
    loadAddon().runSplit(encode({ ...job, ...change }), pivots, items, result, middle, indices);
    return { pivots, result, middle, indices };
  }

  test("runs the job that the other tests spoil", () => {
    const { pivots, result, middle, indices } = run({});
    expect([...pivots]).toEqual([2, 2]);
    expect([result[0], result[1], result[4], result[5]]).toEqual([2, 5, 3, 0]);
    expect([middle[0], middle[1], indices[0], indices[1]]).toEqual([5, 3, 1, 4]);
  });

  test.each([
    [{ length: 7 }, undefined, "outside its buffer"],
    [{ givesIndices: 0 }, undefined, "outside its buffer"],
    ...["pivots", "items", "result", "middle", "indices"].map((name) => [
      { [name]: 8 },
      undefined,
      "outside its buffer",
    ]),
    [{ length: 5, middle: 4 }, undefined, "not aligned"],
    [{}, [5, 3], "not in order"],
    [{}, [Number.NaN, 3], "not in order"],
  ])("refuses %j with the pivots %j", (change, bounds, message) => {
    expect(() => run(change, bounds)).toThrow(message);
  });
});
