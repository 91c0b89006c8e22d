// The kernel language. Running a kernel's body on placeholder Values records a graph of primitives,
// which each emitter translates. It has no branches, so that every loop around it can be vectorised.
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";

/** The types that processors compute in. The other dtypes are built from these. */
export type ScalarType = Exclude<NumericDType, "float16" | "bfloat16" | "complex64" | "complex128">;

/** The float64 functions that both libm and JavaScript have, with the same special cases. */
export type LibraryFunction =
  "sin" | "cos" | "tan" | "exp" | "expm1" | "log1p" | "sinh" | "asinh" | "atan2" | "fmod";

/** All that an emitter has to translate. */
export type Primitive =
  | "input"
  | "constant"
  | "load"
  | "add"
  | "subtract"
  | "multiply"
  | "divide"
  | "mulAdd"
  | "negate"
  | "abs"
  | "sqrt"
  | "floor"
  | "ceil"
  | "trunc"
  | "round"
  | "and"
  | "or"
  | "xor"
  | "shiftLeft"
  | "shiftRight"
  | "less"
  | "lessEqual"
  | "equal"
  | "select"
  | "convert"
  | "bitcast"
  | "ifFused"
  | LibraryFunction;

/** A Value, or a literal that takes the type of the Value beside it. */
export type ValueLike = Value | number | bigint;

/** One scalar inside a kernel. Integer arithmetic wraps, and float arithmetic follows IEEE 754. */
export class Value {
  readonly primitive: Primitive;
  readonly type: ScalarType;
  readonly operands: readonly Value[];
  /** What a constant holds: a number for the floats, and otherwise a bigint. For a load, which input is its table. */
  readonly literal: number | bigint | undefined;

  constructor(primitive: Primitive, type: ScalarType, operands: Value[] = [], literal?: number | bigint) {
    this.primitive = primitive;
    this.type = type;
    this.operands = operands;
    this.literal = literal;
  }

  get isFloat(): boolean {
    return dtypeInfo[this.type].kind === "float";
  }

  get isSigned(): boolean {
    return dtypeInfo[this.type].kind === "signed";
  }

  get bits(): number {
    return dtypeInfo[this.type].itemSize * 8;
  }

  /** `operand` as a Value of this one's type. Nothing converts by itself: check.ts refuses a mix of types. */
  like(operand: ValueLike): Value {
    return operand instanceof Value ? operand : constant(this.type, operand);
  }

  #apply(primitive: Primitive, others: ValueLike[] = [], type = this.type): Value {
    return new Value(primitive, type, [this, ...others.map((other) => this.like(other))]);
  }

  /** On bools, `or`. */
  add(other: ValueLike): Value {
    return this.type === "bool" ? this.or(other) : this.#apply("add", [other]);
  }

  subtract(other: ValueLike): Value {
    return this.#apply("subtract", [other]);
  }

  /** On bools, `and`. */
  multiply(other: ValueLike): Value {
    return this.type === "bool" ? this.and(other) : this.#apply("multiply", [other]);
  }

  /** On floats, or on 64-bit integers, where it truncates and the kernel must rule out 0 and overflow: both trap. */
  divide(other: ValueLike): Value {
    return this.#apply("divide", [other]);
  }

  /** `this × factor + term` on floats, rounded once where the processor can and twice elsewhere. */
  mulAdd(factor: ValueLike, term: ValueLike): Value {
    return this.#apply("mulAdd", [factor, term]);
  }

  negate(): Value {
    return this.isFloat ? this.#apply("negate") : this.like(0).subtract(this);
  }

  abs(): Value {
    if (this.isFloat) return this.#apply("abs");
    return this.isSigned ? select(this.less(0), this.negate(), this) : this;
  }

  sqrt(): Value {
    return this.#apply("sqrt");
  }

  /** To a whole number. `"round"` goes to the nearest, with ties to even. */
  toWhole(direction: "floor" | "ceil" | "trunc" | "round"): Value {
    return this.isFloat ? this.#apply(direction) : this;
  }

  and(other: ValueLike): Value {
    return this.#apply("and", [other]);
  }

  or(other: ValueLike): Value {
    return this.#apply("or", [other]);
  }

  xor(other: ValueLike): Value {
    return this.#apply("xor", [other]);
  }

  not(): Value {
    return this.xor(this.type === "bool" ? 1 : -1);
  }

  /** The kernel must keep `count` within `[0, bits)`. */
  shiftLeft(count: ValueLike): Value {
    return this.#apply("shiftLeft", [count]);
  }

  /** Keeps the sign of a signed type. The kernel must keep `count` within `[0, bits)`. */
  shiftRight(count: ValueLike): Value {
    return this.#apply("shiftRight", [count]);
  }

  less(other: ValueLike): Value {
    return this.type === "bool" ? this.not().and(other) : this.#apply("less", [other], "bool");
  }

  lessEqual(other: ValueLike): Value {
    return this.type === "bool" ? this.not().or(other) : this.#apply("lessEqual", [other], "bool");
  }

  greater(other: ValueLike): Value {
    return this.like(other).less(this);
  }

  greaterEqual(other: ValueLike): Value {
    return this.like(other).lessEqual(this);
  }

  equal(other: ValueLike): Value {
    return this.type === "bool" ? this.xor(other).not() : this.#apply("equal", [other], "bool");
  }

  notEqual(other: ValueLike): Value {
    return this.equal(other).not();
  }

  isNan(): Value {
    return this.isFloat ? this.notEqual(this) : constant("bool", 0);
  }

  /** Integers wrap and floats round. A float truncates to an integer, and the kernel must keep it in range. */
  convert(type: ScalarType): Value {
    if (type === this.type) return this;
    if (type === "bool") return this.notEqual(0);
    return this.type === "bool" ? select(this, constant(type, 1), 0) : this.#apply("convert", [], type);
  }

  /** The bits of a float as an integer of the same width, or the reverse. */
  bitcast(type: ScalarType): Value {
    return this.#apply("bitcast", [], type);
  }
}

export function constant(type: ScalarType, literal: number | bigint): Value {
  const { kind, itemSize } = dtypeInfo[type];
  if (kind === "float") {
    return new Value(
      "constant",
      type,
      [],
      type === "float32" ? Math.fround(Number(literal)) : Number(literal),
    );
  }
  const wrap = kind === "signed" ? BigInt.asIntN : BigInt.asUintN;
  return new Value("constant", type, [], wrap(itemSize * 8, BigInt(literal)));
}

/** `condition ? whenTrue : whenFalse`, but both are computed. At least one of them must be a Value. */
export function select(condition: Value, whenTrue: ValueLike, whenFalse: ValueLike): Value {
  const model = (whenTrue instanceof Value ? whenTrue : whenFalse) as Value;
  if (model.type === "bool") return condition.and(whenTrue).or(condition.not().and(whenFalse));
  return new Value("select", model.type, [condition, model.like(whenTrue), model.like(whenFalse)]);
}

/** `fused` where the processor rounds `mulAdd` once, and `unfused` elsewhere. The other is never computed. */
export function ifFused(fused: Value, unfused: Value): Value {
  return new Value("ifFused", fused.type, [fused, fused.like(unfused)]);
}

/**
 * The platform's own function, in float64. It takes one item at a time, so an everyday kernel keeps it
 * inside `rarely`. Its last bit may differ between platforms.
 */
export function call(name: LibraryFunction, ...operands: Value[]): Value {
  const doubles = operands.map((operand) => operand.convert("float64"));
  return new Value(name, "float64", doubles).convert(operands[0].type);
}
