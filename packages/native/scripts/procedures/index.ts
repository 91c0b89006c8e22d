// Translates the procedures of @ndkit/kernels/dense from TypeScript into C, to be compiled against procedure.h.
// The index of that folder says which part of the language they keep to.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { annotatedType, C_TYPES, cName, refuse, type Scope, type Type } from "./scope.ts";
import { braced } from "./statements.ts";

/** The text of each file, by its name. What `index.ts` exports can be called from JavaScript. */
export type Sources = Record<string, string>;

export function denseSources(): Sources {
  const folder = fileURLToPath(new URL("../../../kernels/src/dense/", import.meta.url));
  // The header has the counterpart of what is in block.ts.
  const names = readdirSync(folder).filter((name) => name.endsWith(".ts") && name !== "block.ts");
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(folder + name, "utf8")]));
}

const MEMBERS: Partial<Record<Type, string>> = {
  int: "integer",
  bool: "integer",
  double: "real",
  list: "list",
  block: "block",
};

/** All the files share one set of names. */
function readModules(sources: Sources) {
  const functions = new Map<string, ts.FunctionDeclaration>();
  const constants = new Map<string, ts.Expression>();
  const exported: string[] = [];
  const newName = (node: ts.NamedDeclaration) => {
    const name = node.name?.getText() ?? refuse(node);
    return functions.has(name) || constants.has(name) ? refuse(node, "another file has this name too") : name;
  };
  for (const [name, text] of Object.entries(sources)) {
    for (const node of ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true).statements) {
      if (ts.isFunctionDeclaration(node)) functions.set(newName(node), node);
      else if (ts.isVariableStatement(node) && node.declarationList.flags & ts.NodeFlags.Const) {
        for (const one of node.declarationList.declarations)
          constants.set(newName(one), one.initializer ?? refuse(one));
      } else if (ts.isExportDeclaration(node) && node.exportClause && ts.isNamedExports(node.exportClause))
        exported.push(...node.exportClause.elements.map(({ name }) => name.text));
      else if (!ts.isImportDeclaration(node)) refuse(node);
    }
  }
  return { functions, constants, exported };
}

function prototype(name: string, node: ts.FunctionDeclaration): string {
  const parameters = node.parameters.map(
    (parameter) => `${C_TYPES[annotatedType(parameter)]} ${cName(parameter.name.getText())}`,
  );
  return `static inline ${C_TYPES[annotatedType(node)]} ${cName(name)}(${parameters.join(", ")})`;
}

function bodyOf(node: ts.FunctionDeclaration, module: Pick<Scope, "functions" | "constants">): string {
  const variables = new Map(
    node.parameters.map((declaration) => [
      declaration.name.getText(),
      { type: annotatedType(declaration), declaration },
    ]),
  );
  const widened = new Set<ts.Node>();
  for (;;) {
    const known = widened.size;
    const body = braced(node.body ?? refuse(node), { ...module, variables, widened });
    if (widened.size === known) return body;
  }
}

/** The function through which a job calls a procedure, and its row in the table. */
function entryOf(name: string, node: ts.FunctionDeclaration) {
  const members = node.parameters.map((parameter) => MEMBERS[annotatedType(parameter)] ?? refuse(parameter));
  const call = `${cName(name)}(${members.map((member, i) => `arguments[${i}].${member}`).join(", ")})`;
  const result = annotatedType(node) === "void" ? `${call}, 0` : call;
  return {
    definition: `static double run_${name}(const Argument *arguments) { return ${result}; }`,
    row: `{"${name}", "${members.map((member) => member[0]).join("")}", run_${name}},`,
  };
}

/** @throws {SyntaxError} at whatever has no translation, with its file and line. */
export function translateProcedures(sources: Sources): string {
  const { exported, ...module } = readModules(sources);
  const functions = [...module.functions];
  const entries = functions
    .filter(([name]) => exported.includes(name))
    .map(([name, node]) => entryOf(name, node));
  return [
    '#include "procedure.h"',
    ...functions.map(([name, node]) => `${prototype(name, node)};`),
    ...functions.map(([name, node]) => `\n${prototype(name, node)} ${bodyOf(node, module)}`),
    ...entries.map(({ definition }) => definition),
    "static const Procedure procedures[] = {",
    ...entries.map(({ row }) => row),
    "};",
    `const ProcedureSet FOR_ISA(procedure_set) = {procedures, ${entries.length}};\n`,
  ].join("\n");
}
