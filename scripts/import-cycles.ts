// Finds the files of a package that import each other at run time. Such files work only if they load in the right order.
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";

/**
 * What a file loads before it runs. `import type` and `export type` are erased, but under `verbatimModuleSyntax`
 * `import { type T }` is not. An `import()` waits until the file has run.
 */
function loadedSpecifiers(path: string): string[] {
  const { statements } = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  return statements.flatMap((statement) => {
    const isImport = ts.isImportDeclaration(statement);
    if (!isImport && !ts.isExportDeclaration(statement)) return [];
    const isErased = isImport
      ? statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword
      : statement.isTypeOnly;
    const specifier = statement.moduleSpecifier;
    return !isErased && specifier && ts.isStringLiteral(specifier) ? [specifier.text] : [];
  });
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
    const targets = loadedSpecifiers(join(folder, file)).flatMap((specifier) => targetsOf(file, specifier));
    for (const target of new Set(targets)) visit(target, [...importers, file]);
  };
  for (const file of files) visit(file, []);
  return cycles;
}
