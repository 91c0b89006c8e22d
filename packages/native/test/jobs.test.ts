import { limits } from "@ndkit/kernels";
import { loadAddon } from "@ndkit/native";
import { describe, expect, test } from "vitest";
import { addJob, encode, mapJob, matmulJob, programJob, tableJob } from "./jobs.mjs";
import { lacksAddon, runScenario } from "./support.ts";

const ones = (length) => new Float32Array(length).fill(1);

describe.skipIf(lacksAddon)("the addon", () => {
  const addon = lacksAddon ? undefined : loadAddon();

  test("runs the jobs that the other tests spoil, on every instruction set", () => {
    for (const isa of addon.isas()) {
      addon.configure(isa, 1);
      const [sums, products] = [ones(8), ones(63)];
      addon.runProgram(programJob(addon, addJob(addon, 8)), ones(8), ones(8), sums);
      addon.runMatmul(encode(matmulJob(addon)), ones(35), ones(45), products);
      expect([...sums, ...products]).toEqual([...new Array(8).fill(2), ...new Array(63).fill(5)]);
    }
  });

  test.each([
    [{ shape: [9] }, "outside its buffer"],
    [{ a: [4, 1] }, "outside its buffer"],
    [{ c: [24, -1] }, "outside its buffer"],
    [{ c: [2 ** 32, 1] }, "outside its buffer"],
    [{ c: [0, 2 ** 32 + 1] }, "outside its buffer"],
    [{ shape: [4], c: [2, 1] }, "not aligned"],
    [{ shape: [7.5] }, "fractional"],
    [{ shape: [0] }, "out of range"],
    [{ a: [-4, 1] }, "out of range"],
    [{ a: [0, Number.NaN] }, "out of range"],
    [{ steps: [] }, "missing"],
    [{ tile: [2 ** 20] }, "tile is too large"],
    [{ itemSizes: [3, 4, 4] }, "not a power of two"],
    [{ itemSizes: [4, 4, 2] }, "does not suit its kernel"],
    [{ stepCount: 0 }, "out of range"],
    [{ itemSizes: [2, 4, 4], steps: [[-1, 0, 2]] }, "a copy needs two like slots"],
    [{ reducedSlots: [2] }, "out of range"],
    [{ reducedAxes: [0, 2] }, "out of range"],
    [{ reducedAxes: [0, 1], reducedSlots: [2], steps: [[-1, 0, 2]] }, "a copy cannot reduce"],
    [{ reducedAxes: [0, 1], reducedSlots: [1] }, "a whole slot and a reduced one"],
    [{ reducedAxes: [0, 1], reducedSlots: [2] }, "a whole slot and a reduced one"],
  ])("refuses a program with %j, and writes nothing", (change, message) => {
    const output = ones(8);
    const run = () =>
      addon.runProgram(programJob(addon, { ...addJob(addon, 8), ...change }), ones(8), ones(8), output);
    expect(run).toThrow(RangeError);
    expect(run).toThrow(message);
    expect(output).toEqual(ones(8));
  });

  test.each([
    ["add_float32", [0, 3, 2], "reads a slot that nothing has written"],
    ["add_float32", [0, 1, 3], "no step writes an output"],
    ["add_float32", [0, 1, 0], "writes to an input"],
    ["add_float32", [0, 1, 4], "out of range"],
    ["sum_float32", [0, 2], "does not suit its step"],
    ["matmul_float32", [0, 1, 2], "does not suit its step"],
  ])("refuses the step %s on the slots %j", (kernel, slots, message) => {
    const steps = [[addon.findKernel(kernel), ...slots]];
    const parts = { ...addJob(addon, 8), slots: 4, itemSizes: [4, 4, 4, 4], steps };
    expect(() => programJob(addon, parts)).toThrow(message);
  });

  test("aligns doubles to eight bytes, and complex64 items only to four", () => {
    const run = (kernel) => {
      const steps = [[addon.findKernel(kernel), 0, 1, 2]];
      const job = programJob(addon, { ...addJob(addon, 2), itemSizes: [8, 8, 8], a: [4, 1], steps });
      addon.runProgram(job, ones(8), ones(8), ones(8));
    };
    expect(() => run("add_float64")).toThrow("not aligned");
    expect(() => run("add_complex64")).not.toThrow();
  });

  test("runs nothing for a program whose place a newer one has taken", () => {
    const job = programJob(addon, addJob(addon, 8));
    const newer = addJob(addon, 4);
    for (let i = 0; i < 4096; i++) programJob(addon, newer);
    const output = ones(8);
    expect(addon.runProgram(job, ones(8), ones(8), output)).toBe(limits.UNPREPARED);
    expect(output).toEqual(ones(8));
  });

  describe("with a table", () => {
    const run = (change, output = ones(8)) =>
      addon.runProgram(programJob(addon, { ...tableJob(addon, 8), ...change }), ones(8), ones(5), output);

    test("takes one that is shorter than the other operands", () => {
      const output = ones(8);
      run({}, output);
      expect(output).toEqual(ones(8).fill(-1));
    });

    test.each([
      [{ b: [0, 6] }, "outside its buffer"],
      [{ b: [4, 5] }, "outside its buffer"],
      [{ b: [2, 4] }, "not aligned"],
      [{ b: [0, 0] }, "out of range"],
      [{ b: [0, -1] }, "out of range"],
      [{ b: [0, 2 ** 31] }, "out of range"],
      [{ b: [0, 4.5] }, "fractional"],
      [{ tables: 2 }, "out of range"],
      [{ steps: [[-1, 1, 2]] }, "changed places"],
    ])("refuses %j, and writes nothing", (change, message) => {
      const output = ones(8);
      expect(() => run(change, output)).toThrow(message);
      expect(output).toEqual(ones(8));
    });

    // Each would take a whole tile from the table's 5 items, or write one there.
    test.each([
      ["add_float32", [0, 1, 2]],
      ["negative_float32", [1, 2]],
      ["negative_float32", [0, 1]],
    ])("refuses to give it to %s as a tile, in the slots %j", (kernel, slots) => {
      expect(() => run({ steps: [[addon.findKernel(kernel), ...slots]] })).toThrow("changed places");
    });
  });

  test.each([1, 17, 65, 200_003])(
    "reports a check that fails at any of %i items, in that job only",
    (length) => {
      const job = programJob(addon, mapJob(addon, "add_int32_checked", [4, 4, 4], length));
      const [items, output] = [new Int32Array(length), new Int32Array(length)];
      for (const isa of addon.isas()) {
        addon.configure(isa, 3);
        for (const place of [0, length >> 1, length - 1]) {
          expect(addon.runProgram(job, items.with(place, 2 ** 30), items.with(place, 2 ** 30), output)).toBe(
            limits.CHECK_FAILED,
          );
          expect(addon.runProgram(job, items.with(place, 2 ** 30), items, output)).toBeUndefined();
        }
      }
    },
  );

  test("runs a check that has no output", () => {
    const parts = { ...mapJob(addon, "isNotFinite_float32", [4, 1], 200), operands: 1, c: [] };
    const job = programJob(addon, parts);
    expect(addon.runProgram(job, ones(200))).toBeUndefined();
    expect(addon.runProgram(job, ones(200).with(199, Infinity))).toBe(limits.CHECK_FAILED);
  });

  test("counts a kernel's index across tiles and threads", () => {
    const length = 200_003;
    const job = programJob(addon, {
      ...mapJob(addon, "iota_int32", [4, 4, 4], length),
      a: [0, 0],
      b: [0, 0],
    });
    const output = new Int32Array(length);
    addon.configure(addon.isas()[0], 3);
    addon.runProgram(job, Int32Array.of(5), Int32Array.of(2), output);
    expect(output.findIndex((item, i) => item !== 5 + 2 * i)).toBe(-1);
  });

  describe("with a scan", () => {
    const scanJob = (steps, change) => {
      const lines = [0, 8, 1, 1];
      const program = {
        stepCount: steps.length,
        steps: steps.map(([name, ...slots]) => [addon.findKernel(name), ...slots]),
      };
      const parts = {
        ndim: 3,
        shape: [1, 8, 1],
        tile: [1, 3, 1],
        reducedAxes: [1, 2],
        reducedSlots: [2],
        inputs: 1,
        tables: 0,
        operands: 2,
        itemSizes: [4, 4, 4],
      };
      return programJob(addon, {
        ...addJob(addon, 8),
        ...parts,
        a: lines,
        b: lines,
        c: [],
        ...program,
        ...change,
      });
    };
    const scan = ["running_prod_float32", 0, 1, 2];

    test("carries its totals from tile to tile", () => {
      const output = ones(8);
      addon.runProgram(scanJob([scan]), ones(8).fill(2), output);
      expect([...output]).toEqual([2, 4, 8, 16, 32, 64, 128, 256]);
    });

    // Each of these would let what an earlier job left in scratch memory reach an output.
    test.each([
      [[scan], { first: 1 }, "does not suit its step"],
      [
        [scan],
        { ndim: 1, shape: [8], tile: [3], reducedAxes: [0, 1], a: [0, 1], b: [0, 1] },
        "does not suit its step",
      ],
      [[["running_prod_float32", 0, 2, 1]], {}, "a whole slot and a reduced one"],
      [[scan, ["negative_float32", 2, 1]], {}, "a whole slot and a reduced one"],
      [[scan, ["negative_float32", 2, 2]], {}, "a slot that another has written"],
    ])("refuses the steps %j with %j", (steps, change, message) => {
      expect(() => addon.runProgram(scanJob(steps, change), ones(8), ones(8))).toThrow(message);
    });
  });

  test.each([
    [{ lengths: [8, 5, 9] }, "outside its buffer"],
    [{ lengths: [7, 6, 9] }, "outside its buffer"],
    [{ c: [0, 1, 7] }, "not contiguous"],
    [{ slab: 2 ** 20 }, "out of range"],
    [{ kernel: 0 }, "not a product"],
  ])("refuses a product with %j", (change, message) => {
    const job = encode({ ...matmulJob(addon), ...change });
    expect(() => addon.runMatmul(job, ones(35), ones(45), ones(63))).toThrow(message);
  });

  test("refuses operands that are missing, transferred or shrunk", () => {
    const transferred = ones(8);
    structuredClone(transferred, { transfer: [transferred.buffer] });
    const shrunk = new Float32Array(new ArrayBuffer(32, { maxByteLength: 32 }), 0, 8);
    shrunk.buffer.resize(28);
    for (const last of [[], [transferred], [shrunk]]) {
      expect(() => addon.runProgram(programJob(addon, addJob(addon, 8)), ones(8), ones(8), ...last)).toThrow(
        "outside its buffer",
      );
    }
  });

  test("refuses arguments of the wrong type", () => {
    const job = programJob(addon, addJob(addon, 8));
    const calls = [
      () => addon.runProgram(),
      () => addon.runProgram([...job], ones(8), ones(8), ones(8)),
      () => addon.runProgram(job, ones(8), ones(8), [0, 0, 0, 0, 0, 0, 0, 0]),
      () => addon.runProgram(job, ...new Array(limits.MAX_OPERANDS + 1).fill(ones(8))),
      () => addon.runMatmul(job, null),
      () => addon.configure("mmx", 1),
      () => addon.configure(addon.isas()[0], 0),
      () => addon.configure(addon.isas()[0], 257),
      () => addon.findKernel("x".repeat(1000)),
      () => addon.findKernel(1),
      () => addon.prepareBlock(ones(8)),
      () => addon.releasePages(ones(8)),
      () => addon.watch(-1, {}),
      () => addon.watch(0, 5),
      () => addon.watched(0),
      () => addon.watched(2 ** 20),
    ];
    for (const call of calls) expect(call, String(call)).toThrow(TypeError);
  });

  test("shares the calls of a procedure among threads, and reports one that strays on any of them", () => {
    addon.configure(addon.isas()[0], 4);
    const count = 5000;
    const items = Float64Array.from({ length: count }, (_, i) => -i);
    const norms = new Float64Array(count);
    const jobFor = (length) =>
      Float64Array.of(
        addon.findProcedure("frobeniusNorm"),
        0,
        0,
        length,
        0,
        1,
        1,
        1,
        1,
        0,
        4,
        1,
        0,
        count,
        1,
        0,
      );
    addon.runProcedure(jobFor(count), items, norms);
    expect(norms).toEqual(items.map(Math.abs));
    for (let i = 0; i < 50; i++)
      expect(() => addon.runProcedure(jobFor(count / 2), items, norms)).toThrow(
        "the procedure reaches outside its memory",
      );
  });

  test("keeps within its operands whatever is done to a job", async () => {
    const { ran, failed, compiled, refused } = await runScenario("mutated-jobs");
    expect(ran).toBeGreaterThan(1000);
    expect(failed).toBeGreaterThan(50);
    if (addon.isas().includes("avx2")) expect(compiled).toBeGreaterThan(200);
    expect(refused).toBeGreaterThan(1000);
  });

  test("sees a collection within synchronous code, in slots that no other instance shares", async () => {
    expect(await runScenario("watching", { flags: ["--expose-gc"] })).toEqual({ kept: false, dropped: true });
  });
});
