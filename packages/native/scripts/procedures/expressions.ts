// Translates the expressions of a procedure.
import ts from "typescript";
import { annotatedType, cName, isWithin, refuse, type Scope, type Term, type Type } from "./scope.ts";

interface Builtin {
  readonly name: string;
  readonly takes: readonly Type[];
  readonly gives: Type;
}

const builtin = (name: string, takes: Type[], gives: Type): Builtin => ({ name, takes, gives });
const uniform = (name: string, type: Type, arity = 1) => builtin(name, Array(arity).fill(type), type);

/** A call takes the first form that its arguments fit. Those that begin with a dot are methods of a block. */
const BUILTINS: Partial<Record<string, Builtin[]>> = {
  "Math.abs": [uniform("__builtin_fabs", "double"), uniform("vector_abs", "vector")],
  "Math.sqrt": [uniform("__builtin_sqrt", "double")],
  "Math.floor": [uniform("__builtin_floor", "double")],
  "Math.log2": [uniform("__builtin_log2", "double")],
  "Math.sign": [uniform("sign_of", "double")],
  "Math.min": [uniform("min", "int", 2), uniform("lesser_of", "double", 2)],
  "Math.max": [uniform("max", "int", 2), uniform("greater_of", "double", 2)],
  mulAdd: [uniform("MUL_ADD", "double", 3), uniform("vector_mul_add", "vector", 3)],
  copyBlock: [builtin("copy_block", ["block", "block"], "void")],
  ".indexOf": [builtin("index_of", ["block", "int", "int"], "int")],
  ".real": [builtin("entry_of", ["block", "int", "int"], "double")],
  ".block": [builtin("block_of", ["block", "int", "int", "int", "int"], "block")],
  ".movedBy": [builtin("moved_by", ["block", "int"], "block")],
};

const LITERALS: Partial<Record<string, Term>> = {
  true: { code: "true", type: "bool" },
  false: { code: "false", type: "bool" },
  LANES: { code: "(int64_t)LANES", type: "int" },
  Infinity: { code: "__builtin_inf()", type: "double" },
  "Number.NaN": { code: '__builtin_nan("")', type: "double" },
  "Number.EPSILON": { code: "0x1p-52", type: "double" },
};

const INTEGER_FIELDS = ["offset", "rows", "columns", "rowStride", "columnStride", "imaginary"];
/** Each can stand for those after it. */
const NUMBERS: Type[] = ["int", "double", "vector"];

const fits = (type: Type, wanted: Type) =>
  type === wanted || (NUMBERS.includes(type) && NUMBERS.indexOf(type) < NUMBERS.indexOf(wanted));

export function convert(node: ts.Node, { code, type }: Term, wanted: Type): string {
  if (!fits(type, wanted)) refuse(node, `expected ${wanted}, received ${type}`);
  if (type === wanted) return code;
  return wanted === "vector" ? `splat(${code})` : `(double)${code}`;
}

export const expressionAs = (node: ts.Expression, wanted: Type, scope: Scope) =>
  convert(node, expression(node, scope), wanted);

const wider = (a: Type, b: Type) => (fits(a, b) ? b : a);

export function field(node: ts.Node, block: string, name: string): Term {
  if (name === "transpose") return { code: `transpose_of(${block})`, type: "block" };
  if (name !== "data" && !INTEGER_FIELDS.includes(name)) refuse(node);
  return { code: `${block}.${name}`, type: name === "data" ? "list" : "int" };
}

export function operation(node: ts.Node, operator: string, left: Term, right: Term): Term {
  const common = wider(left.type, right.type);
  const infix = (takes: Type, type: Type): Term => ({
    code: `(${convert(node, left, takes)} ${operator.slice(0, 2)} ${convert(node, right, takes)})`,
    type,
  });
  if (["+", "-", "*"].includes(operator)) return infix(wider("int", common), common);
  if (operator === "/") return infix(wider("double", common), wider("double", common));
  if (operator === "&") return infix("int", "int");
  if (operator === "&&" || operator === "||") return infix("bool", "bool");
  if (["<", "<=", ">", ">=", "===", "!=="].includes(operator) && common !== "vector")
    return infix(common, "bool");
  if (operator === "|" && right.code === "0LL")
    return { code: `integer_of(${convert(node, left, "double")})`, type: "int" };
  if (operator !== "**") refuse(node);
  const operands = [left, right].map((term) => convert(node, term, "double"));
  return { code: `__builtin_pow(${operands.join(", ")})`, type: "double" };
}

function call(node: ts.CallExpression, scope: Scope): Term {
  const callee = node.expression;
  const isMethod = ts.isPropertyAccessExpression(callee) && callee.expression.getText() !== "Math";
  const name = isMethod ? `.${callee.name.text}` : callee.getText();
  const operands = isMethod ? [callee.expression, ...node.arguments] : node.arguments;
  const terms = operands.map((operand) => expression(operand, scope));
  const own = scope.functions.get(name);
  if (own && scope.lanes) refuse(node, "a vector loop cannot call a procedure");
  const forms = own
    ? [builtin(cName(name), own.parameters.map(annotatedType), annotatedType(own))]
    : (BUILTINS[name] ?? refuse(node));
  const form =
    forms.find(
      ({ takes }) => takes.length === terms.length && terms.every((t, i) => fits(t.type, takes[i])),
    ) ?? refuse(node, `${name} does not take ${terms.map(({ type }) => type).join(", ")}`);
  const list = terms.map((term, i) => convert(node, term, form.takes[i]));
  return { code: `${form.name}(${list.join(", ")})`, type: form.gives };
}

function identifier(node: ts.Identifier, scope: Scope): Term {
  const { lanes } = scope;
  const variable = scope.variables.get(node.text);
  if (variable === undefined) {
    const value = scope.constants.get(node.text) ?? refuse(node, "there is no such variable or constant");
    return expression(value, { ...scope, variables: new Map(), lanes: undefined });
  }
  if (lanes && isWithin(variable.declaration, lanes.loop.initializer as ts.Node))
    refuse(node, "the index of a vector loop may only be added to a position, or be times a stride first");
  const isVector = variable.type === "vector" || lanes?.accumulators.has(node.text);
  return isVector
    ? { code: cName(node.text, lanes?.copy), type: "vector" }
    : { code: cName(node.text), type: variable.type };
}

/** One item of a list, which can also be assigned to. */
export function item(node: ts.ElementAccessExpression, scope: Scope): string {
  const list = expressionAs(node.expression, "list", scope);
  return `(*item(${list}, ${expressionAs(node.argumentExpression, "int", scope)}))`;
}

export function expression(node: ts.Expression, scope: Scope): Term {
  const literal = LITERALS[node.getText()];
  if (literal) return literal;
  if (ts.isParenthesizedExpression(node)) return expression(node.expression, scope);
  if (ts.isNumericLiteral(node)) {
    const value = Number(node.text);
    return value === (value | 0)
      ? { code: `${value}LL`, type: "int" }
      : { code: value.toExponential(), type: "double" };
  }
  if (ts.isIdentifier(node)) return identifier(node, scope);
  if (ts.isCallExpression(node)) return call(node, scope);
  if (ts.isPropertyAccessExpression(node)) {
    if (node.name.text !== "length")
      return field(node, expressionAs(node.expression, "block", scope), node.name.text);
    return { code: `(int64_t)${expressionAs(node.expression, "list", scope)}.length`, type: "int" };
  }
  if (ts.isElementAccessExpression(node)) {
    const vector = scope.lanes?.load(node, scope);
    return vector ? { code: vector, type: "vector" } : { code: item(node, scope), type: "double" };
  }
  if (ts.isBinaryExpression(node))
    return operation(
      node,
      node.operatorToken.getText(),
      expression(node.left, scope),
      expression(node.right, scope),
    );
  if (ts.isConditionalExpression(node)) {
    const [yes, no] = [expression(node.whenTrue, scope), expression(node.whenFalse, scope)];
    const type = wider(yes.type, no.type);
    const condition = expressionAs(node.condition, "bool", scope);
    return { code: `(${condition} ? ${convert(node, yes, type)} : ${convert(node, no, type)})`, type };
  }
  if (!ts.isPrefixUnaryExpression(node)) refuse(node);
  if (node.operator === ts.SyntaxKind.ExclamationToken)
    return { code: `(!${expressionAs(node.operand, "bool", scope)})`, type: "bool" };
  if (node.operator !== ts.SyntaxKind.MinusToken) refuse(node);
  const { code, type } = expression(node.operand, scope);
  return { code: `(-${code})`, type };
}
