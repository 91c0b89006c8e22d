// What `ndkit` exports, as the compiler sees it, and the page of the reference that each name belongs on.
import { join } from "node:path";
import ts from "typescript";

export const root = join(import.meta.dirname, "../..");

const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const program = ts.createProgram([join(root, "packages/ndkit/src/node.ts")], options);
export const checker = program.getTypeChecker();

export interface Export {
  /** As it is written after `nd.`, such as `linalg.solve`. */
  readonly name: string;
  readonly symbol: ts.Symbol;
  readonly page: string;
}

export function resolveAlias(symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

export function declarationOf(symbol: ts.Symbol): ts.Declaration {
  return (symbol.declarations as ts.Declaration[])[0];
}

/** A page for each package, but one for each family of the array's functions, and one for all the errors. */
function pageOf(symbol: ts.Symbol): string {
  if (symbol.name.endsWith("Error")) return "errors";
  const { fileName } = declarationOf(symbol).getSourceFile();
  const [, name, family] = /.*packages\/(\w+)\/src\/(?:functions\/(\w+)\/)?/.exec(fileName) as string[];
  if (name === "engine") return "ndarray";
  return name === "ndarray" && family ? `${name}-${family}` : name;
}

function exportsOf(module: ts.Symbol, prefix = ""): Export[] {
  return checker.getExportsOfModule(module).flatMap((exported) => {
    const [name, symbol] = [prefix + exported.name, resolveAlias(exported)];
    if (symbol.flags & ts.SymbolFlags.ValueModule) return exportsOf(symbol, `${name}.`);
    return [{ name, symbol, page: pageOf(symbol) }];
  });
}

function exportsOfFile(name: string): Export[] {
  const file = program.getSourceFile(join(root, "packages/ndkit/src", name)) as ts.SourceFile;
  return exportsOf(checker.getSymbolAtLocation(file) as ts.Symbol);
}

/** The types that work out dtypes and shapes. They are exported only so that inferred declarations can name them. */
const typeRules = new Set(exportsOfFile("typing.ts").map(({ symbol }) => symbol));

export const byName = (a: { name: string }, b: { name: string }) => a.name.localeCompare(b.name, "en");

export const allExports = exportsOfFile("node.ts")
  .filter(({ symbol }) => !typeRules.has(symbol))
  .sort(byName);

/** Where a symbol has several names, the one that it is described under is the first outside a namespace. */
export const described = new Map<ts.Symbol, Export>();
for (const item of allExports.toSorted((a, b) => +a.name.includes(".") - +b.name.includes("."))) {
  if (!described.has(item.symbol)) described.set(item.symbol, item);
}
