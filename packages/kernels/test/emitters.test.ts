// Each emitter must give a random expression the value that the interpreter does. SEED picks other expressions.
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { emitC } from "../src/c/index.ts";
import { features } from "../src/wasm/quads.ts";
import { graphOf, interpret, meanings } from "./interpreter.ts";
import { randomKernels, runsOf } from "./random-kernels.ts";
import { isas, lacksToolchain, runInC } from "./run-c.ts";
import { emitMap, runInWasm } from "./run-wasm.ts";

const trials = randomKernels().map((kernel) => {
  const runs = runsOf(kernel);
  const answers = (isFused) => runs.map((run) => interpret(kernel, run, isFused));
  return { kernel, runs, unfused: answers(false), fused: answers(true) };
});

/** For each kernel that is wrong, where it first is. All NaNs are alike, but the zeros are not. */
function differences(results, rounding) {
  return trials.flatMap(({ kernel, runs, [rounding]: answers }, k) => {
    const problems = runs.flatMap(({ length, arrays }, r) => {
      const [found, wanted] = [results[k][r], answers[r]];
      if (found.failed !== wanted.failed)
        return `${kernel.name} of ${length} items: failed is ${found.failed}`;
      const i = wanted.output.findIndex((item, i) => !Object.is(item, found.output[i]));
      if (i < 0) return [];
      const [form, items] = [kernel.forms[arrays[0][i]], arrays.map((array) => array[i])];
      return `${kernel.name}, ${form}, item ${i} of ${length} (${items}): ${inspect(found.output[i])}, not ${inspect(wanted.output[i])}`;
    });
    return problems.slice(0, 1);
  });
}

test("the expressions use every primitive, and some runs fail", () => {
  const seen = new Set();
  const visit = (value) => {
    if (seen.has(value)) return;
    seen.add(value);
    value.operands.forEach(visit);
  };
  for (const { kernel } of trials) visit(graphOf(kernel).result);
  const others = ["input", "constant", "load", "select", "convert", "bitcast", "ifFused"];
  expect(new Set([...seen].map(({ primitive }) => primitive))).toEqual(
    new Set([...Object.keys(meanings), ...others]),
  );
  const outcomes = trials.filter(({ kernel }) => kernel.canFail).flatMap(({ fused }) => fused);
  expect(new Set(outcomes.map(({ failed }) => failed))).toEqual(new Set([true, false]));
});

test.each([true, false])("WebAssembly agrees with the interpreter (relaxed SIMD: %s)", (isRelaxed) => {
  onTestFinished(() => {
    features.isRelaxed = undefined;
  });
  // It is then used wherever the runtime has it.
  features.isRelaxed = isRelaxed ? undefined : false;
  const results = trials.map(({ kernel, runs }) => runInWasm(kernel, runs));
  expect(differences(results, "unfused")).toEqual([]);
});

test.skipIf(lacksToolchain).each(isas)(
  "C for %s agrees with the interpreter (needs a C compiler)",
  async (isa) => {
    expect(differences(await runInC(isa, trials), isa === "sse2" ? "unfused" : "fused")).toEqual([]);
  },
);

test.each([
  [([x, n]) => x.add(n), "mixes float32 and int32"],
  [([x]) => x.bitcast("int64"), "reads the bits of float32 as int64"],
  [([, n]) => n.divide(n), "divides int32"],
  [([x], { tables }) => tables[0].at(x.convert("int8")), "mixes int32 and int8"],
  [(_, { index }) => index, "not marked isIndexed"],
  [([x], loop) => loop.failIf(x.isNan()), "not marked canFail"],
])("both emitters refuse the body %s", (body, message) => {
  const inputs = ["float32", "int32", "float32"];
  const kernel = { template: "map", name: "wrong", inputs, outputs: ["float32"], tables: 1, body };
  expect(() => emitMap(kernel)).toThrow(message);
  expect(() => emitC(new Map([["wrong", [kernel]]]))).toThrow(message);
});
