// Whatever JavaScript does while the background thread works, the process must live and the sums must be right.
import assert from "node:assert/strict";
import { loadAddon } from "@ndkit/native";
import { addJob, encodeProgram, listed } from "../jobs.mjs";

// So large that the allocator unmaps them when they are freed.
const LENGTH = 2 ** 23 + 2 ** 20;

const addon = loadAddon();
addon.configure(addon.isas()[0], 2);
assert.throws(() => addon.startJobs(), /not open/);
assert.throws(() => addon.openBackground(), /expected a function/);
let onEnd = () => assert.fail("no jobs have stopped");
assert.ok(addon.openBackground(() => onEnd()));
assert.throws(() => addon.openBackground(onEnd), /open already/);

const sumOf = (length, key) => listed(key, encodeProgram(addJob(addon, length)), 3);
const stopped = () => new Promise((resolve) => (onEnd = resolve));
const ones = (length) => new Float32Array(length).fill(1);

const scenarios = {
  async "runs in order, and says when it has stopped"() {
    const [total, step] = [ones(100_000), ones(100_000)];
    for (let i = 0; i < 5; i++) addon.listJob(sumOf(100_000, 1), total, total, total);
    addon.listJob(sumOf(100_000, 1), total, step, total);
    addon.startJobs();
    assert.throws(() => addon.startJobs(), /not been collected/);
    assert.throws(() => addon.listJob(sumOf(100_000, 1), total, step, total), /not been collected/);
    await stopped();
    assert.deepEqual(addon.collectJobs(), { done: 6, checkFailed: false });
    assert.ok(total.every((sum) => sum === 33));
  },

  "holds buffers that are transferred and collected"() {
    const total = new Float32Array(LENGTH);
    for (let i = 0; i < 4; i++) {
      const step = ones(LENGTH);
      addon.listJob(sumOf(LENGTH, 2), total, [step, step.buffer, new DataView(step.buffer)][i % 3], total);
      structuredClone(undefined, { transfer: [step.buffer] });
    }
    addon.startJobs();
    const moved = structuredClone(total, { transfer: [total.buffer] });
    globalThis.gc();
    globalThis.gc();
    assert.equal(addon.collectJobs().done, 4);
    assert.ok(moved.every((sum) => sum === 4));
  },

  "refuses a buffer that could shrink, but not one that can only grow"() {
    const over = (Memory) => new Float32Array(new Memory(400, { maxByteLength: 800 }));
    const [resizable, growable] = [over(ArrayBuffer), over(SharedArrayBuffer)];
    for (const operand of [resizable, resizable.buffer, new DataView(resizable.buffer)]) {
      assert.throws(() => addon.listJob(sumOf(100, 3), ones(100), operand, ones(100)), /resizable/);
    }
    addon.listJob(sumOf(100, 3), ones(100), ones(100), growable);
    addon.startJobs();
    assert.equal(addon.collectJobs().done, 1);
    assert.equal(growable[99], 2);
  },

  "stops at a job that reaches outside its buffer"() {
    const total = ones(100);
    for (const step of [ones(100), ones(99), ones(100)]) addon.listJob(sumOf(100, 3), total, step, total);
    addon.startJobs();
    const { done, error } = addon.collectJobs();
    assert.deepEqual([done, error.message, total[0]], [1, "an operand reaches outside its buffer", 2]);
  },

  "begins no job past the limit"() {
    const [total, step] = [new Float32Array(LENGTH), ones(LENGTH)];
    for (let i = 0; i < 2000; i++) addon.listJob(sumOf(LENGTH, 2), total, step, total);
    addon.startJobs();
    addon.limitJobs(3);
    const { done } = addon.collectJobs();
    assert.ok(done >= 3 && done < 2000);
    assert.equal(total[LENGTH - 1], done);
  },

  "refuses spoilt jobs, or touches only their operands"() {
    const odd = [0, 1, 2, 3, 4, -1, 0.5, 65, 2 ** 31, 2 ** 53 - 1, 2 ** 63, Infinity, Number.NaN];
    const valid = sumOf(100, 4);
    const memory = new Float32Array(300);
    const middle = memory.subarray(100, 200);
    const outcomes = new Set();
    const attempt = (job) => {
      try {
        addon.listJob(job, ones(100), ones(100), middle);
      } catch (error) {
        assert.ok(error instanceof RangeError);
        outcomes.add("refused");
      }
      addon.startJobs();
      const { done, error } = addon.collectJobs();
      if (done > 0 || error) outcomes.add(error ? "failed" : "ran");
    };
    // A new key each time, or the program that was prepared first would run.
    let key = 10;
    for (let at = 0; at < valid.length; at++) {
      attempt(valid.slice(0, at));
      for (const number of odd) attempt(valid.with(1, key++).with(at, number));
    }
    assert.deepEqual([...outcomes].sort(), ["failed", "ran", "refused"]);
    assert.ok(memory.every((item, i) => item === 0 || (i >= 100 && i < 200)));
  },
};

const passed = [];
for (const [name, run] of Object.entries(scenarios)) {
  await run();
  onEnd = () => assert.fail("the jobs had been collected");
  await new Promise((resolve) => setTimeout(resolve, 5));
  passed.push(name);
}
console.log(JSON.stringify(passed));
