// Chromium has its own shader compiler, limits and collector. The expected values are worked out here, with no ndkit.
import * as nd from "ndkit";
import { describe, expect, test } from "vitest";
import { cdp } from "vitest/browser";
import { peakOf, trainCountingBuffers } from "./flat-memory.ts";

const gpu = await nd.webgpu();
const floats = (items) => nd.array(items, { dtype: "float32" }).to(gpu);
const ints = (items) => nd.array(items, { dtype: "int32" }).to(gpu);
const listOf = (length, f) => Array.from({ length }, (_, i) => f(i));
const total = (items) => items.reduce((a, b) => a + b);

async function expectItems(result, expected, rtol = 0) {
  expect(result.device).toBe(gpu);
  const found = (await result.toHost()).astype("float64");
  nd.testing.assertClose(found, nd.array(expected), { rtol, atol: rtol && 1e-37, equalNan: true });
}

describe("maps", () => {
  const items = [NaN, -Infinity, -80, -2.5, -1, -1e-5, 0, 1e-5, 0.75, 1.0001, 3, 80, 100, Infinity].map(
    Math.fround,
  );

  test.each([
    ["exp", nd.exp, Math.exp],
    ["log", nd.log, Math.log],
    ["tanh", nd.tanh, Math.tanh],
    ["sin", nd.sin, Math.sin],
    ["sqrt", nd.sqrt, Math.sqrt],
    ["floor", nd.floor, Math.floor],
    ["sigmoid", nd.sigmoid, (x) => 1 / (1 + Math.exp(-x))],
    ["relu", nd.relu, (x) => Math.max(x, 0)],
    ["isnan", nd.isnan, (x) => +Number.isNaN(x)],
  ])("%s, where drivers are often wrong", (_, own, f) =>
    expectItems(own(floats(items)), items.map(f).map(Math.fround), 1e-6),
  );

  test("pow", () =>
    expectItems(floats([-2, 0, 2, -8]).pow(floats([3, 0, -2, 0.5])), [-8, 1, 0.25, NaN], 1e-6));

  test("integers divide as in NumPy", async () => {
    const [a, b] = [ints([-7, 7, 7]), ints([2, -2, 3])];
    await expectItems(nd.floorDivide(a, b), [-4, -4, 2]);
    await expectItems(nd.remainder(a, b), [1, -1, 1]);
  });

  test.each([
    ["float16", [2048, 1.5]],
    ["bfloat16", [2048, 1.5]],
    ["int16", [2049, 1]],
  ])("a cast to %s", (dtype, expected) => expectItems(floats([2049, 1.5]).astype(dtype), expected));

  test("a chain has more inputs than a shader may bind", () => {
    const arrays = listOf(30, (i) => floats([i, 1, -i]));
    return expectItems(
      arrays.reduce((a, b) => a.add(b)),
      [435, 30, -435],
    );
  });
});

describe("a matrix", () => {
  const [rows, columns] = [37, 300];
  const items = listOf(rows, (i) => listOf(columns, (j) => ((i * 31 + j * 17) % 11) - 5));
  const transposed = listOf(columns, (j) => items.map((row) => row[j]));
  const products = items.map((a) => items.map((b) => total(a.map((x, k) => x * b[k]))));
  const softmax = (row) => row.map((x) => Math.exp(x) / total(row.map(Math.exp)));

  test.each([
    ["sum", (x) => x.sum({ axis: 0 }), transposed.map(total)],
    ["a count", (x) => x.greater(0).sum(), items.flat().filter((x) => x > 0).length],
    ["argmax", (x) => x.argmax({ axis: 1 }), items.map((row) => row.indexOf(5))],
    [
      "cumulativeSum",
      (x) => nd.cumulativeSum(x.at(1)),
      items[1].map((_, j) => total(items[1].slice(0, j + 1))),
    ],
    ["sort", (x) => nd.sort(x), items.map((row) => row.toSorted((a, b) => a - b))],
    ["take", (x) => nd.take(x.T, ints([299, 0]), { axis: 0 }), [transposed[299], transposed[0]]],
    ["matmul", (x) => x.matmul(x.T), products],
    ["a product with a vector", (x) => x.matmul(x.at(2)), products[2]],
    ["softmax", (x) => nd.softmax(x), items.map(softmax), 1e-5],
    ["a gradient", nd.grad((x) => x.square().sum()), items.map((row) => row.map((x) => 2 * x))],
  ])("%s", (_, f, expected, rtol) => expectItems(f(floats(items)), expected, rtol));
});

test("addAt adds picks that meet", () => {
  const totals = floats([0, 0, 0]);
  nd.addAt(totals, [ints([2, 0, 2])], floats([1, 2, 4]));
  return expectItems(totals, [2, 0, 5]);
});

test("conv2d and maxPool2d", () => {
  const image = floats(listOf(16, (i) => i)).reshape([1, 1, 4, 4]);
  const sums = nd.conv2d(image, floats(listOf(9, () => 1)).reshape([1, 1, 3, 3]), { padding: 1 });
  return expectItems(nd.maxPool2d(sums, 2).flatten(), [45, 54, 81, 90]);
});

test("linear with a quantised matrix", () => {
  const weights = listOf(3, (i) => listOf(32, (j) => (j === 0 ? 127 : i - j)));
  const matrix = nd.quantize(nd.array(weights, { dtype: "float32" }), { format: "q8_0" }).to(gpu);
  return expectItems(nd.linear(floats(listOf(32, () => 1)), matrix), weights.map(total));
});

test("an index out of range is an error at toHost", () =>
  expect(nd.take(floats([1, 2, 3]), ints([0, 1, 3])).toHost()).rejects.toThrow(nd.IndexError));

test("training holds flat memory over 1,000 steps", async () => {
  const collectGarbage = () => cdp().send("HeapProfiler.collectGarbage");
  // V8 waits longer between collections while its heap is large, as earlier tests may have left it.
  await collectGarbage();
  const run = await trainCountingBuffers(await navigator.gpu.requestAdapter(), 10);
  // Only the browser's own collections find dead arrays. Allocation sets those off, and not the clock, so the
  // peak is around a thousand buffers however busy the machine is. The loop makes six thousand arrays.
  expect(peakOf(run.history, "buffers")).toBeLessThan(2500);
  // Forced ones show a leak exactly: one lost array a step would leave a thousand.
  const buffersLeft = () => collectGarbage().then(() => run.held.buffers);
  await expect.poll(buffersLeft, { interval: 500, timeout: 100_000 }).toBeLessThan(100);
  run.gpu.destroy();
});
