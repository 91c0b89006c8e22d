// Translates the statements of a procedure.
import ts from "typescript";
import { convert, expression, expressionAs, field, item, operation } from "./expressions.ts";
import { annotatedType, C_TYPES, cName, nested, refuse, type Scope, type Term } from "./scope.ts";
import { asMaximum, markedCopies, vectorLoop } from "./vector-loop.ts";

/** What `write` gives for each of the vectors that lie side by side. */
function forEachCopy({ lanes }: Scope, write: () => string): string {
  if (lanes === undefined) return write();
  const parts: string[] = [];
  for (lanes.copy = 0; lanes.copy < lanes.copies; lanes.copy++) parts.push(write());
  lanes.copy = 0;
  return parts.join(" ");
}

/** A number is an integer, unless it is ever given a double. */
function declare(
  declaration: ts.NamedDeclaration,
  value: () => Term,
  isConst: boolean,
  scope: Scope,
): string {
  const { name } = declaration;
  if (name === undefined || !ts.isIdentifier(name)) refuse(declaration);
  let type = scope.widened.has(declaration) ? "double" : value().type;
  if (scope.lanes && type === "double" && !isConst) type = "vector";
  const write = (copy?: number) =>
    `${C_TYPES[type]} ${cName(name.text, copy)} = ${convert(declaration, value(), type)};`;
  const code = type === "vector" ? forEachCopy(scope, () => write(scope.lanes?.copy)) : write();
  scope.variables.set(name.text, { type, declaration });
  return code;
}

function declarations(list: ts.VariableDeclarationList, scope: Scope): string {
  const isConst = (list.flags & ts.NodeFlags.Const) !== 0;
  const lines = list.declarations.flatMap((declaration) => {
    const { name, initializer = refuse(declaration, "a variable needs a first value") } = declaration;
    if (!ts.isObjectBindingPattern(name))
      return declare(declaration, () => expression(initializer, scope), isConst, scope);
    const block = expressionAs(initializer, "block", scope);
    return name.elements.map((element) => {
      const value = field(element, block, (element.propertyName ?? element.name).getText());
      return declare(element, () => value, isConst, scope);
    });
  });
  return lines.join("\n");
}

/** An expression that is there for its effect. */
function effect(node: ts.Expression, scope: Scope): string {
  if (ts.isCallExpression(node)) return `${expression(node, scope).code};`;
  if (ts.isPostfixUnaryExpression(node) && ts.isIdentifier(node.operand))
    return `${expressionAs(node.operand, "int", scope)}${node.getText().slice(-2)};`;
  if (!ts.isBinaryExpression(node)) refuse(node);
  const { left, right, operatorToken } = node;
  const [, operator] = /^([-+*/]?)=$/.exec(operatorToken.getText()) ?? refuse(node);
  const { lanes } = scope;
  const value = () => {
    const term = expression(right, scope);
    return operator ? operation(node, operator, expression(left, scope), term) : term;
  };
  if (ts.isElementAccessExpression(left)) {
    if (lanes === undefined) return `${item(left, scope)} = ${convert(node, value(), "double")};`;
    return forEachCopy(scope, () => `${lanes.store(left, convert(node, value(), "vector"), scope)};`);
  }
  const variable = scope.variables.get(left.getText()) ?? refuse(node);
  const { code, type } = expression(left, scope);
  if (type === "int" && value().type === "double" && ts.isVariableDeclaration(variable.declaration)) {
    // The function is going to be translated again.
    scope.widened.add(variable.declaration);
    return ";";
  }
  if (type !== "vector" || lanes === undefined) return `${code} = ${convert(node, value(), type)};`;
  return forEachCopy(scope, () => {
    const target = expression(left, scope).code;
    const vector = convert(node, value(), type);
    return `${target} = ${lanes.accumulators.has(left.getText()) ? lanes.merge(target, vector) : vector};`;
  });
}

function forLoop(
  { initializer, condition, incrementor, statement: body }: ts.ForStatement,
  outer: Scope,
): string {
  const scope = nested(outer);
  if (initializer && !ts.isVariableDeclarationList(initializer)) refuse(initializer);
  const start = initializer ? declarations(initializer, scope) : "";
  const test = condition ? expressionAs(condition, "bool", scope) : "";
  const step = incrementor ? effect(incrementor, scope).slice(0, -1) : "";
  return `{ ${start}\nfor (; ${test}; ${step}) ${braced(body, scope)} }`;
}

/** In one pair of parentheses. Clang takes two around a comparison for a mistaken assignment. */
function conditionOf(node: ts.Expression, scope: Scope): string {
  const code = expressionAs(node, "bool", scope);
  return ts.isBinaryExpression(node) ? code : `(${code})`;
}

function statement(node: ts.Statement, scope: Scope): string {
  const { lanes } = scope;
  const copies = markedCopies(node);
  if (copies !== undefined) return vectorLoop(node, copies, scope, braced);
  const maximum = asMaximum(node);
  if (lanes && maximum && lanes.accumulators.has(maximum.most.text)) {
    return forEachCopy(scope, () => {
      const [most, x] = [maximum.most, maximum.x].map((part) => expressionAs(part, "vector", scope));
      return `${most} = ${lanes.merge(most, `vector_raise(${most}, ${x})`)};`;
    });
  }
  if (ts.isVariableStatement(node)) return declarations(node.declarationList, scope);
  if (ts.isExpressionStatement(node)) return effect(node.expression, scope);
  if (ts.isForStatement(node)) return forLoop(node, scope);
  if (ts.isIfStatement(node)) {
    const otherwise = node.elseStatement ? ` else ${braced(node.elseStatement, scope)}` : "";
    return `if ${conditionOf(node.expression, scope)} ${braced(node.thenStatement, scope)}${otherwise}`;
  }
  if (ts.isWhileStatement(node))
    return `while ${conditionOf(node.expression, scope)} ${braced(node.statement, scope)}`;
  if (lanes) refuse(node, "a vector loop cannot have this");
  if (ts.isBreakOrContinueStatement(node) && node.label === undefined) return node.getText();
  if (!ts.isReturnStatement(node)) refuse(node);
  const type = annotatedType(ts.findAncestor(node, ts.isFunctionDeclaration) as ts.FunctionDeclaration);
  return node.expression ? `return ${expressionAs(node.expression, type, scope)};` : "return;";
}

export function braced(node: ts.Statement, outer: Scope): string {
  const scope = nested(outer);
  const parts = ts.isBlock(node) ? node.statements : [node];
  return `{\n${parts.map((part) => statement(part, scope)).join("\n")}\n}`;
}
