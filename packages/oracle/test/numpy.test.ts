// Each file in cases/ exports `cases`: for a function's name, a Case or a list of them. It may also export
// `python`, statements that define what those cases use, and `notInNumPy`, exports that have no counterpart.
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { check, everyBackend, hasNumPy, listed, NumPy, sample } from "../src/index.ts";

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

  test("the checker notices an answer where NumPy refuses", async () => {
    const calls = () => [[sample("int8", [2])], [sample("bool", [2])]];
    const problems = await check(numpy, "negative", { calls, ndkit: (x) => x.astype("int8").negative() });
    expect(problems[0]).toContain("NumPy raises TypeError");
  });
});
