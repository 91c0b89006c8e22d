// Writes a graph of Values as straight-line C, one statement for each primitive.
import type { NumericDType } from "@ndkit/primitives";
import { checkOperands } from "../language/check.ts";
import { memoryFormat, partsOf, type Term, termOf } from "../language/term.ts";
import { type LibraryFunction, type Primitive, type ScalarType, Value } from "../language/value.ts";

/** A bool is a byte in memory, where any value but 0 means true. */
export function memoryType(type: ScalarType): string {
  if (type === "float32") return "float";
  if (type === "float64") return "double";
  return type === "bool" ? "uint8_t" : `${type}_t`;
}

function registerType(type: ScalarType): string {
  return type === "bool" ? "_Bool" : memoryType(type);
}

function literalText(literal: number | bigint): string {
  if (typeof literal === "bigint") return `(int64_t)${BigInt.asUintN(64, literal)}ull`;
  if (Number.isNaN(literal)) return '__builtin_nan("")';
  const sign = literal < 0 || Object.is(literal, -0) ? "-" : "";
  return sign + (Number.isFinite(literal) ? Math.abs(literal).toExponential() : "__builtin_inf()");
}

type Spelling = (operands: string[], value: Value) => string;

const infix =
  (operator: string): Spelling =>
  (operands) =>
    operands.join(` ${operator} `);

const floatFunction =
  (name: string): Spelling =>
  (operands, { type }) =>
    `${name}${type === "float32" ? "f" : ""}(${operands.join(", ")})`;

/** Whether this is an integer that was converted from a float. */
function isTruncated({ primitive, isFloat, operands: [source] }: Value): boolean {
  return primitive === "convert" && !isFloat && (source.isFloat || isTruncated(source));
}

// Each statement assigns to a variable of the Value's own type, which wraps the narrow integers.
const spellings: Record<Exclude<Primitive, "input" | LibraryFunction>, Spelling> = {
  constant: (_, { literal }) => literalText(literal as number | bigint),
  load: ([position], { literal }) => `in${literal}[${position}]`,
  add: infix("+"),
  subtract: infix("-"),
  multiply: infix("*"),
  divide: infix("/"),
  mulAdd: floatFunction("MUL_ADD"),
  negate: ([x]) => `-${x}`,
  abs: floatFunction("__builtin_fabs"),
  sqrt: floatFunction("__builtin_sqrt"),
  floor: floatFunction("__builtin_floor"),
  ceil: floatFunction("__builtin_ceil"),
  trunc: floatFunction("__builtin_trunc"),
  round: floatFunction("__builtin_rint"),
  and: infix("&"),
  or: infix("|"),
  xor: infix("^"),
  // C leaves a left shift of a negative number undefined.
  shiftLeft: ([x, count], { bits }) => `(uint${Math.max(bits, 32)}_t)${x} << ${count}`,
  shiftRight: infix(">>"),
  less: infix("<"),
  lessEqual: infix("<="),
  equal: infix("=="),
  select: ([condition, a, b]) => `${condition} ? ${a} : ${b}`,
  // GCC 12 turns a float that goes to an integer and back into a `trunc`, which gives -0 for -0.5.
  convert: ([x], { type, isFloat, operands }) =>
    isFloat && isTruncated(operands[0]) ? `${x} ? (${memoryType(type)})${x} : 0` : x,
  bitcast: ([x], { type, operands }) => `BITCAST(${memoryType(operands[0].type)}, ${memoryType(type)}, ${x})`,
  ifFused: ([fused, unfused]) => `IS_FUSED ? ${fused} : ${unfused}`,
};

const DIVISION_COST = 8;

/** The statements of one pass through a loop. */
export class Statements {
  readonly #lines: string[] = [];
  readonly #names = new Map<Value, string>();
  /** How many of the statements call libm. One is enough to keep a loop from being vectorised. */
  calls = 0;
  /** How many additions of float32 would take as long. A vector holds half as many items of eight bytes. */
  cost = 0;
  /** How many of the statements choose between two values. */
  selects = 0;
  readonly #prefix: string;

  /** @param prefix What the names of its variables begin with. */
  constructor(prefix = "v") {
    this.#prefix = prefix;
  }

  /** Passes of one length as one, which takes a statement from each in turn. Their prefixes must differ. */
  static interleave(passes: readonly Statements[]): string {
    return passes[0].#lines.flatMap((_, line) => passes.map((pass) => pass.#lines[line])).join("\n");
  }

  /** A Value that stands for a C expression. */
  input(type: ScalarType, expression: string): Value {
    const value = new Value("input", type);
    this.#declare(value, expression);
    return value;
  }

  /** Reads item `index` of the C array named `array`. */
  load(dtype: NumericDType, array: string, index: string): Term {
    const { type, parts } = memoryFormat(dtype);
    return termOf(
      Array.from({ length: parts }, (_, part) => this.input(type, place(array, index, part, parts))),
    );
  }

  /** Writes each term to item `index` of its array, after computing all of them. */
  store(terms: Term[], arrays: string[], index: string): void {
    const names = terms.map((term) => partsOf(term).map((part) => this.#nameOf(part)));
    names.forEach((parts, i) => {
      this.#lines.push(
        ...parts.map((name, part) => `${place(arrays[i], index, part, parts.length)} = ${name};`),
      );
    });
  }

  /** Sets the C variable named `flag` if `condition` holds, and otherwise leaves it. */
  raise(flag: string, condition: Value): void {
    const name = this.#nameOf(condition);
    this.#lines.push(`${flag} |= ${name};`);
  }

  get count(): number {
    return this.#lines.length;
  }

  toString(): string {
    return this.#lines.join("\n");
  }

  #nameOf(value: Value): string {
    const known = this.#names.get(value);
    if (known !== undefined) return known;
    checkOperands(value);
    const operands = value.operands.map((operand) => this.#nameOf(operand));
    if (!(value.primitive in spellings)) {
      this.calls++;
      return this.#declare(value, floatFunction(`__builtin_${value.primitive}`)(operands, value));
    }
    if (value.primitive === "select") this.selects++;
    const spell = spellings[value.primitive as keyof typeof spellings];
    if (value.primitive === "constant") return `((${registerType(value.type)})${spell(operands, value)})`;
    return this.#declare(value, spell(operands, value));
  }

  #declare(value: Value, expression: string): string {
    const name = `${this.#prefix}${this.#names.size}`;
    this.#lines.push(`const ${registerType(value.type)} ${name} = ${expression};`);
    this.#names.set(value, name);
    const isSlow = value.primitive === "divide" || value.primitive === "sqrt";
    this.cost += (isSlow ? DIVISION_COST : 1) * Math.ceil(value.bits / 32);
    return name;
  }
}

function place(array: string, index: string, part: number, parts: number): string {
  return parts === 1 ? `${array}[${index}]` : `${array}[2 * (${index}) + ${part}]`;
}
