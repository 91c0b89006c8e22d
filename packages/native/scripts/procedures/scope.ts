// What the translation knows of names and types.
import ts from "typescript";

/** A `vector` is a double that differs from one lane of a vector loop to the next. */
export type Type = "int" | "double" | "bool" | "list" | "block" | "vector" | "void";

export const C_TYPES: Record<Type, string> = {
  int: "int64_t",
  double: "double",
  bool: "bool",
  list: "List",
  block: "Block",
  vector: "Vector",
  void: "void",
};

const ANNOTATIONS: Partial<Record<string, Type>> = {
  Int: "int",
  number: "double",
  boolean: "bool",
  Float64Array: "list",
  Block: "block",
  void: "void",
};

/** An expression in C. */
export interface Term {
  readonly code: string;
  readonly type: Type;
}

interface Variable {
  readonly type: Type;
  readonly declaration: ts.Node;
}

/** One of the passes of a vector loop's body, as the expressions in it see it. */
export interface Lanes {
  readonly loop: ts.ForStatement;
  /** Which vector this is, of those that the pass takes side by side. */
  copy: number;
  readonly copies: number;
  /** The outer variables that the loop gathers into, which have a vector of their own meanwhile. */
  readonly accumulators: ReadonlyMap<string, unknown>;
  /** Undefined if every lane reads the same item. */
  load(access: ts.ElementAccessExpression, scope: Scope): string | undefined;
  store(access: ts.ElementAccessExpression, value: string, scope: Scope): string;
  /** `value` in the lanes that are in use, and `old` in the others. */
  merge(old: string, value: string): string;
}

export interface Scope {
  readonly functions: ReadonlyMap<string, ts.FunctionDeclaration>;
  readonly constants: ReadonlyMap<string, ts.Expression>;
  readonly variables: Map<string, Variable>;
  /** The variables that begin as integers, and have been seen to take a double. */
  readonly widened: Set<ts.Node>;
  readonly lanes?: Lanes;
}

export const nested = (scope: Scope, lanes = scope.lanes): Scope => ({
  ...scope,
  variables: new Map(scope.variables),
  lanes,
});

/** The suffix keeps a name apart from those of C and of the header. */
export const cName = (name: string, copy: number | "" = "") => `${name}_${copy}`;

export function refuse(node: ts.Node, reason = "a procedure cannot have this"): never {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  throw new SyntaxError(`${file.fileName}:${line + 1}: ${reason}: ${node.getText().split("\n")[0]}`);
}

export function annotatedType(node: ts.ParameterDeclaration | ts.FunctionDeclaration): Type {
  const type = ANNOTATIONS[node.type?.getText() ?? ""];
  return type ?? refuse(node, `expected one of the types ${Object.keys(ANNOTATIONS).join(", ")}`);
}

export const isWithin = (node: ts.Node, outer: ts.Node) =>
  ts.findAncestor(node, (other) => other === outer) !== undefined;

export function* descendants(node: ts.Node): Generator<ts.Node> {
  yield node;
  for (const child of node.getChildren()) yield* descendants(child);
}
