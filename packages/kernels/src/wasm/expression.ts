// Writes a graph of Values as WebAssembly SIMD instructions, with a variable for each primitive.
import { dtypeInfo } from "@ndkit/primitives";
import { checkOperands } from "../language/check.ts";
import { partsOf, type Term, termOf } from "../language/term.ts";
import { type Primitive, type ScalarType, Value } from "../language/value.ts";
import { access, below, type Code, FunctionBuilder, int, plus, simd, times } from "./encoding.ts";
import * as op from "./instructions.ts";
import {
  extractLane,
  forSign,
  type Lanes,
  lanesOf,
  type Opcode,
  scalarOpcodes,
  vectorOpcodes,
} from "./opcodes.ts";
import {
  blend,
  convert,
  eachLane,
  mulAdd,
  type Quad,
  resizeMask,
  shuffle,
  vectorConstant,
  wrap,
} from "./quads.ts";

const opcodes = vectorOpcodes as Record<string, Partial<Record<Lanes, Opcode>> | undefined>;

/** The primitives whose result can leave the range of a narrow integer. */
const overflowing: Primitive[] = ["add", "subtract", "multiply", "shiftLeft"];
/** Those that work on i8 lanes without an opcode of their own. */
const onAnyBytes: Primitive[] = ["input", "constant", "select", "convert", "multiply"];

/** Whether a Value can be computed sixteen items to a register, if its operands can. */
export function fitsBytes({ bits, primitive }: Value): boolean {
  return bits === 8 && (onAnyBytes.includes(primitive) || opcodes[primitive]?.i8 !== undefined);
}

function zip(opcode: number, operands: Quad[]): Quad {
  return operands[0].map((_, register) => simd(opcode, ...operands.map((quad) => quad[register])));
}

const isConstant = ({ primitive }: Value) => primitive === "constant";
const isSame = (a: Value, b: Value) =>
  a === b || (isConstant(a) && isConstant(b) && Object.is(a.literal, b.literal));

/** Reads an item for each of four positions, one lane at a time. */
function loadLanes(type: ScalarType, table: Code, positions: Code): Quad {
  const { itemSize } = dtypeInfo[type];
  const perRegister = 16 / itemSize;
  const quad: Code[] = Array.from({ length: 4 / perRegister }, () => positions);
  for (let item = 0; item < 4; item++) {
    const address = plus(table, times([simd(extractLane.i32, positions), item], int(itemSize)));
    const register = Math.floor(item / perRegister);
    quad[register] = [access(op.loadLane(itemSize), 0, address, quad[register]), item % perRegister];
  }
  return quad;
}

/** A function under construction that can hold Values. Each is computed where it is first needed. */
export class KernelBuilder extends FunctionBuilder {
  /** If so, every Value {@link fitsBytes}, and its "quad" is sixteen items in one register. */
  readonly hasByteLanes: boolean;
  /** The address of each table, by its number among the inputs of the kernel that is being written. */
  tables: readonly Code[] = [];
  /** A mask stays as wide as the lanes that were compared, since it most often selects among such lanes. */
  readonly #quads = new Map<Value, Quad>();
  readonly #constants = new Map<string, Code>();

  /** Its first parameter must never be negative. */
  constructor(parameterCount: number, hasByteLanes: boolean) {
    super(parameterCount);
    this.hasByteLanes = hasByteLanes;
  }

  /** A Value that stands for registers as they are now. */
  input(type: ScalarType, quad: Quad): Value {
    const value = new Value("input", type);
    this.#keep(value, quad);
    return value;
  }

  /** An i32 in every lane. */
  splat(integer: Code): Value {
    return this.input("int32", [simd(op.splatI32, integer)]);
  }

  /** Four int32s, of which the first is `start` and each other is one more than the last. */
  countFrom(start: Code): Value {
    return this.splat(start).add(this.input("int32", [this.constant("i32", 0, 1, 2, 3)]));
  }

  /** A register of these values, over and over. */
  constant(lanes: Lanes, ...values: (number | bigint)[]): Code {
    const key = `${lanes} ${values} ${Object.is(values[0], -0)}`;
    let register = this.#constants.get(key);
    if (register === undefined) {
      // V8 would build a constant afresh at each use, in three instructions. It cannot tell that this is one.
      const zero = simd(op.splatI32, below(this.parameters[0], int(0)));
      register = this.invariant(simd(vectorOpcodes.xor.i32, zero, vectorConstant(lanes, ...values))).get;
      this.#constants.set(key, register);
    }
    return register;
  }

  /** Computes a Value here, if that has not been done. */
  compute(value: Value): Quad {
    const known = this.#quads.get(value);
    if (known !== undefined) return known;
    checkOperands(value);
    if (value.primitive === "ifFused") return this.compute(value.operands[1]);
    if (!isConstant(value)) return this.#keep(value, this.#lower(value));
    const literal = value.literal as number | bigint;
    const register = this.constant(this.#lanesOf(value), value.type === "bool" ? -literal : literal);
    return value.bits === 64 ? [register, register] : [register];
  }

  /** As {@link compute}, but a mask is always one register. */
  quadOf(value: Value): Quad {
    return value.type === "bool" ? this.#maskOf(value, 1) : this.compute(value);
  }

  /** Runs `body` if `condition` holds in any lane. What is first computed there must not be used elsewhere. */
  ifAny(condition: Value, body: () => void): void {
    const mask = this.compute(condition).reduce((a, b) => simd(vectorOpcodes.or.i32, a, b));
    this.branch(simd(op.anyTrue, mask), body);
  }

  /** A term whose lanes are those of `term` from lane `count` on. */
  shiftLanes(term: Term, count: number): Term {
    const shift = (part: Value) => {
      const [low, high] = this.quadOf(part);
      const shifted =
        high === undefined
          ? [shuffle(4, [count, count + 1], low)]
          : [shuffle(8, [count, count + 1], low, high), high];
      return this.input(part.type, shifted);
    };
    return termOf(partsOf(term).map(shift));
  }

  /** Variables that carry terms from one pass of a loop to the next, or out of a branch. */
  carry(initial: Term[]): { read(): Term[]; write(terms: Term[]): void } {
    const quadsOf = (terms: Term[]) => terms.flatMap(partsOf).map((part) => this.quadOf(part));
    const locals = quadsOf(initial).map((quad) => quad.map((code) => this.vector(code)));
    return {
      read: () => {
        let next = 0;
        const readPart = ({ type }: Value) =>
          this.input(
            type,
            locals[next++].map(({ get }) => get),
          );
        return initial.map((term) => termOf(partsOf(term).map(readPart)));
      },
      write: (terms) => {
        this.emit(
          quadsOf(terms).map((quad, i) => quad.map((code, register) => locals[i][register].set(code))),
        );
      },
    };
  }

  #keep(value: Value, quad: Quad): Quad {
    const kept = quad.map((register) => this.vector(register).get);
    this.#quads.set(value, kept);
    return kept;
  }

  #lanesOf({ type }: Value): Lanes {
    return this.hasByteLanes ? "i8" : lanesOf(type);
  }

  #maskOf(condition: Value, registers: number): Quad {
    const mask = this.compute(condition);
    return isConstant(condition) ? Array(registers).fill(mask[0]) : resizeMask(mask, registers);
  }

  #lower(value: Value): Quad {
    const { primitive, type, operands } = value;
    if (primitive === "select") return this.#select(value);
    if (operands[0].type === "bool") return this.#logic(value);
    const quads = operands.map((operand) => this.compute(operand));
    const [a, b, c] = quads;
    const lanes = lanesOf(type);
    switch (primitive) {
      case "load":
        return loadLanes(type, this.tables[Number(value.literal)], a[0]);
      case "mulAdd":
        return a.map((register, i) => mulAdd(lanes, register, b[i], c[i]));
      case "convert":
        return this.hasByteLanes ? a : convert(a, operands[0].type, type);
      case "bitcast":
        return a;
      default: {
        // What has no instruction is a function of the library.
        if (!(primitive in opcodes))
          return eachLane(lanes, lanes, quads, this.callMath(primitive, quads.length));
        const result = this.#arithmetic(value, quads);
        const wraps = overflowing.includes(primitive) && !this.hasByteLanes;
        return wraps ? result.map((register) => wrap(type, register)) : result;
      }
    }
  }

  #select({ operands: [condition, whenTrue, whenFalse] }: Value): Quad {
    const [a, b] = [this.compute(whenTrue), this.compute(whenFalse)];
    const [lesser, greater] = condition.operands;
    if (condition.primitive === "less" && whenTrue.isFloat && lesser.type === whenTrue.type) {
      const lanes = lanesOf(whenTrue.type) as "f32" | "f64";
      if (isSame(whenTrue, lesser) && isSame(whenFalse, greater)) return zip(op.pseudoMin[lanes], [b, a]);
      if (isSame(whenTrue, greater) && isSame(whenFalse, lesser)) return zip(op.pseudoMax[lanes], [b, a]);
    }
    return this.#maskOf(condition, a.length).map((mask, i) => blend(a[i], b[i], mask));
  }

  /** `and`, `or` or `xor` of masks. */
  #logic({ primitive, operands }: Value): Quad {
    const [first, second] = operands;
    if (primitive === "xor" && second.literal === 1n && isConstant(second) && first.primitive === "equal") {
      checkOperands(first);
      const compared = first.operands.map((operand) => this.compute(operand));
      return zip(vectorOpcodes.equal[this.#lanesOf(first.operands[0])] + 1, compared);
    }
    const isWide = operands.every((operand) => this.compute(operand).length === 2 || isConstant(operand));
    const masks = operands.map((operand) => this.#maskOf(operand, isWide ? 2 : 1));
    return zip(opcodes[primitive]?.i32 as number, masks);
  }

  /** A primitive whose operands are all numbers of one type. */
  #arithmetic({ primitive, operands: [first, second] }: Value, quads: Quad[]): Quad {
    if (primitive === "multiply" && this.hasByteLanes) {
      const [low, high] = [op.multiplyLowBytes, op.multiplyHighBytes].map((half) => zip(half, quads));
      return [
        shuffle(
          1,
          Array.from({ length: 16 }, (_, lane) => 2 * lane),
          low,
          high,
        ),
      ];
    }
    const opcode = opcodes[primitive]?.[this.#lanesOf(first)];
    const shifts = primitive === "shiftLeft" || primitive === "shiftRight";
    if (opcode === undefined || (shifts && !isConstant(second))) {
      const lanes = lanesOf(first.type);
      return eachLane(
        lanes,
        lanes,
        quads,
        forSign(scalarOpcodes[primitive]?.[lanes] as Opcode, first.isSigned),
      );
    }
    const chosen = forSign(opcode, first.isSigned);
    if (shifts) return quads[0].map((register) => simd(chosen, register, int(Number(second.literal))));
    if (first.type === "uint64" && (primitive === "less" || primitive === "lessEqual")) {
      // Flipping the top bits makes a signed comparison give the unsigned answer.
      const topBit = this.constant("i64", 1n << 63n);
      const flip = (quad: Quad) => zip(vectorOpcodes.xor.i64, [quad, [topBit, topBit]]);
      return zip(chosen, quads.map(flip));
    }
    return zip(chosen, quads);
  }
}
