// Writes a graph of Values as WebAssembly SIMD instructions, with a variable for each primitive.
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { checkOperands } from "../language/check.ts";
import { memoryFormat, partsOf, type Term, termOf } from "../language/term.ts";
import { type Primitive, type Scalar, Value } from "../language/value.ts";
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
  convert,
  eachLane,
  loadQuads,
  mulAdd,
  narrow,
  type Quad,
  shuffle,
  storeQuads,
  vectorConstant,
  wrap,
} from "./quads.ts";

/** The parameters that come before the address of the first input. */
export const EXTENT_PARAMETERS = 4;

/** The primitives whose result can leave the range of a narrow integer. */
const overflowing: Primitive[] = ["add", "subtract", "multiply", "shiftLeft"];

function zip(opcode: number, operands: Quad[]): Quad {
  return operands[0].map((_, register) => simd(opcode, ...operands.map((quad) => quad[register])));
}

/** Translates a primitive whose operands all have one type. */
function lowerUniform({ primitive, operands: [first, second] }: Value, operands: Quad[]): Quad {
  const lanes = lanesOf(first.type);
  const opcode = (vectorOpcodes as Record<string, Partial<Record<Lanes, Opcode>>>)[primitive][lanes];
  const shifts = primitive === "shiftLeft" || primitive === "shiftRight";
  if (opcode === undefined || (shifts && second.primitive !== "constant")) {
    return eachLane(
      lanes,
      lanes,
      operands,
      forSign(scalarOpcodes[primitive]?.[lanes] as Opcode, first.isSigned),
    );
  }
  const chosen = forSign(opcode, first.isSigned);
  if (shifts) return operands[0].map((register) => simd(chosen, register, int(Number(second.literal))));
  if (first.type === "uint64" && (primitive === "less" || primitive === "lessEqual")) {
    // Flipping the top bits makes a signed comparison give the unsigned answer.
    const topBit = vectorConstant("i64", 1n << 63n);
    const flip = (quad: Quad) => zip(vectorOpcodes.xor.i64, [quad, [topBit, topBit]]);
    return zip(chosen, operands.map(flip));
  }
  return zip(chosen, operands);
}

/** Reads an item for each of four positions, one lane at a time. */
function loadLanes(type: Scalar, table: Code, positions: Code): Quad {
  const perRegister = 16 / dtypeInfo[type].itemSize;
  const quad: Code[] = Array.from({ length: 4 / perRegister }, () => positions);
  for (let item = 0; item < 4; item++) {
    const address = addressOf(type, table, [simd(extractLane.i32, positions), item]);
    const register = Math.floor(item / perRegister);
    const opcode = perRegister === 4 ? op.load32Lane : op.load64Lane;
    quad[register] = [access(opcode, 0, address, quad[register]), item % perRegister];
  }
  return quad;
}

function lower(value: Value, operands: Quad[], code: FunctionBuilder): Quad {
  const { primitive, type } = value;
  const lanes = lanesOf(type);
  const [a, b, c] = operands;
  switch (primitive) {
    case "constant": {
      const literal = value.literal as number | bigint;
      // V8 would build a constant afresh at each use, in three instructions. It cannot tell that this is one.
      const zero = simd(op.splatI32, below(code.parameters[0], int(0)));
      const bits = vectorConstant(lanes, type === "bool" ? -literal : literal);
      const register = code.invariant(simd(vectorOpcodes.xor.i32, zero, bits)).get;
      return value.bits === 64 ? [register, register] : [register];
    }
    case "load":
      return loadLanes(type, code.parameters[EXTENT_PARAMETERS + Number(value.literal)], a[0]);
    case "mulAdd":
      return a.map((register, i) => mulAdd(lanes, register, b[i], c[i]));
    case "select": {
      const mask = value.bits === 64 ? [shuffle(4, [0, 0, 1, 1], a[0]), shuffle(4, [2, 2, 3, 3], a[0])] : a;
      return zip(op.bitselect, [b, c, mask]);
    }
    case "convert":
      return convert(a, value.operands[0].type, type);
    case "bitcast":
      return a;
    default: {
      // What has no instruction is a function of the library.
      if (!(primitive in vectorOpcodes))
        return eachLane(lanes, lanes, operands, code.callMath(primitive, operands.length));
      const result = lowerUniform(value, operands);
      if (type === "bool" && result.length === 2) return [narrow(result)];
      return overflowing.includes(primitive) ? result.map((register) => wrap(type, register)) : result;
    }
  }
}

/** A function under construction that can hold Values. Each is computed where it is first needed. */
export class KernelBuilder extends FunctionBuilder {
  readonly #quads = new Map<Value, Quad>();

  /** A Value that stands for registers as they are now. */
  input(type: Scalar, quad: Quad): Value {
    const value = new Value("input", type);
    this.#keep(value, quad);
    return value;
  }

  /** An i32 in every lane. */
  splat(integer: Code): Value {
    return this.input("int32", [simd(op.splatI32, integer)]);
  }

  /** Four int32s, one for each lane. */
  lanes(...values: number[]): Value {
    return this.input("int32", [vectorConstant("i32", ...values)]);
  }

  quadOf(value: Value): Quad {
    const known = this.#quads.get(value);
    if (known !== undefined) return known;
    checkOperands(value);
    const { primitive } = value;
    if (primitive === "ifFused") return this.quadOf(value.operands[1]);
    const operands = value.operands.map((operand) => this.quadOf(operand));
    return this.#keep(value, lower(value, operands, this));
  }

  /** Reads items `index` to `index + 3` of the array at `base`. */
  load(dtype: NumericDType, base: Code, index: Code): Term {
    const { type, parts } = memoryFormat(dtype);
    return termOf(
      loadQuads(type, parts, addressOf(dtype, base, index)).map((quad) => this.input(type, quad)),
    );
  }

  store(dtype: NumericDType, base: Code, index: Code, term: Term): void {
    const quads = partsOf(term).map((part) => this.quadOf(part));
    this.emit(storeQuads(memoryFormat(dtype).type, quads, addressOf(dtype, base, index)));
  }

  /** Variables that carry terms from one pass of a loop to the next. */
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
}

function addressOf(dtype: NumericDType, base: Code, index: Code): Code {
  return plus(base, times(index, int(dtypeInfo[dtype].itemSize)));
}
