// Writes a graph of Values as straight-line WGSL. A bool is a `bool`, and any other scalar is its bits: a `u32`, to
// which a narrow integer is extended, or for 64 bits a `vec2u`.
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { checkOperands } from "../language/check.ts";
import { memoryFormat, partsOf, type Term, termOf } from "../language/term.ts";
import { type Primitive, type ScalarType, Value } from "../language/value.ts";

/** The WGSL type of an item. A complex one has the words of its real part first. */
export function typeOf(dtype: NumericDType): string {
  const { itemSize } = dtypeInfo[dtype];
  return dtype === "bool" ? "bool" : itemSize <= 4 ? "u32" : `vec${itemSize / 4}u`;
}

/** The item of an integer dtype that has the low bits of `word`. */
export function narrowed(dtype: NumericDType, word: string): string {
  const { itemSize, kind } = dtypeInfo[dtype];
  const spare = 32 - 8 * itemSize;
  if (spare <= 0) return word;
  return kind === "signed"
    ? `u32(i32((${word}) << ${spare}u) >> ${spare}u)`
    : `((${word}) & ${2 ** (32 - spare) - 1}u)`;
}

const register = new DataView(new ArrayBuffer(8));

function constantOf({ type, bits, isFloat, literal }: Value): string {
  if (type === "bool") return String(literal !== 0n);
  if (!isFloat) register.setBigUint64(0, BigInt.asUintN(64, literal as bigint), true);
  else if (bits === 32) register.setFloat32(0, literal as number, true);
  else register.setFloat64(0, literal as number, true);
  const [low, high] = [0, 4].map((at) => `0x${register.getUint32(at, true).toString(16)}u`);
  if (bits === 64) return `vec2u(${low}, ${high})`;
  // A driver would take x × 0 for 0, and x < ∞ for true.
  return isFloat && (literal === 0 || !Number.isFinite(literal)) ? `opaque(${low})` : low;
}

function convert(x: string, from: Value, to: Value): string {
  const signed = from.isSigned ? "Signed" : "";
  const asLong = from.bits === 64 ? x : from.isSigned ? `extendSign(${x})` : `vec2u(${x}, 0u)`;
  const ofLong = (long: string) => (to.bits === 64 ? long : narrowed(to.type, `${long}.x`));
  if (from.isFloat) {
    const double = from.bits === 64 ? x : `doubleOfSingle(${x})`;
    if (to.isFloat) return to.bits === 64 ? double : `singleOfDouble(${x})`;
    if (from.bits === 64 || to.bits === 64) return ofLong(`longOfDouble(${double})`);
    return narrowed(to.type, to.isSigned ? `u32(i32(single(${x})))` : `u32(single(${x}))`);
  }
  if (!to.isFloat) return ofLong(asLong);
  if (to.bits === 64) return `doubleOf${signed}Long(${asLong})`;
  // Some drivers round a large unsigned word twice.
  if (from.bits === 64 || from.type === "uint32") return `singleOf${signed}Long(${asLong})`;
  return `rounded(f32(i32(${x})))`;
}

type Spellings = Partial<Record<Primitive, (operands: string[], model: Value) => string>>;

const bitwise: Spellings = {
  and: ([a, b]) => `${a} & ${b}`,
  or: ([a, b]) => `${a} | ${b}`,
  xor: ([a, b], { type }) => `${a} ${type === "bool" ? "!=" : "^"} ${b}`,
};

const ordered = (x: string, { isSigned }: Value) => (isSigned ? `i32(${x})` : x);

const ofWords: Spellings = {
  ...bitwise,
  add: ([a, b], { type }) => narrowed(type, `${a} + ${b}`),
  subtract: ([a, b], { type }) => narrowed(type, `${a} - ${b}`),
  multiply: ([a, b], { type }) => narrowed(type, `${a} * ${b}`),
  shiftLeft: ([x, count], { type }) => narrowed(type, `${x} << ${count}`),
  shiftRight: ([x, count], model) => `u32(${ordered(x, model)} >> ${count})`,
  less: ([a, b], model) => `${ordered(a, model)} < ${ordered(b, model)}`,
  lessEqual: ([a, b], model) => `${ordered(a, model)} <= ${ordered(b, model)}`,
  equal: ([a, b]) => `${a} == ${b}`,
};

const long = (name: string, { isSigned }: Value) => `${name}${isSigned ? "Signed" : ""}Long`;

const ofLongs: Spellings = {
  ...bitwise,
  add: ([a, b]) => `addLong(${a}, ${b})`,
  subtract: ([a, b]) => `subtractLong(${a}, ${b})`,
  multiply: ([a, b]) => `multiplyLong(${a}, ${b})`,
  divide: ([a, b], model) => `${long("divide", model)}(${a}, ${b})`,
  shiftLeft: ([x, count]) => `shiftLeftLong(${x}, ${count}.x)`,
  shiftRight: ([x, count], model) => `${long("shiftRight", model)}(${x}, ${count}.x)`,
  less: ([a, b], model) => `${long("less", model)}(${a}, ${b})`,
  lessEqual: ([a, b], model) => `!${long("less", model)}(${b}, ${a})`,
  equal: ([a, b]) => `all(${a} == ${b})`,
};

/** libm's functions, which a GPU lacks. */
const LACKING: readonly Primitive[] = [
  "sin",
  "cos",
  "tan",
  "exp",
  "expm1",
  "log1p",
  "sinh",
  "asinh",
  "atan2",
];

const ARITHMETIC: readonly Primitive[] = ["add", "subtract", "multiply", "divide", "mulAdd", "sqrt", "fmod"];

/** Drivers inline every function. With more operations on float64 than this, some take minutes to compile a shader. */
const MAX_DOUBLE_OPERATIONS = 20;

/** Whether a graph can be written as WGSL. */
export function isExpressible(values: readonly Value[]): boolean {
  const reached = new Set(values);
  let doubleOperations = 0;
  for (const { primitive, type, operands } of reached) {
    if (LACKING.includes(primitive)) return false;
    if (type === "float64" && ARITHMETIC.includes(primitive)) doubleOperations++;
    for (const operand of primitive === "ifFused" ? operands.slice(1) : operands) reached.add(operand);
  }
  return doubleOperations <= MAX_DOUBLE_OPERATIONS;
}

/** The statements of one function. */
export class Statements {
  readonly #lines: string[] = [];
  readonly #names = new Map<Value, string>();
  /** The name of each expression, so that equal ones are computed once. */
  readonly #known = new Map<string, string>();

  /** A Value that stands for a WGSL expression. */
  input(type: ScalarType, expression: string): Value {
    const value = new Value("input", type);
    this.#names.set(value, expression);
    return value;
  }

  /** The term for a variable that holds an item. */
  item(dtype: NumericDType, name: string): Term {
    const { type, parts } = memoryFormat(dtype);
    const fields = parts === 1 ? [""] : type === "float32" ? [".x", ".y"] : [".xy", ".zw"];
    return termOf(fields.map((field) => this.input(type, name + field)));
  }

  /** An expression for the term, which is valid after the statements. */
  spell(term: Term): string {
    const parts = partsOf(term);
    const names = parts.map((part) => this.#nameOf(part));
    return parts.length === 1 ? names[0] : `vec${parts[0].bits / 16}u(${names.join(", ")})`;
  }

  /** Gives the statements since the last call. */
  take(): string[] {
    return this.#lines.splice(0);
  }

  #nameOf(value: Value): string {
    let name = this.#names.get(value);
    if (name !== undefined) return name;
    checkOperands(value);
    // WGSL does not say whether `fma` rounds once.
    if (value.primitive === "ifFused") name = this.#nameOf(value.operands[1]);
    else if (value.primitive === "bitcast") name = this.#nameOf(value.operands[0]);
    else name = this.#declare(this.#expressionOf(value));
    this.#names.set(value, name);
    return name;
  }

  #expressionOf(value: Value): string {
    const { primitive, operands, literal } = value;
    const [model] = operands;
    const names = operands.map((operand) => this.#nameOf(operand));
    if (primitive === "constant") return constantOf(value);
    if (primitive === "load") return `table${literal}(${names[0]})`;
    if (primitive === "select") return `select(${names[2]}, ${names[1]}, ${names[0]})`;
    if (primitive === "convert") return convert(names[0], model, value);
    if (model.isFloat) return `${primitive}${model.bits === 32 ? "Single" : "Double"}(${names.join(", ")})`;
    return (model.bits === 64 ? ofLongs : ofWords)[primitive]?.(names, model) as string;
  }

  /** Constants too get a `let`. WGSL would refuse an expression of literals that overflows. */
  #declare(expression: string): string {
    let name = this.#known.get(expression);
    if (name === undefined) {
      name = `v${this.#known.size}`;
      this.#known.set(expression, name);
      this.#lines.push(`let ${name} = ${expression};`);
    }
    return name;
  }
}
