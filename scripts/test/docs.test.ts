// Type-checks and runs every example in the manual and the doc comments, against the built packages.
import { spawnSync } from "node:child_process";
import { globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { lavapipe } from "../../packages/harness/src/webgpu.ts";
import { examplesIn, root, withAssertions } from "./examples.ts";

function importingBuilds(code) {
  const built = (name) => JSON.stringify(pathToFileURL(join(root, "packages", name, "dist/index.js")));
  return code.replace(/from "(?:@ndkit\/(\w+)|ndkit)"/g, (_, name = "ndkit") => `from ${built(name)}`);
}

/** Runs examples one after another, in a folder of their own. */
function run(examples) {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [i, code] of examples.entries())
    writeFileSync(join(folder, `${i}.mts`), importingBuilds(withAssertions(code)));
  const main = examples.map((_, i) => `await import("./${i}.mts");`).join("\n");
  // Those that ask for a GPU get one.
  const env = { ...process.env, ...(lavapipe.isMissing ? {} : lavapipe.env) };
  return spawnSync(process.execPath, ["--input-type=module", "-e", main], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
}

/** A declaration that is followed by `// NDArray<…>` must have that type. */
function misstatedTypes(source, checker) {
  return source.statements.filter(ts.isVariableStatement).flatMap(({ end, declarationList }) => {
    const shown = /^ *\/\/ (NDArray<.*>)/.exec(source.text.slice(end))?.[1];
    const actual = shown && checker.typeToString(checker.getTypeAtLocation(declarationList.declarations[0]));
    return shown === actual ? [] : [`it shows ${shown}, but the type is ${actual}`];
  });
}

/** What a user's strict compiler says of the examples, each of which is `{ file, code }`. */
function typeErrors(examples) {
  const declarations = (name) => [join(root, "packages", name, "dist/index.d.ts")];
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
    target: ts.ScriptTarget.ESNext,
    types: ["node"],
    paths: { ndkit: declarations("ndkit"), "@ndkit/*": declarations("*") },
  };
  const byPath = new Map(examples.map((example, i) => [join(root, `packages/examples/${i}.ts`), example]));
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => byPath.get(path)?.code ?? readFile(path);
  const program = ts.createProgram([...byPath.keys()], options, host);
  return [...byPath].flatMap(([path, { file, code }]) => {
    const source = program.getSourceFile(path);
    const found = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
    const errors = found.map(({ start, messageText }) => {
      const line = code.split("\n")[source.getLineAndCharacterOfPosition(start).line];
      return `${file}: ${line.trim()}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
    });
    return [
      ...errors,
      ...misstatedTypes(source, program.getTypeChecker()).map((error) => `${file}: ${error}`),
    ];
  });
}

const files = globSync(["*.md", "docs/*.md", "packages/*/README.md", "packages/*/src/**/*.ts"], {
  cwd: root,
});

test.each(files.filter((file) => examplesIn(file).length > 0))("the examples in %s", (file) => {
  const { status, stderr } = run(examplesIn(file));
  expect(status, stderr).toBe(0);
});

test("every example compiles", () => {
  const examples = files.flatMap((file) => examplesIn(file, "ts.*").map((code) => ({ file, code })));
  expect(typeErrors(examples)).toEqual([]);
});

test("an example with a wrong type fails", () => {
  const code = 'import { zeros } from "ndkit";\nzeros([2]).add(zeros([3]));';
  expect(typeErrors([{ file: "a.md", code }])).toEqual([expect.stringContaining("cannot broadcast")]);
});

test("an example that shows a wrong type fails", () => {
  const code = 'import { zeros } from "ndkit";\nconst a = zeros([2]); // NDArray<"float64", [3]>';
  expect(typeErrors([{ file: "a.md", code }])).toEqual([expect.stringContaining("but the type is")]);
});

test("an example that shows a wrong result fails", () => {
  expect(run(['import { sum } from "ndkit";\nsum([1, 2]).item(); // => 4']).stderr).toContain("3 !== 4");
});
