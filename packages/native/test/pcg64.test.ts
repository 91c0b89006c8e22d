import { loadAddon } from "@ndkit/native";
import { describe, expect, test } from "vitest";
import { encode } from "./jobs.mjs";
import { lacksAddon } from "./support.ts";

/** Two draws of 64 bits, after the output's first item, in the format of c/pcg64.c. */
const job = { writesDoubles: 0, count: 2, output: [8, 1] };
/** A state of 0 and an increment of 1, which step to 1 and then to the multiplier plus 1. */
const registers = () => BigUint64Array.of(0n, 0n, 1n, 0n, 0n, 0n);

describe.skipIf(lacksAddon)("the addon's PCG64", () => {
  const addon = lacksAddon ? undefined : loadAddon();

  test("runs the job that the other tests spoil", () => {
    const [state, output] = [registers(), new BigUint64Array(4)];
    addon.runPcg64(encode(job), state, output);
    expect([...state.subarray(0, 2)]).toEqual([0x4385df649fccf646n, 0x2360ed051fc65da4n]);
    expect([...output]).toEqual([0n, 1n, 0xe260e53261800aabn, 0n]);
  });

  test.each([
    [{ writesDoubles: 2 }, "out of range"],
    [{ count: 0 }, "out of range"],
    [{ count: 4 }, "outside its buffer"],
    [{ count: 2 ** 53, output: [0, 0] }, "not contiguous"],
    [{ output: [8, -1] }, "not contiguous"],
    [{ output: [2, 1] }, "not aligned"],
    [{ output: [] }, "missing"],
  ])("refuses %j, and writes nothing", (change, message) => {
    const [state, output] = [registers(), new BigUint64Array(4)];
    expect(() => addon.runPcg64(encode({ ...job, ...change }), state, output)).toThrow(message);
    expect([state, output]).toEqual([registers(), new BigUint64Array(4)]);
  });

  test("refuses operands that are missing, too short or of the wrong type", () => {
    expect(() => addon.runPcg64(encode(job), new Int32Array(8), new Float64Array(4))).toThrow("48 bytes");
    expect(() => addon.runPcg64(encode(job), registers())).toThrow("outside its buffer");
    expect(() => addon.runPcg64(encode(job))).toThrow("outside its buffer");
    expect(() => addon.runPcg64(encode(job), [], new Float64Array(4))).toThrow(TypeError);
    expect(() => addon.runPcg64()).toThrow(TypeError);
  });
});
