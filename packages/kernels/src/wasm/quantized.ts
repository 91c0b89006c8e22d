// The quantised product template as WebAssembly.
import type { QuantizedKernel } from "../language/templates.ts";
import { widenHalf } from "../math/halves.ts";
import { RUN_ITEMS } from "../ops/block-formats.ts";
import {
  decodeStripe,
  maskStripe,
  multiplyStripes,
  periodOf,
  type ReadPieces,
  roundStripe,
  STRIPE_VECTORS,
  stripeOf,
  type VectorOperation,
  type Vectors,
  vectorsOf,
} from "../quantized.ts";
import { access, type Code, type FunctionBuilder, int, minus, plus, simd, times } from "./encoding.ts";
import { KernelBuilder } from "./expression.ts";
import * as op from "./instructions.ts";
import { vectorOpcodes } from "./opcodes.ts";
import { blend, isRelaxed, mulAdd, shuffle } from "./quads.ts";

const LANES = 4;

/** The bytes of a stripe, the items that it stands for, and the rows of x that share the decoding of a stripe of weights. */
export const WASM_STRIPE = { bytes: 16 * STRIPE_VECTORS, items: LANES * RUN_ITEMS, sharers: 4 };

const opcodes: Record<Exclude<VectorOperation, "widenHalf" | "mulAddFloats">, number> = {
  and: vectorOpcodes.and.i32,
  or: vectorOpcodes.or.i32,
  xor: vectorOpcodes.xor.i32,
  add: vectorOpcodes.add.i32,
  multiply: vectorOpcodes.multiply.i32,
  maximum: op.maximumI32,
  toFloat: op.i32ToF32[0],
  multiplyFloats: vectorOpcodes.multiply.f32,
  divideFloats: vectorOpcodes.divide.f32,
};

function vectorsIn(code: KernelBuilder): Vectors<Code> {
  const keep = (instructions: Code) => code.vector(instructions).get;
  const constant = (words: readonly number[]) => code.constant("i32", ...words.map((word) => word | 0));
  const shifted = (opcode: number, v: Code, count: number) => (count === 0 ? v : simd(opcode, v, int(count)));
  const right = (v: Code, count: number) => shifted(vectorOpcodes.shiftRight.i32[1], v, count);
  const oddBytes = (v: Code) => shifted(op.shiftRightI16, v, 8);
  const evenBytes = (v: Code) => oddBytes(shifted(op.shiftLeftI16, v, 8));
  const add = (a: Code, b: Code) => simd(opcodes.add, a, b);
  return {
    lanes: LANES,
    constant,
    pick: (a, b, words) => keep(shuffle(4, [...words], a, b)),
    // An instruction shifts all its lanes alike.
    shiftRight(v, counts) {
      const [first, ...others] = new Set(counts);
      const lanesOf = (count: number) => constant(counts.map((own) => -(own === count)));
      return keep(
        others.reduce((rest, count) => blend(right(v, count), rest, lanesOf(count)), right(v, first)),
      );
    },
    shiftLeft: (v, count) => keep(shifted(vectorOpcodes.shiftLeft.i32, v, count)),
    apply(operation, ...operands) {
      const [a, b, c] = operands;
      if (operation === "widenHalf") return code.compute(widenHalf("float16", code.input("uint32", [a])))[0];
      return keep(
        operation === "mulAddFloats" ? mulAdd("f32", a, b, c) : simd(opcodes[operation], ...operands),
      );
    },
    dot: (start, codes, x, bits) =>
      keep(
        codes.reduce((sum, own, i) => {
          if (bits < 8 && isRelaxed()) return simd(op.dotBytes, x[i], own, sum);
          const halves = [evenBytes, oddBytes].map((half) => simd(op.dotI16, half(own), half(x[i])));
          return halves.reduce(add, sum);
        }, start),
      ),
  };
}

function readerOf(code: FunctionBuilder, address: Code): ReadPieces<Code> {
  const loaded = new Map<number, Code>();
  return ([offset]) => {
    if (!loaded.has(offset)) loaded.set(offset, code.vector(access(op.load, offset, address)).get);
    return loaded.get(offset) as Code;
  };
}

/** `index.ts` gives the parameters. */
export function buildQuantized({ format }: QuantizedKernel): FunctionBuilder {
  const code = new KernelBuilder(10, false);
  const [rows, depth, columns, items, stripes, stripesPerRow, blocks, blocksStride, c, cRowStride] =
    code.parameters;
  const vectors = vectorsIn(code);
  const period = periodOf(format, LANES);
  const xStride = code.integer(times(stripesPerRow, int(WASM_STRIPE.bytes))).get;

  code.branch(items, () => {
    code.loop(int(0), times(rows, stripesPerRow), 1, (index) => {
      const source = code.integer(plus(items, times(index, int(4 * WASM_STRIPE.items)))).get;
      const target = code.integer(plus(stripes, times(index, int(WASM_STRIPE.bytes)))).get;
      const stripe = roundStripe(vectors, format, readerOf(code, source));
      code.emit(vectorsOf(stripe).map((v, i) => access(op.store, 16 * i, target, v)));
    });
  });

  const multiplyRows = (count: number) => (row: Code) => {
    code.loop(int(0), columns, 1, (column) => {
      const bytes = code.integer(plus(blocks, times(column, blocksStride)));
      const xs = Array.from({ length: count }, (_, i) =>
        code.integer(plus(stripes, times(plus(row, int(i)), xStride))),
      );
      const totals = xs.map(() => code.vector(vectors.constant([0])));
      code.loop(int(0), depth, period.items, (k) => {
        const read = readerOf(code, bytes.get);
        for (let stripe = 0; stripe < period.stripes; stripe++) {
          let weights = decodeStripe(vectors, format, read, stripe);
          if (period.items > format.items) {
            const starts = vectors.constant([0, 1, 2, 3].map((lane) => lane * RUN_ITEMS));
            const mask = simd(vectorOpcodes.less.i32[0], starts, simd(op.splatI32, minus(depth, k)));
            weights = maskStripe(vectors, weights, code.vector(mask).get);
          }
          for (const [i, total] of totals.entries()) {
            const readX = readerOf(code, xs[i].get);
            const x = stripeOf((v) => readX([stripe * WASM_STRIPE.bytes + 16 * v]), true);
            code.emit(total.set(multiplyStripes(vectors, format, total.get, weights, x)));
          }
        }
        code.emit(bytes.set(plus(bytes.get, int(period.bytes))));
        code.emit(xs.map((x) => x.set(plus(x.get, int(period.stripes * WASM_STRIPE.bytes)))));
      });
      for (const [i, total] of totals.entries()) {
        for (const picks of [
          [1, 0, 3, 2],
          [2, 3, 0, 1],
        ])
          code.emit(total.set(simd(vectorOpcodes.add.f32, total.get, shuffle(4, picks, total.get))));
        const target = plus(plus(c, times(plus(row, int(i)), cRowStride)), times(column, int(4)));
        code.emit(access(op.storeLane(4), 0, target, total.get), 0);
      }
    });
  };
  const { sharers } = WASM_STRIPE;
  const rest = code.loop(int(0), minus(rows, int(sharers - 1)), sharers, multiplyRows(sharers));
  code.loop(rest.get, rows, 1, multiplyRows(1));
  return code;
}
