// Procedures must mean in C what they mean in JavaScript, or else be refused when the addon is built.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadAddon } from "@ndkit/native";
import ts from "typescript";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { translateProcedures } from "../scripts/procedures/index.ts";
import { cc, commonFlags, isaFlags } from "../scripts/toolchain.ts";
import { lacksAddon } from "./support.ts";

const LENGTH = 120;
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/** The bodies of procedures of `(x: Float64Array, n: Int)`. The items are small integers, so every order of a sum is exact. */
const bodies = {
  division: "return (n / 4) * 2 + ((-n / 3) | 0) + (n & -4);",
  widening: "let a = 1; let b = 0; for (let i = 0; i < n; i++) { b = a; a = a / 2 + x[i]; } return b;",
  branches: `let found = 0;
    for (let i = 0; ; i++) { if (i >= n) break; else if (x[i] < 0 || !(x[i] !== 3)) continue; found += x[i] > 5 ? 0.5 : 2; }
    while (found > 9) found -= 9;
    return found;`,
  notANumber: `const most = Math.max(x[n], Number.NaN); const least = Math.min(Number.NaN, x[n]);
    return (most === most ? 1 : 0) + (least === least ? 2 : 0) + (Number.NaN | 0) + Math.sign(x[n]) * 4;`,
  constants: "return HALF * twice(n) + Math.floor(Math.log2(n + 1)) + 2 ** -n + Math.sqrt(Math.abs(x[n]));",
  map: "// @vector\nfor (let i = 3; i < n; i++) x[60 + i] = mulAdd(x[i], n, -x[60 + i]) / 4;\nreturn 0;",
  strides:
    "const step = (n & 1) + 1;\n// @vector\nfor (let i = 0; i < n; i++) x[1 + i * step] *= 3;\nreturn 0;",
  sumAndMaximum: `let sum = 0.5; let most = -Infinity;
    // @vector 2
    for (let i = 0; i < n; i++) { const y = x[i] - 20; sum += y; if (y > most) most = y; }
    x[0] = sum;
    return Math.max(most, -99);`,
  innerLoop: `// @vector 2
    for (let i = 0; i < n; i++) { let sum = 0; for (let k = 0; k < 3; k++) sum += x[k + i] * x[119 - k]; x[60 + i] = sum; }
    return 0;`,
};

/** Each with the greatest `n` that keeps it inside the list. */
const strays = {
  read: ["return x[n];", LENGTH - 1],
  writeBefore: ["x[3 - n] = 1; return 0;", 3],
  vectorAfter: ["// @vector 2\nfor (let i = 0; i < n; i++) x[i + 9] = 1;\nreturn 0;", LENGTH - 9],
  vectorBefore: [
    "const start = 20 - n;\n// @vector\nfor (let i = 0; i < n; i++) x[start + i] = 1;\nreturn 0;",
    20,
  ],
  innerVector: [
    "// @vector\nfor (let i = 0; i < 19; i++) for (let k = 0; k < n; k++) x[k + i] = 1;\nreturn 0;",
    LENGTH - 18,
  ],
};

const all = {
  ...bodies,
  ...Object.fromEntries(Object.entries(strays).map(([name, [body]]) => [name, body])),
};
const names = Object.keys(all);
const define = (name, body) => `function ${name}(x: Float64Array, n: Int): number {\n${body}\n}`;
const source = `const HALF = 1 / 2;
  function twice(n: Int): Int { return 2 * n; }
  ${names.map((name) => define(name, all[name])).join("\n")}`;

function inJavaScript(name, n) {
  const run = new Function("mulAdd", `${ts.transpile(source)}; return ${name};`)((a, b, c) => a * b + c);
  const x = Float64Array.from(upTo(LENGTH), (i) => ((i * 7) % 23) - 11);
  return [run(x, n), ...x];
}

describe.skipIf(lacksAddon).each(lacksAddon ? [""] : loadAddon().isas())("compiled for %s", (isa) => {
  let folder = "";
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "ndkit-"));
    const file = join(folder, "sample.c");
    writeFileSync(file, translateProcedures({ "sample.ts": source, "index.ts": `export { ${names} };` }));
    const host = fileURLToPath(new URL("procedure-host.c", import.meta.url));
    const flags = [...commonFlags, ...isaFlags[process.arch][isa], `-DISA=${isa}`, "-O2", "-Wall", "-Werror"];
    await cc([...flags, file, host, "-lm", "-o", join(folder, "host.exe")]);
  }, 100_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  function inC(name, integers) {
    const words = [names.indexOf(name), LENGTH, ...integers].map(String);
    const lines = execFileSync(join(folder, "host.exe"), words, { encoding: "utf8" });
    return lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  test.each(Object.keys(bodies))("%s gives what JavaScript does", (name) => {
    expect(inC(name, upTo(50))).toEqual(upTo(50).map((n) => inJavaScript(name, n)));
  });

  test.each(Object.entries(strays))("%s stops at the end of the list", (name, [, last]) => {
    const beyond = [last + 1, last + 8, 2 ** 40, 2 ** 53 - 1];
    expect(inC(name, [last, ...beyond])).toEqual([
      inJavaScript(name, last),
      ...beyond.map(() => "out of bounds"),
    ]);
  });
});

test.each([
  ["const list = [1]; return 0;", "a procedure cannot have this: [1]"],
  ["return x[n / 2];", "expected int, received double"],
  ["if (n) return 1; return 0;", "expected bool, received int"],
  ["return n % 2;", "a procedure cannot have this: n % 2"],
  ["return y;", "there is no such variable or constant"],
  ["return Math.sqrt(1, 2);", "Math.sqrt does not take int, int"],
  ["n = n / 2; return n;", "expected int, received double"],
  ["// @vector\nfor (let i = n; i > 0; i--) x[i] = 0;", "a vector loop has the form"],
  ["// @vector\nfor (let i = 0; i < n; i++) x[i] = i;", "the index of a vector loop"],
  ["// @vector\nfor (let i = 0; i < n; i++) x[0] = x[i];", "every lane would write to this one item"],
  [
    "// @vector\nfor (let i = 0; i < n; i++) if (x[i] > 0) x[i] = 0;",
    "a procedure cannot have this: x[i] > 0",
  ],
  ["// @vector\nfor (let i = 0; i < n; i++) x[i] = f(x, n);", "a vector loop cannot call a procedure"],
  [
    "let p = 1;\n// @vector\nfor (let i = 0; i < n; i++) p *= x[i];",
    "may only gather a sum or a maximum in p",
  ],
])("refuses %j", (body, reason) => {
  const translate = () => translateProcedures({ "bad.ts": define("f", body) });
  expect(translate).toThrow(reason);
  expect(translate).toThrow(/^bad\.ts:\d: /);
});

test("refuses a name that two files define", () => {
  const text = define("f", "return 0;");
  expect(() => translateProcedures({ "a.ts": text, "b.ts": text })).toThrow(
    "b.ts:1: another file has this name too",
  );
});
