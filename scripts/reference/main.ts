// Writes docs/reference from the doc comments. With --check, it writes nothing, and fails if the folder is out of date.
//
// It is not TypeDoc, which shows signatures as they are written, and ours are mostly type-level arithmetic.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { root } from "./api.ts";
import { files, problems } from "./pages.ts";

const folder = join(root, "docs/reference");
const { values } = parseArgs({ options: { check: { type: "boolean" } } });

if (values.check) {
  for (const name of new Set([...files.keys(), ...readdirSync(folder)])) {
    const path = join(folder, name);
    if (!existsSync(path) || readFileSync(path, "utf8") !== files.get(name))
      problems.add(`docs/reference/${name} is out of date: run \`pnpm run docs\``);
  }
} else {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, text] of files) writeFileSync(join(folder, name), text);
}

for (const problem of problems) console.error(problem);
process.exitCode = problems.size > 0 ? 1 : 0;
