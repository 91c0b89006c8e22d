// Finds the files of a package that import each other, even if only for types. None of those can be read, moved or
// loaded without the rest.
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";

function specifiersOf(path: string): string[] {
  return ts
    .preProcessFile(readFileSync(path, "utf8"), true, true)
    .importedFiles.map(({ fileName }) => fileName);
}

/** The source files that a specifier can stand for. `#platform/x` is that file in each platform's folder. */
function targetsOf(file: string, specifier: string): string[] {
  if (specifier.startsWith(".")) return [join(dirname(file), specifier)];
  const name = /^#platform\/(.+)/.exec(specifier)?.[1];
  return name === undefined ? [] : ["node", "web"].map((platform) => join("src", platform, `${name}.ts`));
}

/** Cycles among the source files of the package in `folder`, each from a file back to itself. Every tangle gives some. */
export function importCycles(folder: string): string[][] {
  const files = globSync("src/**/*.{ts,mts,js,mjs}", { cwd: folder }).sort();
  const unvisited = new Set(files);
  const cycles: string[][] = [];
  const visit = (file: string, importers: readonly string[]): void => {
    if (importers.includes(file)) cycles.push([...importers.slice(importers.indexOf(file)), file]);
    if (!unvisited.delete(file)) return;
    const targets = specifiersOf(join(folder, file)).flatMap((specifier) => targetsOf(file, specifier));
    for (const target of new Set(targets)) visit(target, [...importers, file]);
  };
  for (const file of files) visit(file, []);
  return cycles;
}
