// The three templates as WebAssembly. No loop has a scalar tail: it runs on past the end of its tile, and
// what it reads and writes there is never used. So the last items cannot be treated differently.
import { dtypeInfo } from "@ndkit/primitives";
import {
  ACCUMULATORS,
  type Kernel,
  type MapKernel,
  type ProductKernel,
  type ReduceKernel,
} from "../language/templates.ts";
import type { Term } from "../language/term.ts";
import {
  access,
  below,
  both,
  type Code,
  equals,
  FunctionBuilder,
  int,
  minus,
  plus,
  simd,
  times,
} from "./encoding.ts";
import { KernelBuilder } from "./expression.ts";
import { lanesOf, op, vectorOpcodes } from "./opcodes.ts";
import { vectorConstant } from "./quads.ts";

/** The spare items that must follow every tile. */
export const WASM_TILE_PADDING = 8;
/** A block of a product is rounded up to whole tiles of this size. */
export const WASM_PRODUCT_TILE = { rows: 4, bytes: 32 };

const EXTENT_PARAMETERS = 4;

function begin({ inputs, outputs }: Kernel) {
  const code = new KernelBuilder(EXTENT_PARAMETERS + inputs.length + outputs.length);
  const [outer, length, inner, first, ...addresses] = code.parameters;
  const targets = addresses.slice(inputs.length);
  return {
    code,
    extent: { outer, length, inner, first },
    loadInputs: (index: Code) => inputs.map((dtype, i) => code.load(dtype, addresses[i], index)),
    loadOutputs: (index: Code) => outputs.map((dtype, i) => code.load(dtype, targets[i], index)),
    storeOutputs: (index: Code, terms: Term[]) => {
      for (const [i, dtype] of outputs.entries()) code.store(dtype, targets[i], index, terms[i]);
    },
  };
}

function buildMap(kernel: MapKernel): FunctionBuilder {
  const { code, extent, loadInputs, storeOutputs } = begin(kernel);
  code.loop(int(0), extent.length, 4, (i) => storeOutputs(i, [kernel.body(loadInputs(i))]));
  return code;
}

function buildReduce(kernel: ReduceKernel): FunctionBuilder {
  const { code, extent, loadInputs, loadOutputs, storeOutputs } = begin(kernel);
  const { outer, length, inner, first } = extent;

  /** The states of four neighbours in memory, whose positions step by `spacing`. */
  const statesAt = (o: Code, position: Code, column: Code, spacing: number) => {
    const steps = vectorConstant("i32", 0, spacing, 2 * spacing, 3 * spacing);
    const positions = simd(vectorOpcodes.add.i32, simd(op.splatI32, plus(first, position)), steps);
    const index = plus(times(plus(times(o, length), position), inner), column);
    return kernel.start(loadInputs(index), code.input("int32", [positions]));
  };

  const finishInOrder = (o: Code, column: Code, state: Term[], from: Code) => {
    const total = code.carry(state);
    code.loop(from, length, 1, (i) => total.write(kernel.combine(total.read(), statesAt(o, i, column, 0))));
    storeOutputs(plus(times(o, inner), column), total.read());
  };

  const alongRow = (o: Code) => {
    const starts = Array.from({ length: ACCUMULATORS / 4 }, (_, quad) => int(4 * quad));
    const quads = starts.map((start) => code.carry(statesAt(o, start, int(0), 1)));
    const rest = code.loop(int(ACCUMULATORS), minus(length, int(ACCUMULATORS - 1)), ACCUMULATORS, (i) => {
      for (const [q, quad] of quads.entries()) {
        quad.write(kernel.combine(quad.read(), statesAt(o, plus(i, starts[q]), int(0), 1)));
      }
    });
    let states = quads.map((quad) => quad.read());
    while (states.length > 1) {
      const upper = states.splice(states.length / 2);
      states = states.map((state, q) => kernel.combine(state, upper[q]));
    }
    // The last two folds are within one quad. Reading it back further along lines up its lanes.
    let [state] = states;
    for (const half of [2, 1]) {
      storeOutputs(o, state);
      state = kernel.combine(state, loadOutputs(plus(o, int(half))));
    }
    finishInOrder(o, int(0), state, rest.get);
  };

  const downColumns = (o: Code) => {
    code.loop(int(0), inner, 4, (column) => finishInOrder(o, column, statesAt(o, int(0), column, 0), int(1)));
  };

  code.branch(
    both(equals(inner, int(1)), below(int(ACCUMULATORS - 1), length)),
    () => code.loop(int(0), outer, 1, alongRow),
    () => code.loop(int(0), outer, 1, downColumns),
  );
  return code;
}

function buildProduct({ type }: ProductKernel): FunctionBuilder {
  const code = new FunctionBuilder(9);
  const [rows, depth, rowBytes, a, aRowStride, aDepthStride, b, c, rowStride] = code.parameters;
  const lanes = lanesOf(type);
  const [add, multiply] = [vectorOpcodes.add[lanes], vectorOpcodes.multiply[lanes]];
  const loadSplat = dtypeInfo[type].itemSize === 8 ? op.load64Splat : op.load32Splat;
  const tileRows = Array.from({ length: WASM_PRODUCT_TILE.rows }, (_, row) => int(row));
  const offsets = Array.from({ length: WASM_PRODUCT_TILE.bytes / 16 }, (_, register) => 16 * register);

  code.loop(int(0), rowBytes, WASM_PRODUCT_TILE.bytes, (column) => {
    code.loop(int(0), rows, WASM_PRODUCT_TILE.rows, (top) => {
      const sums = tileRows.map(() => offsets.map(() => code.vector(vectorConstant(lanes, 0))));
      const left = code.integer(plus(a, times(top, aRowStride)));
      const right = code.integer(plus(b, column));
      code.loop(int(0), depth, 1, () => {
        const columns = offsets.map((offset) => code.vector(access(op.load, offset, right.get)).get);
        for (const [r, row] of tileRows.entries()) {
          const factor = code.vector(access(loadSplat, 0, plus(left.get, times(row, aRowStride)))).get;
          code.emit(sums[r].map((sum, v) => sum.set(simd(add, sum.get, simd(multiply, factor, columns[v])))));
        }
        code.emit(left.set(plus(left.get, aDepthStride)), right.set(plus(right.get, rowStride)));
      });
      for (const [r, row] of tileRows.entries()) {
        const target = code.integer(plus(plus(c, column), times(plus(top, row), rowStride))).get;
        const total = (v: number) => simd(add, access(op.load, offsets[v], target), sums[r][v].get);
        code.emit(offsets.map((offset, v) => access(op.store, offset, target, total(v))));
      }
    });
  });
  return code;
}

/**
 * A module that imports `env.memory` and exports the kernel as `run`. All its parameters are integers.
 *
 * - A map or reduce kernel takes `outer, length, inner, first`, then the address of each input and output.
 *   A map reads only `length`. `first` is the position of the tile along the reduced axis.
 * - A product kernel takes `rows, depth, rowBytes, a, aRowStride, aDepthStride, b, c, rowStride`, with
 *   strides in bytes, and adds `a × b` to `c`. `b` and `c` are row-major, and share `rowStride`.
 */
export function emitWasm(kernel: Kernel): Uint8Array<ArrayBuffer> {
  if (kernel.template === "product") return buildProduct(kernel).toModule();
  return (kernel.template === "map" ? buildMap(kernel) : buildReduce(kernel)).toModule();
}
