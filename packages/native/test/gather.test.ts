import { loadAddon } from "@ndkit/native";
import { describe, expect, test } from "vitest";
import { encode } from "./jobs.mjs";
import { lacksAddon } from "./support.ts";

/** Two of three rows of two int16s, in the format of c/gather.c. */
const job = {
  action: 0,
  itemSize: 2,
  ndim: 2,
  shape: [2, 2],
  place: 0,
  lowest: 0,
  span: 3,
  wraps: 0,
  whole: [0, 2, 1],
  part: [0, 2, 1],
  picks: [0, 1],
};

describe.skipIf(lacksAddon)("the addon's gather", () => {
  function run(change, picks = [2, 0]) {
    const [whole, part] = [Int16Array.of(1, 2, 3, 4, 5, 6), new Int16Array(4)];
    loadAddon().runGather(encode({ ...job, ...change }), whole, part, Int32Array.from(picks));
    return [[...whole], [...part]];
  }

  test("runs the job that the other tests spoil, either way", () => {
    expect(run({})[1]).toEqual([5, 6, 1, 2]);
    expect(run({ action: 1 })[0]).toEqual([0, 0, 3, 4, 0, 0]);
  });

  test("counts a user's negative picks from the end, and writes nothing if one is out of range", () => {
    expect(run({ wraps: 1 }, [-1, -3])[1]).toEqual([5, 6, 1, 2]);
    for (const stray of [3, -4])
      expect(run({ wraps: 1, action: 1 }, [0, stray])[0]).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test.each([
    [{}, [0, 3], "a pick is out of range"],
    [{ action: 1 }, [-1, 0], "a pick is out of range"],
    [{ lowest: 1 }, [0, 1], "a pick is out of range"],
    [{}, [0], "outside its buffer"],
    [{ span: 4 }, undefined, "outside its buffer"],
    [{ part: [2, 2, 1] }, undefined, "outside its buffer"],
    [{ itemSize: 3 }, undefined, "not a power of two"],
    [{ action: 2 }, undefined, "not dense floats"],
    [{ lowest: 2 ** 31 - 2, wraps: 1 }, undefined, "past the greatest int32"],
    [{ place: 2 }, undefined, "out of range"],
    [{ picks: [0, 0] }, [0], "not in row-major order"],
    [{ picks: [] }, undefined, "missing"],
  ])("refuses %j with the picks %j", (change, picks, message) => {
    expect(() => run(change, picks)).toThrow(message);
  });
});
