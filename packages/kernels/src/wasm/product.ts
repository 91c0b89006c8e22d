// The product template as WebAssembly.
import { dtypeInfo } from "@ndkit/primitives";
import type { ProductKernel } from "../language/templates.ts";
import { access, below, FunctionBuilder, int, plus, simd, times } from "./encoding.ts";
import * as op from "./instructions.ts";
import { lanesOf, vectorOpcodes } from "./opcodes.ts";
import { mulAdd, vectorConstant } from "./quads.ts";

/** A block of a product is rounded up to whole tiles of this size. */
export const WASM_PRODUCT_TILE = { rows: 4, bytes: 32 };

export function buildProduct({ type }: ProductKernel): FunctionBuilder {
  const code = new FunctionBuilder(10);
  const [rows, depth, rowBytes, a, aRowStride, aDepthStride, b, c, rowStride, update] = code.parameters;
  const lanes = lanesOf(type);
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
          code.emit(sums[r].map((sum, v) => sum.set(mulAdd(lanes, factor, columns[v], sum.get))));
        }
        code.emit(left.set(plus(left.get, aDepthStride)), right.set(plus(right.get, rowStride)));
      });
      const store = (combine: number) => () => {
        for (const [r, row] of tileRows.entries()) {
          const target = code.integer(plus(plus(c, column), times(plus(top, row), rowStride))).get;
          const total = (v: number) => simd(combine, access(op.load, offsets[v], target), sums[r][v].get);
          code.emit(offsets.map((offset, v) => access(op.store, offset, target, total(v))));
        }
      };
      code.branch(
        below(update, int(0)),
        store(vectorOpcodes.subtract[lanes]),
        store(vectorOpcodes.add[lanes]),
      );
    });
  });
  return code;
}
