// Writes a kernel of the FFT as WebAssembly, in which a vector holds one complex double.
import {
  access,
  type Code,
  FunctionBuilder,
  int,
  type Local,
  least,
  minus,
  plus,
  simd,
  times,
} from "../wasm/encoding.ts";
import * as op from "../wasm/instructions.ts";
import { vectorOpcodes } from "../wasm/opcodes.ts";
import { mulAdd, shuffle, vectorConstant } from "../wasm/quads.ts";
import {
  Body,
  COUNTS,
  type Expression,
  type FftKernel,
  Int,
  ITEM_BYTES,
  type Operator,
  SPARE_OFFSET,
  type Statement,
} from "./language.ts";
import { MAX_RADIX } from "./passes.ts";

/** The room that a kernel needs at its `work` address. */
export const fftWorkBytes = () => SPARE_OFFSET + MAX_RADIX * ITEM_BYTES;

const SHIFT_RIGHT = 0x75;

type Spelling = (operands: Code[], literals: readonly number[]) => Code;

const spellings: Record<Exclude<Operator, "variable" | "load" | "loadPart" | "loadItem">, Spelling> = {
  integer: (_, [value]) => int(value),
  vectorBytes: () => int(ITEM_BYTES),
  plus: ([a, b]) => plus(a, b),
  minus: ([a, b]) => minus(a, b),
  times: ([a, b]) => times(a, b),
  least: ([a, b]) => least(a, b),
  half: ([a]) => [a, int(1), SHIFT_RIGHT],
  constant: (_, parts) => vectorConstant("f64", ...parts),
  add: ([a, b]) => simd(vectorOpcodes.add.f64, a, b),
  subtract: ([a, b]) => simd(vectorOpcodes.subtract.f64, a, b),
  multiply: ([a, b]) => simd(vectorOpcodes.multiply.f64, a, b),
  mulAdd: ([a, b, c]) => mulAdd("f64", a, b, c),
  flip: ([a, b]) => simd(vectorOpcodes.xor.i64, a, b),
  swap: ([a]) => shuffle(8, [1, 0], a),
  reals: ([a, b]) => shuffle(8, [0, 2], a, b),
};

/**
 * A module that imports `env.memory`, and exports the kernel as `run`. Its parameters are those of a `Frame`, and then
 * how many tiles to run on, and the bytes from one to the next.
 */
export function emitFftWasm(kernel: FftKernel): Uint8Array<ArrayBuffer> {
  const body = new Body();
  const parameters = body.parameters(7 + COUNTS);
  const [first, firstOther, table, work, rowBytes, ...rest] = parameters;
  const [tiles, tileBytes] = rest.slice(COUNTS);
  body.loop(0, tiles, 1, (i) => {
    const [tile, other] = [first, firstOther].map((start) => body.keep(start.plus(i.times(tileBytes))));
    kernel.write(body, { tile, other, table, work, rowBytes, counts: rest });
  });

  const code = new FunctionBuilder(parameters.length);
  const variables: Partial<Local>[] = code.parameters.map((get) => ({ get }));

  /** V8 does not move a constant from an address into the instruction by itself. */
  function read(opcode: number, address: Expression, offset = 0): Code {
    const [base, term] = address.operands;
    if (address.operator !== "plus" || term.operator !== "integer" || term.literals[0] < 0)
      return access(opcode, offset, spell(address));
    return read(opcode, base, offset + term.literals[0]);
  }

  function spell({ operator, operands, literals }: Expression): Code {
    if (operator === "variable") return variables[literals[0]].get as Code;
    if (operator === "load" || operator === "loadItem") return read(op.load, operands[0]);
    if (operator === "loadPart") return read(op.load64Splat, operands[0]);
    return spellings[operator](operands.map(spell), literals);
  }

  function emit(statement: Statement): void {
    if (statement.kind === "store") {
      code.emit(access(op.store, 0, spell(statement.address), spell(statement.value)));
      return;
    }
    const [number] = statement.variable.literals;
    if (statement.kind === "loop") {
      const { from, limit, step } = statement;
      code.loop(spell(from), spell(limit), step.literals[0] ?? ITEM_BYTES, (get) => {
        variables[number] = { get };
        statement.body.forEach(emit);
      });
      return;
    }
    const value = spell(statement.value);
    if (statement.kind === "assign") code.emit((variables[number] as Local).set(value));
    else variables[number] = statement.variable instanceof Int ? code.integer(value) : code.vector(value);
  }

  body.statements.forEach(emit);
  return code.toModule();
}
