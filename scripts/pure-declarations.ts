// A tsup plugin that lets a user's bundler drop each top-level variable that their program does not reach.
//
// A bundler must assume that `const svdOp = routine(…)` has side effects, and so would keep every op of a package for
// the sake of one. Here a declaration only ever defines its variable: an effect must be a statement of its own.
import type { Options } from "tsup";
import ts from "typescript";

const PURE = "/* @__PURE__ */ ";

/** What evaluating an expression does, apart from making functions and literals. */
function stepsOf(node: ts.Node): ts.Node[] {
  if (ts.isFunctionLike(node) || ts.isClassLike(node)) return [];
  const isStep =
    ts.isCallOrNewExpression(node) ||
    ts.isPropertyAccessExpression(node) ||
    ts.isElementAccessExpression(node) ||
    ts.isSpreadAssignment(node) ||
    ts.isSpreadElement(node);
  const steps: ts.Node[] = isStep ? [node] : [];
  ts.forEachChild(node, (child) => void steps.push(...stepsOf(child)));
  return steps;
}

/** An annotation covers one call but not its arguments, so anything more is wrapped in a call. */
function markPure(value: ts.Expression): string {
  const steps = stepsOf(value);
  if (steps.length === 0) return value.getText();
  const isOneCall = steps.length === 1 && ts.isCallOrNewExpression(value);
  return PURE + (isOneCall ? value.getText() : `(() => (${value.getText()}))()`);
}

export const pureDeclarations: NonNullable<Options["plugins"]>[number] = {
  name: "pure-declarations",
  renderChunk(code) {
    const values = ts
      .createSourceFile("chunk.js", code, ts.ScriptTarget.Latest, true)
      .statements.filter(ts.isVariableStatement)
      .flatMap(({ declarationList }) => declarationList.declarations)
      .flatMap(({ initializer }) => initializer ?? []);
    return {
      code: values.reduceRight(
        (text, value) => text.slice(0, value.getStart()) + markPure(value) + text.slice(value.end),
        code,
      ),
    };
  },
};
