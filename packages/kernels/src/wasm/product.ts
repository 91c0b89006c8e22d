// The product template as WebAssembly. Each strip of columns of `b` is packed into a panel, which then stays in the
// first-level cache while the rows of `a` go past it.
import { dtypeInfo } from "@ndkit/primitives";
import type { GemmKernel } from "../language/templates.ts";
import {
  access,
  below,
  type Code,
  equals,
  FunctionBuilder,
  int,
  least,
  minus,
  plus,
  simd,
  times,
} from "./encoding.ts";
import * as op from "./instructions.ts";
import { lanesOf, vectorOpcodes } from "./opcodes.ts";
import { mulAdd, vectorConstant } from "./quads.ts";

/** A block of the result is rounded up to whole tiles of this size. The panel has that many bytes for each term. */
export const WASM_PRODUCT_TILE = { rows: 4, bytes: 32 };

export function buildProduct({ type }: GemmKernel): FunctionBuilder {
  const code = new FunctionBuilder(13);
  const [
    rows,
    depth,
    columns,
    a,
    aRowStride,
    aDepthStride,
    b,
    bDepthStride,
    bColumnStride,
    c,
    cRowStride,
    panel,
    update,
  ] = code.parameters;
  const lanes = lanesOf(type);
  const { itemSize } = dtypeInfo[type];
  const { bytes } = WASM_PRODUCT_TILE;
  const tileRows = Array.from({ length: WASM_PRODUCT_TILE.rows }, (_, row) => int(row));
  const offsets = Array.from({ length: bytes / 16 }, (_, register) => 16 * register);
  const panelEnd = code.integer(plus(panel, times(depth, int(bytes)))).get;
  /** Spare rows and columns repeat the last. */
  const within = (index: Code, length: Code) => least(index, minus(length, int(1)));

  const pack = (start: Code, read: (from: Code, offset: number) => Code) => {
    const from = code.integer(start);
    code.loop(panel, panelEnd, bytes, (to) => {
      code.emit(offsets.map((offset) => access(op.store, offset, to, read(from.get, offset))));
      code.emit(from.set(plus(from.get, bDepthStride)));
    });
  };
  const packDense = (column: Code) =>
    pack(plus(b, times(column, int(itemSize))), (from, offset) => access(op.load, offset, from));
  const packStrided = (column: Code) => {
    const places = Array.from(
      { length: bytes / itemSize },
      (_, lane) => code.integer(times(within(plus(column, int(lane)), columns), bColumnStride)).get,
    );
    pack(b, (from, offset) => {
      const [first, ...others] = places.slice(offset / itemSize, (offset + 16) / itemSize);
      return others.reduce(
        (register, place, i) => [access(op.loadLane(itemSize), 0, plus(from, place), register), i + 1],
        access(op.loadSplat(itemSize), 0, plus(from, first)),
      );
    });
  };

  code.loop(int(0), columns, bytes / itemSize, (column) => {
    code.branch(
      equals(bColumnStride, int(itemSize)),
      () => packDense(column),
      () => packStrided(column),
    );
    code.loop(int(0), rows, WASM_PRODUCT_TILE.rows, (top) => {
      const sums = tileRows.map(() => offsets.map(() => code.vector(vectorConstant(lanes, 0))));
      const lefts = tileRows.map(
        (row) => code.integer(plus(a, times(within(plus(top, row), rows), aRowStride))).get,
      );
      const along = code.integer(int(0));
      code.loop(panel, panelEnd, bytes, (right) => {
        const terms = offsets.map((offset) => code.vector(access(op.load, offset, right)).get);
        for (const [r, left] of lefts.entries()) {
          const factor = code.vector(access(op.loadSplat(itemSize), 0, plus(left, along.get))).get;
          code.emit(sums[r].map((sum, v) => sum.set(mulAdd(lanes, factor, terms[v], sum.get))));
        }
        code.emit(along.set(plus(along.get, aDepthStride)));
      });
      const store = (combine: number, startsAfresh: boolean) => () => {
        for (const [r, row] of tileRows.entries()) {
          const target = code.integer(
            plus(plus(c, times(column, int(itemSize))), times(plus(top, row), cRowStride)),
          ).get;
          const before = (v: number) =>
            startsAfresh ? vectorConstant(lanes, 0) : access(op.load, offsets[v], target);
          code.emit(
            offsets.map((offset, v) =>
              access(op.store, offset, target, simd(combine, before(v), sums[r][v].get)),
            ),
          );
        }
      };
      const { add, subtract } = vectorOpcodes;
      code.branch(
        update,
        () => code.branch(below(update, int(0)), store(subtract[lanes], false), store(add[lanes], false)),
        store(add[lanes], true),
      );
    });
  });
  return code;
}
