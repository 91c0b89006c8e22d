// Instruction selection, from a graph of Values. A bool is a mask register on AVX-512. On AVX2 it is a vector of items
// that are all ones or all zeros, which are a lane wide where one snippet hands them to the next.
import { checkOperands } from "../language/check.ts";
import type { Value } from "../language/value.ts";
import { convertInStages, shiftInStages, shiftSigned } from "./expansions.ts";
import * as ops from "./opcodes.ts";
import { NoSnippet, type Register, type SnippetBuilder } from "./snippet.ts";

/** The immediates of `vroundps`, with the bit that keeps it from raising the inexact flag. */
const ROUNDINGS = { round: 8, floor: 9, ceil: 10, trunc: 11 };
/** The immediates of the comparisons, for floats and integers alike. */
const PREDICATES: Partial<Record<string, number>> = { equal: 0, less: 1, lessEqual: 2 };
const NEGATED_PREDICATE = 4;
/** An index for which `vpshufb` gives 0. */
const NO_BYTE = 0x80;

const sizeOf = (value: Value) => value.bits / 8;
const signBit = (value: Value) => 1n << BigInt(value.bits - 1);
const bySign = (value: Value) => (value.isSigned ? ops.signed : ops.unsigned);
const isLiteral = (value: Value, literal: bigint) =>
  value.primitive === "constant" && bitsOf(value) === literal;

function bitsOf({ literal, bits }: Value): bigint {
  if (typeof literal === "bigint") return literal;
  // JavaScript leaves the bits of a NaN open. These are the ones that C gives it.
  if (Number.isNaN(literal)) return bits === 32 ? 0x7fc00000n : 0x7ff8n << 48n;
  if (bits === 32) return BigInt(new Uint32Array(Float32Array.of(literal as number).buffer)[0]);
  return new BigUint64Array(Float64Array.of(literal as number).buffer)[0];
}

/** A bool as a simpler one, which may be its opposite. */
function simplify(value: Value, isNegated = false): [Value, isNegated: boolean] {
  const [first, second] = value.operands;
  if (value.primitive === "xor" && isLiteral(second, 1n)) return simplify(first, !isNegated);
  if (value.primitive === "or" && isLiteral(second, 0n)) return simplify(first, isNegated);
  return [value, isNegated];
}

export class Selector {
  readonly #code: SnippetBuilder;
  readonly #registers: Map<Value, Register>;
  readonly #masks = new Map<Value, Map<string, Register>>();

  /** @param given The registers that already hold some Values. */
  constructor(code: SnippetBuilder, given: Iterable<readonly [Value, Register]>) {
    this.#code = code;
    this.#registers = new Map(given);
  }

  /** @throws {@link NoSnippet} */
  registerOf(value: Value): Register {
    if (sizeOf(value) > this.#code.width) throw new NoSnippet();
    if (value.type === "bool") return this.#maskOf(value, this.#code.width);
    if (!this.#registers.has(value)) this.#registers.set(value, this.#number(value));
    return this.#registers.get(value) as Register;
  }

  #binary(opcode: ops.Opcode | undefined, size: number, vvvv: Register, rm: Register): Register {
    return this.#code.emit(opcode, size, { vvvv, rm });
  }

  /** Only the second operand can be read from memory. Others keep their order, which decides between two NaNs. */
  #commutative(opcode: ops.Opcode | undefined, size: number, a: Register, b: Register): Register {
    return this.#code.isConstant(a) ? this.#binary(opcode, size, b, a) : this.#binary(opcode, size, a, b);
  }

  #withBits(primitive: keyof typeof ops.bitwise, size: number, x: Register, bits: bigint): Register {
    return this.#binary(ops.bitwise[primitive], size, x, this.#code.splat(size, bits));
  }

  #number(value: Value): Register {
    checkOperands(value);
    const code = this.#code;
    const { primitive, operands, isFloat } = value;
    const size = sizeOf(value);
    const operand = (i: number) => this.registerOf(operands[i]);
    const arithmetic = isFloat ? ops.float : ops.integer;
    switch (primitive) {
      case "constant":
        return code.splat(size, bitsOf(value));
      case "bitcast":
      case "ifFused":
        return operand(0);
      case "add":
        return this.#commutative(arithmetic.add[size], size, operand(0), operand(1));
      case "subtract":
        return this.#binary(arithmetic.subtract[size], size, operand(0), operand(1));
      case "multiply":
        return code.has(arithmetic.multiply[size])
          ? this.#commutative(arithmetic.multiply[size], size, operand(0), operand(1))
          : this.#multiplyInParts(size, operand(0), operand(1));
      case "divide":
        return this.#binary(isFloat ? ops.float.divide[size] : undefined, size, operand(0), operand(1));
      case "mulAdd":
        return this.#mulAdd(size, operand(0), operand(1), operand(2));
      case "negate":
        return this.#withBits("xor", size, operand(0), signBit(value));
      case "abs":
        return this.#withBits("and", size, operand(0), signBit(value) - 1n);
      case "sqrt":
        return code.emit(ops.float.sqrt[size], size, { rm: operand(0) });
      case "floor":
      case "ceil":
      case "trunc":
      case "round":
        return code.emit(ops.float.round[size], size, { rm: operand(0), immediate: ROUNDINGS[primitive] });
      case "and":
      case "or":
      case "xor":
        return this.#commutative(ops.bitwise[primitive], size, operand(0), operand(1));
      case "shiftLeft":
      case "shiftRight":
        return this.#shift(primitive, operands[0], operands[1]);
      case "select":
        return this.#select(value);
      case "convert":
        return this.#convert(operands[0], value);
      default:
        throw new NoSnippet();
    }
  }

  /** Bytes are multiplied as the halves of 2-byte items, and 8-byte items by their own halves. */
  #multiplyInParts(size: number, a: Register, b: Register): Register {
    const code = this.#code;
    const { multiply, multiplyHalves, shiftLeftBy, add } = ops.integer;
    const highHalf = (rm: Register, bytes: number) =>
      code.emit(ops.unsigned.shiftRightBy[bytes], size, { rm, immediate: 4 * bytes });
    if (size === 1) {
      const keep = (x: Register, bits: bigint) => this.#binary(ops.bitwise.and, size, x, code.splat(2, bits));
      const even = keep(this.#binary(multiply[2], size, a, b), 0x00ffn);
      const odd = this.#binary(multiply[2], size, highHalf(a, 2), keep(b, 0xff00n));
      return this.#binary(ops.bitwise.or, size, even, odd);
    }
    const product = (x: Register, y: Register) => this.#binary(multiplyHalves, size, x, y);
    const cross = this.#binary(add[size], size, product(highHalf(a, 8), b), product(highHalf(b, 8), a));
    const raised = code.emit(shiftLeftBy[size], size, { rm: cross, immediate: 32 });
    return this.#binary(add[size], size, raised, product(a, b));
  }

  /** It overwrites the operand that was computed last, which is the likeliest to be dead. */
  #mulAdd(size: number, a: Register, b: Register, term: Register): Register {
    const code = this.#code;
    const age = (register: Register) => (code.isConstant(register) ? -1 : register);
    const [newer, older] = age(a) >= age(b) ? [a, b] : [b, a];
    if (age(term) > age(newer)) {
      return code.emit(ops.float.mulAdd231[size], size, { reg: term, vvvv: newer, rm: older });
    }
    return code.isConstant(older)
      ? code.emit(ops.float.mulAdd132[size], size, { reg: newer, vvvv: term, rm: older })
      : code.emit(ops.float.mulAdd213[size], size, { reg: newer, vvvv: older, rm: term });
  }

  #shift(direction: "shiftLeft" | "shiftRight", x: Value, count: Value): Register {
    const code = this.#code;
    const size = sizeOf(x);
    const isLeft = direction === "shiftLeft";
    const isSigned = !isLeft && x.isSigned;
    if (count.primitive !== "constant") {
      const opcode = (isLeft ? ops.integer.shiftLeft : bySign(x).shiftRight)[size];
      if (code.has(opcode)) return this.#binary(opcode, size, this.registerOf(x), this.registerOf(count));
      return this.registerOf(size === 8 ? shiftSigned(x, count) : shiftInStages(direction, x, count));
    }
    const opcodes = isLeft ? ops.integer.shiftLeftBy : bySign(x).shiftRightBy;
    if (isSigned && !code.has(opcodes[size])) return this.registerOf(shiftSigned(x, count));
    const places = count.literal as bigint;
    const shifted = code.emit(opcodes[Math.max(size, 2)], size, {
      rm: this.registerOf(x),
      immediate: Number(places),
    });
    // Bytes are shifted in pairs, so the bits that cross over are cleared.
    return size > 1
      ? shifted
      : this.#withBits("and", size, shifted, isLeft ? 0xffn << places : 0xffn >> places);
  }

  #select(value: Value): Register {
    const code = this.#code;
    const size = sizeOf(value);
    const [condition, isNegated] = simplify(value.operands[0]);
    const [whenTrue, whenFalse] = isNegated ? value.operands.slice(1).reverse() : value.operands.slice(1);
    const [rm, vvvv] = [this.registerOf(whenTrue), this.registerOf(whenFalse)];
    if (condition.primitive === "less" && condition.operands[0].type === value.type) {
      // `vminps a, b` is `a < b ? a : b`, and `vmaxps a, b` is `b < a ? a : b`, for NaN and both zeros too.
      const [lesser, greater] = condition.operands.map((operand) => this.registerOf(operand));
      const { min, max } = value.isFloat ? ops.float : bySign(value);
      if (code.has(min[size]) && lesser === rm && greater === vvvv)
        return this.#binary(min[size], size, rm, vvvv);
      if (code.has(max[size]) && lesser === vvvv && greater === rm)
        return this.#binary(max[size], size, rm, vvvv);
    }
    const selector = this.#maskOf(condition, size);
    if (code.isEvex) return code.emit(ops.mask.blend[size], size, { vvvv, rm, selector });
    if (isLiteral(whenFalse, 0n)) return this.#binary(ops.bitwise.and, size, selector, rm);
    return code.emit(ops.mask.blendByVector, size, { vvvv, rm, selector });
  }

  #convert(x: Value, result: Value): Register {
    const [from, to] = [sizeOf(x), sizeOf(result)];
    if (!x.isFloat && !result.isFloat) return this.#resize(this.registerOf(x), from, to, x.isSigned);
    const opcode = ops.conversions[`${x.type} ${result.type}`];
    if (!this.#code.has(opcode)) return this.registerOf(convertInStages(x, result.type));
    return this.#code.emit(opcode, Math.max(from, to), { rm: this.registerOf(x) });
  }

  /** Extends or truncates integers. */
  #resize(x: Register, from: number, to: number, isSigned: boolean): Register {
    const code = this.#code;
    if (from === to) return x;
    if (from < to) return code.emit(ops.widening(from, to, isSigned), to, { rm: x });
    if (code.isEvex) return code.emit(ops.narrowing(from, to), from, { reg: x });
    if (to === 4) {
      const evenSingles = code.constant([0, 2, 4, 6].flatMap((index) => [index, 0, 0, 0]));
      return this.#binary(ops.shuffle.permuteSingles, from, evenSingles, x);
    }
    // Each half of the register moves its own bytes to where they belong in the result.
    const indices = Array.from({ length: 32 }, (_, at) => {
      const source = Math.floor((at % 16) / to) * from + (at % to);
      return source >> 4 === at >> 4 ? source % 16 : NO_BYTE;
    });
    const halves = this.#binary(ops.shuffle.bytes, from, x, code.constant(indices));
    if (code.lanes * from <= 16) return halves;
    const high = code.emit(ops.shuffle.extractHalf, from, { reg: halves, immediate: 1 });
    return this.#binary(ops.bitwise.or, to, halves, high);
  }

  /** A bool, as a mask for items of `size` bytes. */
  #maskOf(given: Value, itemSize: number): Register {
    const size = this.#code.isEvex ? 1 : itemSize;
    const [value, isNegated] = simplify(given);
    const known = this.#masks.get(value) ?? new Map<string, Register>();
    const key = `${size} ${isNegated}`;
    if (!known.has(key)) this.#masks.set(value, known.set(key, this.#bool(value, size, isNegated)));
    return known.get(key) as Register;
  }

  #bool(value: Value, size: number, isNegated: boolean): Register {
    checkOperands(value);
    const code = this.#code;
    const { primitive, operands } = value;
    const resized = (mask: Register, from: number) =>
      code.isEvex ? mask : this.#resize(mask, from, size, true);
    if (primitive === "constant") return code.constantMask(isLiteral(value, 0n) === isNegated);
    if (primitive in PREDICATES) return resized(this.#compare(value, isNegated), sizeOf(operands[0]));
    if (isNegated) return this.#not(this.#maskOf(value, size), size);
    if (primitive === "input") return resized(this.#registers.get(value) as Register, code.width);
    if (primitive === "ifFused") return this.#maskOf(operands[0], size);
    if (primitive !== "and" && primitive !== "or" && primitive !== "xor") throw new NoSnippet();
    const [a, b] = operands.map((operand) => this.#maskOf(operand, size));
    return this.#binary((code.isEvex ? ops.mask : ops.bitwise)[primitive], size, a, b);
  }

  #not(mask: Register, size: number): Register {
    const code = this.#code;
    return code.isEvex ? code.emit(ops.mask.not, size, { rm: mask }) : this.#withBits("xor", size, mask, -1n);
  }

  #compare({ primitive, operands }: Value, isNegated: boolean): Register {
    const code = this.#code;
    const [model] = operands;
    const size = sizeOf(model);
    const [a, b] = operands.map((operand) => this.registerOf(operand));
    if (code.isEvex || model.isFloat) {
      const opcodes = code.isEvex
        ? (model.isFloat ? ops.float : bySign(model)).compareToMask
        : ops.float.compare;
      const immediate = (PREDICATES[primitive] as number) + (isNegated ? NEGATED_PREDICATE : 0);
      return code.emit(opcodes[size], size, { vvvv: a, rm: b, immediate });
    }
    // AVX2 compares integers only for equality, and as signed ones for greater.
    const ordered = (x: Register) => (model.isSigned ? x : this.#withBits("xor", size, x, signBit(model)));
    const [greater, lesser] = primitive === "less" ? [b, a] : [a, b];
    const mask =
      primitive === "equal"
        ? this.#binary(ops.integer.equal[size], size, a, b)
        : this.#binary(ops.integer.greater[size], size, ordered(greater), ordered(lesser));
    return isNegated === (primitive === "lessEqual") ? mask : this.#not(mask, size);
  }
}
