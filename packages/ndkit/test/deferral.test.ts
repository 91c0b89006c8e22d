// Nothing but a clock can tell that a call was deferred. NDKIT_TEST_SEED is the seed of the first random program, and
// NDKIT_TEST_RUNS the number of programs on each backend.
import { thresholds } from "@ndkit/engine";
import * as nd from "ndkit";
import { afterAll, describe, expect, test } from "vitest";
import { generate } from "./deferral/generate.ts";
import { compile, report, shrink } from "./deferral/program.ts";
import { compare, logDifference, record } from "./deferral/runtime.ts";

const firstSeed = Number(process.env.NDKIT_TEST_SEED ?? 1);
const runs = Number(process.env.NDKIT_TEST_RUNS ?? 40);

const lacksAddon = nd.configure({ backend: "auto" }).name !== "native" && !process.env.CI;

const usual = { ...thresholds };

afterAll(() => {
  nd.configure({ backend: undefined, threads: undefined, defer: undefined });
  Object.assign(thresholds, usual);
});

const seeds = Array.from({ length: runs }, (_, i) => firstSeed + i);

for (const backend of ["native", "wasm"]) {
  describe.skipIf(backend === "native" && lacksAddon)(`on the backend ${backend}`, () => {
    test.each(seeds)(
      "the program of seed %i gives the same bits and errors, deferred or not",
      async (seed) => {
        const settings = { backend, threads: 1 + (seed % 3) };
        // These programs are too short to be fused as a rule, or to fill the queue.
        Object.assign(
          thresholds,
          usual,
          [{}, { workBeforeFusing: 0, queueLength: 12 }][seed % 4] ?? { workBeforeFusing: 0 },
        );
        const differs = (program) => compare(settings, compile(program));
        const program = generate(seed, settings);
        const problem = await differs(program);
        if (problem === undefined) return;
        const smallest = await shrink(program, differs);
        expect.fail(`${(await differs(smallest)) ?? problem}\n\n${report(smallest, settings)}`);
      },
    );
  });
}

test("a seed decides its program, and some of the statements throw, but not many", async () => {
  expect(generate(7, {})).toEqual(generate(7, {}));
  const entries = [];
  for (let seed = 1; seed <= 10; seed++) entries.push(...(await record(compile(generate(seed, {})))));
  const lines = (some) => new Set(some.map(({ line }) => line)).size;
  const share = lines(entries.filter(({ error }) => error)) / lines(entries);
  expect(share).toBeGreaterThan(0);
  expect(share).toBeLessThan(0.2);
});

test.each([
  ["the last bit", "nd.array([1, 1])", "nd.array([1, 1 + 2 ** -52])"],
  ["the sign of a zero", "nd.array([NaN, 0])", "nd.array([NaN, -0])"],
  ["NaN for ∞", 'nd.array([Infinity], { dtype: "float16" })', 'nd.array([NaN], { dtype: "float16" })'],
  ["a dtype", 'nd.zeros(2, { dtype: "int8" })', 'nd.zeros(2, { dtype: "uint8" })'],
  ["a shape", "nd.zeros([2, 1])", "nd.zeros([1, 2])"],
  ["a single item", "0", "-0"],
  ["an error", "nd.zeros(2).at(1).item()", "nd.zeros(2).at(2).item()"],
  ["an error's message", "nd.zeros(2).at(3)", "nd.zeros(2).at(2)"],
])("the comparison notices %s", async (_, first, second) => {
  const logOf = (source) => record(compile([`see(${source})`]));
  expect(logDifference(await logOf(first), await logOf(first))).toBeUndefined();
  expect(logDifference(await logOf(first), await logOf(second))).toMatch(`see(${first})`);
});

test("a failing program shrinks to the statements that matter", async () => {
  // Stands for a fault, since it differs from run to run.
  const planted = ["v.a = nd.ones(3)", "v.b = v.a.add(Math.random())", "see(v.b)"];
  const program = [
    "v.c = nd.eye(2)",
    planted[0],
    { open: "for (let i = 0; i < 3; i++) {", body: ["v.c = v.c.add(1)", planted[1]], close: "}" },
    "see(v.c)",
    planted[2],
  ];
  expect(await shrink(program, (program) => compare({}, compile(program)))).toEqual(planted);
});
