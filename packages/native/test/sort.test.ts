import { loadAddon } from "@ndkit/native";
import { describe, expect, test } from "vitest";
import { encode } from "./jobs.mjs";
import { lacksAddon, runScenario } from "./support.ts";

/** The indices of the two least items in each of two rows of four float32s, in the format of c/sort.c. */
const job = {
  itemSize: 4,
  kind: 2,
  descending: 0,
  nanFirst: 0,
  givesIndices: 1,
  rows: 2,
  length: 4,
  kept: 2,
  input: [0, 4, 1],
  output: [0, 2, 1],
};
const items = () => Float32Array.of(4, 2, 3, 1, 5, 8, 7, 6);

describe.skipIf(lacksAddon)("the addon's sort", () => {
  const addon = lacksAddon ? undefined : loadAddon();

  test("runs the job that the other tests spoil", () => {
    const output = new Int32Array(4);
    addon.runSort(encode(job), items(), output);
    expect([...output]).toEqual([3, 1, 0, 3]);
  });

  test.each([
    [{ itemSize: 2 }, "out of range"],
    [{ itemSize: 6 }, "neither 4 bytes nor 8"],
    [{ itemSize: 8 }, "outside its buffer"],
    [{ kind: 3 }, "out of range"],
    [{ rows: 3 }, "outside its buffer"],
    [{ rows: 2 ** 53, input: [0, 0, 1], output: [0, 0, 1] }, "not in row-major order"],
    [{ length: 2 ** 31 }, "out of range"],
    [{ kept: 0 }, "out of range"],
    [{ kept: 5 }, "out of range"],
    [{ kept: 3, output: [0, 3, 1] }, "outside its buffer"],
    [{ input: [0, 1, 2] }, "not in row-major order"],
    [{ rows: 1, output: [2, 2, 1] }, "not aligned"],
    [{ output: [] }, "missing"],
  ])("refuses %j, and writes nothing", (change, message) => {
    const output = new Int32Array(4).fill(-1);
    expect(() => addon.runSort(encode({ ...job, ...change }), items(), output)).toThrow(message);
    expect([...output]).toEqual([-1, -1, -1, -1]);
  });

  test("refuses operands that are missing or of the wrong type", () => {
    expect(() => addon.runSort(encode(job), items())).toThrow("outside its buffer");
    expect(() => addon.runSort(encode(job), items(), [0, 0, 0, 0])).toThrow(TypeError);
    expect(() => addon.runSort()).toThrow(TypeError);
  });

  test("gives distinct indices in range while another thread rewrites the items", async () => {
    expect(await runScenario("changing-items")).toEqual({ sorts: 24, badIndices: 0 });
  });
});
