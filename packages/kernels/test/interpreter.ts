// What a map kernel means, an item at a time, in JavaScript's own arithmetic. Floats are numbers, and integers and
// bools are bigints. It shares nothing with the emitters but the graph.
import { dtypeInfo } from "@ndkit/primitives";
import { constant, Value } from "../src/language/value.ts";

/** An exact result, rounded or wrapped to `type`. */
function fit(type, exact) {
  const { kind, itemSize } = dtypeInfo[type];
  if (kind === "bool") return exact ? 1n : 0n;
  if (kind === "float") return type === "float32" ? Math.fround(exact) : exact;
  return (kind === "signed" ? BigInt.asIntN : BigInt.asUintN)(8 * itemSize, exact);
}

/** Rounding to odd first keeps a long integer from being rounded twice. */
function integerToFloat32(x) {
  if (x < 0n) return -integerToFloat32(-x);
  return Math.fround(Number(x < 2n ** 53n ? x : ((x >> 11n) | BigInt((x & 2047n) !== 0n)) << 11n));
}

function roundToEven(x) {
  const up = Math.round(x);
  return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

export const toElement = (type, x) =>
  dtypeInfo[type].itemSize === 8 || typeof x === "number" ? x : Number(x);
const fromElement = (type, x) => fit(type, dtypeInfo[type].kind === "float" ? x : BigInt(x));

export const meanings = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  // Right only where the product is exact.
  mulAdd: (a, b, c) => a * b + c,
  negate: (x) => -x,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: roundToEven,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shiftLeft: (x, count) => x << count,
  shiftRight: (x, count) => x >> count,
  less: (a, b) => a < b,
  lessEqual: (a, b) => a <= b,
  equal: (a, b) => a === b,
  fmod: (a, b) => a % b,
  ...Object.fromEntries(
    "sin cos tan exp expm1 log1p sinh asinh atan2".split(" ").map((name) => [name, Math[name]]),
  ),
};

function convert(x, to) {
  if (dtypeInfo[to].kind !== "float") return typeof x === "number" ? BigInt(Math.trunc(x)) : x;
  return typeof x === "bigint" && to === "float32" ? integerToFloat32(x) : Number(x);
}

function bitcast(x, from, to) {
  const { buffer } = dtypeInfo[from].storage.of(toElement(from, x));
  return fromElement(to, new dtypeInfo[to].storage(buffer)[0]);
}

/** The graph of a kernel's result and of its failure. An input's literal says what it reads. */
export function graphOf(kernel) {
  const firstTable = kernel.inputs.length - kernel.tables;
  const input = (type, read) => new Value("input", type, [], read);
  let fails = constant("bool", 0);
  const items = kernel.inputs
    .slice(0, firstTable)
    .map((type, n) => input(type, ({ arrays }, i) => fromElement(type, arrays[n][i])));
  const result = kernel.body(items, {
    index: input("int32", ({ first }, i) => BigInt(first + i)),
    tables: kernel.inputs.slice(firstTable).map((type, n) => ({
      last: input("int32", ({ arrays }) => BigInt(arrays[firstTable + n].length - 1)),
      at: (position) => new Value("load", type, [position], firstTable + n),
    })),
    failIf(condition) {
      fails = fails.or(condition);
    },
  });
  return { result, fails };
}

/** The output of a run, and whether it fails. */
export function interpret(kernel, run, isFused) {
  const evaluate = (value, i) => {
    const { primitive, type, literal, operands } = value;
    if (primitive === "constant") return literal;
    if (primitive === "input") return literal(run, i);
    const operand = (n) => evaluate(operands[n], i);
    if (primitive === "select") return operand(operand(0) ? 1 : 2);
    if (primitive === "ifFused") return operand(isFused ? 0 : 1);
    if (primitive === "convert") return fit(type, convert(operand(0), type));
    if (primitive === "bitcast") return bitcast(operand(0), operands[0].type, type);
    if (primitive === "load") {
      const table = run.arrays[literal];
      return fromElement(type, table[Math.min(Math.max(Number(operand(0)), 0), table.length - 1)]);
    }
    return fit(type, meanings[primitive](...operands.map((_, n) => operand(n))));
  };
  const { result, fails } = graphOf(kernel);
  const positions = [...Array(run.length).keys()];
  return {
    output: dtypeInfo[result.type].storage.from(positions, (i) =>
      toElement(result.type, evaluate(result, i)),
    ),
    failed: positions.some((i) => evaluate(fails, i) === 1n),
  };
}
