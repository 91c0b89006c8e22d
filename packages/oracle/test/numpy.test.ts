// Each file in cases/ exports `cases`: for a function's name, a Case or a list of them. It may also export
// `python`, statements that define what those cases use, and `notInNumPy`, exports that have no counterpart.
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { check, everyBackend, hasNumPy, listed, NumPy, ordinary, sample } from "../src/index.ts";

const files = Object.entries(import.meta.glob("./cases/*.ts", { eager: true }));
const isCI = Boolean(process.env.CI);

test("every exported function has a case", () => {
  const covered = files.flatMap(([, { cases, notInNumPy = [] }]) => [...Object.keys(cases), ...notInNumPy]);
  const functionsOf = (scope, prefix) =>
    Object.entries(scope).flatMap(([name, value]) => {
      if (value?.[Symbol.toStringTag] === "Module") return functionsOf(value, `${name}.`);
      return typeof value === "function" && /^[a-z]/.test(name) ? [prefix + name] : [];
    });
  expect(functionsOf(nd, "").filter((name) => !covered.includes(name))).toEqual([]);
});

test.runIf(isCI)("CI has both backends to check", () => {
  expect(new Set(everyBackend().map(({ backend }) => backend))).toEqual(new Set(["native", "wasm"]));
});

describe.skipIf(!isCI && !hasNumPy())("against NumPy (needs Python with NumPy 2)", () => {
  let numpy: NumPy;
  beforeAll(async () => {
    numpy = new NumPy();
    for (const [, { python = "" }] of files) await numpy.setup(python);
  });
  afterAll(() => numpy.close());

  for (const [file, { cases }] of files) {
    test.each(Object.keys(cases))(`${file.slice("./cases/".length, -".ts".length)}: %s`, async (name) => {
      for (const one of [cases[name]].flat()) expect(await check(numpy, name, one)).toEqual([]);
    });
  }

  test.each([
    ["a value", (x) => x.add(1e-7), "where NumPy has 1"],
    ["the sign of zero", (x) => x.abs(), "has 0 where NumPy has -0"],
    ["a dtype", (x) => x.astype("float64"), "float64 [2] where NumPy's is float32 [2]"],
    ["a shape", (x) => x.reshape([1, 2]), "[1,2] where NumPy's is"],
    ["an error", (x) => x.reshape(3), "ndkit throws"],
  ])("the checker notices %s", async (_, ndkit, message) => {
    const problems = await check(numpy, "copy", { ndkit, calls: () => [[listed("float32", [1, -0])]] });
    expect(problems[0]).toContain(message);
  });

  const { matmul, tensordot, vecdot } = nd;
  describe.each(Object.entries({ matmul, tensordot, vecdot }))("the tolerance of %s", (name, multiply) => {
    const [{ tolerance }] = [files.find(([, { cases }]) => name in cases)[1].cases[name]].flat();

    test.each([
      ["bfloat16", "bfloat16", 1.05],
      ["bfloat16", "int8", 0],
      // About one ulp.
      ["bfloat16", "bfloat16", 1 + 2 ** -8],
      ["float16", "float16", 1 + 2 ** -11],
      ["float16", "bool", 0],
      ["float32", "float32", 1.0001],
    ])("refuses a product of %s and %s that is multiplied by %f", async (left, right, factor) => {
      const calls = () => [[left, right].map((dtype) => sample(dtype, [20, 20], "dense", ordinary))];
      const scaled = (by) => (a, b) => {
        const product = multiply(a, b);
        return product.astype("float64").multiply(by).astype(product.dtype);
      };
      expect(await check(numpy, name, { calls, tolerance, ndkit: scaled(1) })).toEqual([]);
      const [problem] = await check(numpy, name, { calls, tolerance, ndkit: scaled(factor) });
      expect(problem).toContain("where NumPy has");
    });
  });

  test.each([
    ["a scaled result in bfloat16", "bfloat16", { ulps: 16 }],
    ["a result of zeros in float16", "float16", { ulps: 32, floor: 512 }],
    ["one wrong item in float32", "float32", { ulps: 2 ** 12 }],
  ])("the checker notices a tolerance that passes %s", async (plant, dtype, tolerance) => {
    const calls = () => [[sample(dtype, [9], "dense", ordinary)]];
    expect(await check(numpy, "copy", { calls, tolerance })).toContainEqual(expect.stringContaining(plant));
  });

  test.each([
    ["a result that wraps unasked", (a, b) => nd.add(a, b, { dtype: "int32" }), "overflows int32"],
    ["a refusal to wrap", (a, b) => nd.add(a, b), "wrapping,"],
    ["a refusal of what fits", (a, b, options) => nd.add(a, b.add(1n), options), "throws PrecisionError"],
    [
      "another error",
      (a, b, options) => (a.get(0) % 2 && !options ? a.reshape(3) : nd.add(a, b, options)),
      "ShapeError",
    ],
  ])("the checker notices %s in int32", async (_, ndkit, message) => {
    const calls = () =>
      [2 ** 31 - 2, 2 ** 31 - 1].map((item) => [listed("int32", [item]), listed("int32", [1])]);
    const [problem] = await check(numpy, "add", { calls, ndkit, int32: { canWrap: true } });
    expect(problem).toContain(message);
  });

  test("the checker notices an answer where NumPy refuses", async () => {
    const calls = () => [[sample("int8", [2])], [sample("bool", [2])]];
    const problems = await check(numpy, "negative", { calls, ndkit: (x) => x.astype("int8").negative() });
    expect(problems[0]).toContain("NumPy raises TypeError");
  });
});
