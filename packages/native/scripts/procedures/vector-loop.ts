// Translates a loop that is marked `// @vector`, whose passes must not depend on each other, except through sums and
// maxima. `// @vector 2` takes two vectors side by side.
//
// The last vector ends where the loop does, and the odd items come first. Loops that run from the diagonal to the foot
// of a column are then all aligned alike, and the order of a sum depends only on its length.
import ts from "typescript";
import { expressionAs } from "./expressions.ts";
import { cName, descendants, isWithin, type Lanes, nested, refuse, type Scope } from "./scope.ts";

/** How many vectors a statement's mark asks for, if it has one. */
export function markedCopies(node: ts.Node): number | undefined {
  const comments = node.getFullText().slice(0, node.getLeadingTriviaWidth());
  const mark = /\/\/ @vector(?: (\d))?\s*$/.exec(comments);
  return mark ? Number(mark[1] ?? 1) : undefined;
}

/** The parts of `if (x > most) most = x`. */
export function asMaximum(node: ts.Node): { most: ts.Identifier; x: ts.Expression } | undefined {
  if (!ts.isIfStatement(node) || node.elseStatement || !ts.isBinaryExpression(node.expression)) return;
  const { left: x, operatorToken, right: most } = node.expression;
  const assigns = node.thenStatement.getText() === `${most.getText()} = ${x.getText()};`;
  return assigns && operatorToken.getText() === ">" && ts.isIdentifier(most) ? { most, x } : undefined;
}

const isUse = (node: ts.Node, name: string) => ts.isIdentifier(node) && node.text === name;
const uses = (node: ts.Node, name: string) => [...descendants(node)].filter((part) => isUse(part, name));

/** Whether the statement is `sum += x` or `sum = mulAdd(x, y, sum)`. */
function isSum(node: ts.Node, name: string): boolean {
  const text = node.getText();
  if (text.startsWith(`${name} += `)) return uses(node, name).length === 1;
  return (
    new RegExp(`^${name} = mulAdd\\(.*,\\s*${name},?\\s*\\);$`, "s").test(text) &&
    uses(node, name).length === 2
  );
}

function isAssigned({ parent }: ts.Node, name: string): boolean {
  if (ts.isPostfixUnaryExpression(parent)) return true;
  return (
    ts.isBinaryExpression(parent) &&
    isUse(parent.left, name) &&
    /^[-+*/]?=$/.test(parent.operatorToken.getText())
  );
}

/** The outer variables that the body assigns to. It may do nothing else with them. */
function accumulatorsOf(body: ts.Statement, scope: Scope): Map<string, "sum" | "maximum"> {
  const found = new Map<string, "sum" | "maximum">();
  for (const name of scope.variables.keys()) {
    const places = uses(body, name);
    if (!places.some((place) => isAssigned(place, name))) continue;
    const statements = places.map((place) => ts.findAncestor(place, ts.isStatement) as ts.Node);
    const isMaximum = (node: ts.Node) => (asMaximum(node) ?? asMaximum(node.parent))?.most.text === name;
    if (statements.every((node) => isSum(node, name))) found.set(name, "sum");
    else if (statements.every(isMaximum)) found.set(name, "maximum");
    else refuse(statements[0], `a vector loop may only gather a sum or a maximum in ${name}`);
  }
  return found;
}

function termsOf(node: ts.Expression): ts.Expression[] {
  const isPlus = ts.isBinaryExpression(node) && node.operatorToken.getText() === "+";
  return isPlus ? [...termsOf(node.left), ...termsOf(node.right)] : [node];
}

type Translate = (node: ts.Statement, scope: Scope) => string;

export function vectorLoop(loop: ts.Statement, copies: number, outer: Scope, translate: Translate): string {
  const header = /^for \(let (\w+) = [^;,]+; \1 < [^;&|]+; \1\+\+\)/.exec(loop.getText());
  if (!header || !ts.isForStatement(loop) || outer.lanes)
    refuse(loop, "a vector loop has the form for (let i = from; i < to; i++), and is not in another");
  const [, index] = header;
  const i = cName(index);
  const [declaration] = (loop.initializer as ts.VariableDeclarationList).declarations;
  const body = loop.statement;
  const scope = nested(outer);
  scope.variables.set(index, { type: "int", declaration });
  const accumulators = accumulatorsOf(body, scope);
  /** The vectors serve only if all of these are 1. */
  const strides = new Set<string>();
  /** The runs of items that can be checked once, before the loop, and the names of their addresses. */
  const runs = new Map<string, string>();

  /** The address of the first of `count` items, if the access moves with the index. */
  function addressOf(access: ts.ElementAccessExpression, inner: Scope, skipped: number, count: string) {
    const terms = termsOf(access.argumentExpression);
    const moving = terms.find((term) => isUse(term, index) || term.getText().startsWith(`${index} * `));
    if (moving === undefined) return undefined;
    if (ts.isBinaryExpression(moving) && isUse(moving.left, index))
      strides.add(expressionAs(moving.right, "int", outer));
    else if (!isUse(moving, index)) refuse(moving);
    const fixed = terms.filter((term) => term !== moving);
    const start = [...fixed.map((term) => expressionAs(term, "int", inner)), i].join(" + ");
    const list = expressionAs(access.expression, "list", inner);
    const isLocal = (node: ts.Node) =>
      ts.isIdentifier(node) && isWithin(inner.variables.get(node.text)?.declaration ?? loop, body);
    const isGuarded = (node: ts.Node) =>
      ts.isIterationStatement(node, false) || ts.isIfStatement(node) || ts.isConditionalExpression(node);
    if (ts.findAncestor(access, isGuarded) !== loop || [...descendants(access)].some(isLocal))
      return `items(${list}, ${start} + ${skipped} * LANES, ${count})`;
    const run = `items(${list}, ${start}, end - ${i})`;
    if (!runs.has(run)) runs.set(run, `run${runs.size}`);
    return `(${runs.get(run)} + (${i} - begin) + ${skipped} * LANES)`;
  }

  function pass(count: number, isMasked: boolean): string {
    const address = (access: ts.ElementAccessExpression, inner: Scope) =>
      addressOf(access, inner, lanes.copy, isMasked ? "odd" : "LANES");
    const lanes: Lanes = {
      loop: loop as ts.ForStatement,
      copy: 0,
      copies: count,
      accumulators,
      load(access, inner) {
        const at = address(access, inner);
        return at && (isMasked ? `load_last(${at}, odd)` : `(*(Vector *)${at})`);
      },
      store(access, value, inner) {
        const at = address(access, inner) ?? refuse(access, "every lane would write to this one item");
        return isMasked ? `store_last(${at}, odd, ${value})` : `*(Vector *)${at} = ${value}`;
      },
      merge: (old, value) => (isMasked ? `replace_last(${old}, odd, ${value})` : value),
    };
    return translate(body, nested(scope, lanes));
  }

  // This comes first, since it finds the types of the variables.
  const scalar = translate(body, nested(scope));
  const [masked, single, wide] = [pass(1, true), copies > 1 && pass(1, false), pass(copies, false)];
  const openings: string[] = [];
  const closings: string[] = [];
  for (const [name, kind] of accumulators) {
    const total = cName(name);
    const parts = Array.from({ length: copies }, (_, copy) => cName(name, copy));
    openings.push(...parts.map((part) => `Vector ${part} = splat(${kind === "sum" ? 0 : total});`));
    closings.push(
      kind === "sum"
        ? `${total} += sum_of_lanes(${parts.join(" + ")});`
        : `${total} = greatest_of_lanes(${parts.reduce((a, b) => `vector_raise(${a}, ${b})`)});`,
    );
  }
  const suits = [`end > ${i}`, `end - ${i} >= MIN_VECTOR_ITEMS`, ...[...strides].map((s) => `${s} == 1`)];
  return `{
int64_t ${i} = ${expressionAs(declaration.initializer as ts.Expression, "int", outer)};
const int64_t end = ${expressionAs((loop.condition as ts.BinaryExpression).right, "int", outer)};
const int64_t odd = (end - ${i}) & (LANES - 1);
const int64_t begin = !(${suits.join(" && ")}) ? end : HAS_MASKS ? ${i} : ${i} + odd;
for (; ${i} < begin; ${i}++) ${scalar}
if (${i} < end) {
${[...runs].map(([run, name]) => `double *const ${name} = ${run};`).join("\n")}
${openings.join("\n")}
#if HAS_MASKS
if (odd) { ${masked} ${i} += odd; }
#endif
${single ? `for (; (end - ${i}) % (${copies} * LANES); ${i} += LANES) ${single}` : ""}
for (; ${i} < end; ${i} += ${copies} * LANES) ${wide}
${closings.join("\n")}
}
}`;
}
