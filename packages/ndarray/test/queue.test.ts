// When calls run, and in how many passes. That their results stay the same is tested at large in the ndkit package.
import { hostDevice, thresholds } from "@ndkit/engine";
import { backends, failure } from "@ndkit/harness/portable";
import * as nd from "@ndkit/ndarray";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";

const SIDE = 150;
const usual = { ...thresholds };
afterAll(() => void Object.assign(thresholds, usual));

function grid(salt = 1, shape = [SIDE, SIDE]) {
  const items = nd.arange(
    shape.reduce((a, b) => a * b),
    { dtype: "float64" },
  );
  const result = items.multiply(salt).sin().reshape(shape);
  nd.evaluate(result);
  return result;
}

describe.each(backends)("on the %s backend", (backend) => {
  /** For each job over most of a grid since the last look, how many arrays of that size it wrote. */
  let passes = [];
  const look = () => passes.splice(0);

  beforeEach(() => {
    nd.evaluate();
    Object.assign(thresholds, usual, { workBeforeFusing: 0 });
    nd.configure({ backend, defer: true });
    passes = [];
  });

  beforeAll(() => {
    nd.configure({ backend });
    const device = hostDevice();
    const tiles = device.tiles.bind(device);
    device.tiles = (geometry) => {
      const job = tiles(geometry);
      const { shape, program, strides } = geometry;
      if (shape.reduce((a, b) => a * b) < (SIDE * SIDE) / 3) return job;
      const outputs = program.slots
        .slice(program.inputCount, strides.length)
        .filter(({ isReduced }) => !isReduced);
      const run = job.run.bind(job);
      job.run = (...args) => passes.push(outputs.length) > 0 && run(...args);
      return job;
    };
  });

  const inner = "1:-1";
  const rows = { axis: 1, keepdims: true };
  test.each([
    ["a chain with casts", [1], (x, y) => x.astype("float32").exp().add(y).multiply(2)],
    ["several results", [2], (x, y) => [x.add(y).sin(), x.add(y).cos()]],
    ["shifted views of a result", [1], (x) => nd.diff(nd.diff(x)).abs()],
    ["a transposed result", [1], (x, y) => x.add(1).T.multiply(y)],
    ["broadcasts", [1], (x, y) => x.slice(":", ":1").subtract(y.at(0)).square().add(x)],
    ["rolls", [1], (x) => nd.roll(x, 1, { axis: 0 }).add(nd.roll(x, [-1, 2], { axis: [0, 1] }))],
    ["a pad", [1], (x, y) => nd.pad(x.slice(inner, inner).negative(), 1, { mode: "reflect" }).add(y)],
    ["a concat", [1], (x, y) => nd.concat([x.slice(":3"), y.slice("3:").abs()]).add(1)],
    ["a reduction at the end", [0], (x, y) => x.subtract(y).abs().max()],
    ["sums of one chain", [0], (x, y) => [x.add(y).sum({ axis: 0 }), x.add(y).square().sum({ axis: 0 })]],
    ["rows' reductions broadcast back", [1], (x) => x.subtract(x.mean(rows)).divide(x.std(rows))],
    ["a broadcast that is only reduced", [0], (x) => x.at(0).reshape([-1, 1]).subtract(x.at(1)).abs().sum()],
    [
      "a short sum in mid-chain",
      [1],
      (x) => x.reshape([SIDE, SIDE, 1]).multiply([1, 2, 3]).sum({ axis: 2 }).exp(),
    ],
    ["an int32 count", [1], (x) => x.multiply(9).astype("int32").remainder(4).add(1).multiply(3)],
    [
      "a write into a view of what it reads",
      [1],
      (x) => {
        const next = x.copy();
        next.slice(inner, inner).assign(next.slice("2:", inner).add(next.slice(":-2", inner)).divide(2));
        return next;
      },
    ],
  ])("one pass covers %s", (_, expected, program) => {
    const inputs = [grid(1), grid(2)];
    look();
    const results = [program(...inputs)].flat();
    expect(look()).toEqual([]);
    nd.evaluate(...results);
    expect(look()).toEqual(expected);
    nd.configure({ defer: false });
    for (const [i, result] of [program(...inputs)].flat().entries()) {
      expect(results[i].toTypedArray()).toEqual(result.toTypedArray());
    }
  });

  test("the queue runs before the event loop moves on", async () => {
    const x = grid();
    look();
    x.add(1).sqrt();
    expect(look()).toEqual([]);
    await Promise.resolve();
    expect(look()).toEqual([1]);
  });

  test("a long loop runs in the meantime, in passes that repeat", () => {
    let x = grid();
    look();
    for (let i = 0; i < 1000; i++) x = x.multiply(0.5).add(1).sqrt();
    const meanwhile = look();
    expect(meanwhile.length).toBeGreaterThan(20);
    expect(meanwhile.length).toBeLessThan(100);
    expect(new Set(meanwhile)).toEqual(new Set([1]));
  });

  test("an array that is read later is stored from the next time on", () => {
    const x = grid();
    const run = () => {
      look();
      const kept = x.exp();
      kept.sum().item();
      kept.get(0, 0);
      return look();
    };
    expect([run(), run(), run()]).toEqual([[0, 1], [1], [1]]);
  });

  test("lazy zeros may be both operands of a product", () => {
    const zeros = nd.zeros([SIDE, SIDE]);
    expect(zeros.T.matmul(zeros).max().item()).toBe(0);
  });

  test("a small call runs at once", () => {
    thresholds.deferredItems = 2 * SIDE * SIDE;
    const x = grid();
    look();
    x.add(1);
    expect(look()).toEqual([1]);
  });

  test("memory that a user can reach is read during the call", () => {
    const typed = new Float64Array(SIDE * SIDE).fill(1);
    const sums = grid().flatten().multiply(0).add(nd.asarray(typed));
    typed.fill(5);
    expect(sums.mean().item()).toBe(1);
  });

  test("an overflow is thrown by its own call, in the middle of a chain", () => {
    const counts = grid()
      .greater(-2)
      .astype("int32")
      .multiply(2 ** 15, { dtype: "int32" });
    const large = counts.multiply(counts);
    expect(() => large.add(large)).toThrow(failure("PrecisionError", "add"));
    expect(large.subtract(1).add(large).min().item()).toBe(2 ** 31 - 1);
  });

  test("a mean whose sum overflows is rescued inside a chain", () => {
    const huge = grid().multiply(0).add(1e308);
    expect(huge.subtract(huge.mean(rows)).abs().max().item()).toBeLessThan(1e295);
  });

  test("a list of axes may be changed after the call", () => {
    const axis = [0];
    const means = grid(1, [SIDE, 2 * SIDE])
      .multiply(0)
      .add(1e308)
      .mean({ axis });
    axis[0] = 1;
    expect(means.toArray()).toEqual(Array(2 * SIDE).fill(expect.closeTo(1e308, -295)));
  });
});

test("evaluate takes only arrays", () => {
  expect(() => nd.evaluate([nd.ones(1)])).toThrow(failure("ArgumentError", "spread a list"));
  expect(() => nd.evaluate(undefined)).toThrow(failure("ArgumentError", "received undefined"));
  expect(() => nd.configure({ defer: "no" })).toThrow(failure("ArgumentError", "defer"));
});
