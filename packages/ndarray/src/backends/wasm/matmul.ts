// Multiplies on WebAssembly. A block of the result stays in scratch memory while the blocks of the
// operands that make it are copied past.
import { summandKernels, WASM_PRODUCT_TILE } from "@ndkit/kernels";
import { dtypeInfo } from "@ndkit/primitives";
import { copyInto } from "../../engine/compute.ts";
import type { MatmulOperation } from "../../engine/operations.ts";
import { reduce } from "../../engine/reduce.ts";
import { BoxCopier, wordFormat } from "../../engine/words.ts";
import { getScratch } from "./scratch.ts";
import { forEachTile, positionOf } from "./tiles.ts";

const BLOCK_ROWS = 256;
const BLOCK_BYTES = 1024;
/** Rows a power of two apart would all compete for the same few places in the cache. */
const SKEW_BYTES = 64;

const roundUp = (value: number, unit: number) => Math.ceil(value / unit) * unit;

/** A product with a column would leave most of a register tile idle, so it is a reduction of the rows instead. */
function multiplyByColumn({ kernel, a, b, output }: MatmulOperation): void {
  const { first, merge } = summandKernels("dot", kernel.type);
  const row = b.swap(a.ndim - 2, a.ndim - 1).broadcastTo("matmul", a.shape);
  const [totals] = reduce(first, merge, a, [a.ndim - 1], output.shape, [row]);
  copyInto(output, totals);
  totals.storage.dispose();
}

export function runMatmul(operation: MatmulOperation): void {
  const { kernel, a, b, output, update } = operation;
  if (output.shape.at(-1) === 1 && update === 0) {
    multiplyByColumn(operation);
    return;
  }
  const size = dtypeInfo[kernel.type].itemSize;
  const { word, perItem } = wordFormat(kernel.type);
  const [aWords, bWords, cWords] = [a, b, output].map(({ storage }) => storage.readElements(word));
  const [rowAxis, columnAxis] = [output.ndim - 2, output.ndim - 1];
  const depth = a.shape[columnAxis];
  const blockRows = Math.min(output.shape[rowAxis], BLOCK_ROWS);
  const blockColumns = Math.min(output.shape[columnAxis], BLOCK_BYTES / size);
  const blockDepth = Math.min(depth, kernel.depth);

  const paddedRows = roundUp(blockRows, WASM_PRODUCT_TILE.rows);
  const rowStride = (roundUp(blockColumns * size, WASM_PRODUCT_TILE.bytes) + SKEW_BYTES) / size;
  // The kernel takes any strides for `a`, so it is copied in the order in which it lies.
  const aIsTransposed = a.strides[rowAxis] === 1 && a.strides[columnAxis] !== 1;
  const aStrides = aIsTransposed ? [1, paddedRows + SKEW_BYTES / size] : [blockDepth, 1];
  const aItems = Math.max(paddedRows * aStrides[0], blockDepth * aStrides[1]);
  const regions = [aItems, blockDepth * rowStride, paddedRows * rowStride];
  const scratch = getScratch();
  const [aAddress, bAddress, cAddress] = scratch.reserve(regions.map((items) => items * size));
  const words = scratch.words(kernel.type);
  const multiply = scratch.compile(kernel);

  const inOrder = (pair: readonly number[]) => (aIsTransposed ? pair.toReversed() : pair);
  const block = [...output.shape.slice(0, -2).fill(1), blockRows, blockColumns];
  forEachTile(output.shape, block, (start, lengths) => {
    const [rows, columns] = lengths.slice(-2);
    words.fill(0, (cAddress / size) * perItem, (cAddress / size + regions[2]) * perItem);
    if (update !== 0) {
      const oldCopier = new BoxCopier(perItem, [rows, columns], [rowStride, 1], output.strides.slice(-2));
      oldCopier.copy(words, cAddress / size, cWords, positionOf(output, start));
    }
    for (let k = 0; k < depth; k += blockDepth) {
      const terms = Math.min(blockDepth, depth - k);
      const aCopier = new BoxCopier(
        perItem,
        inOrder([rows, terms]),
        inOrder(aStrides),
        inOrder(a.strides.slice(-2)),
      );
      aCopier.copy(words, aAddress / size, aWords, positionOf(a, start.with(columnAxis, k)));
      const bCopier = new BoxCopier(perItem, [terms, columns], [rowStride, 1], b.strides.slice(-2));
      bCopier.copy(words, bAddress / size, bWords, positionOf(b, start.with(rowAxis, k)));
      multiply(
        rows,
        terms,
        columns * size,
        aAddress,
        aStrides[0] * size,
        aStrides[1] * size,
        bAddress,
        cAddress,
        rowStride * size,
        update,
      );
    }
    const cCopier = new BoxCopier(perItem, [rows, columns], output.strides.slice(-2), [rowStride, 1]);
    cCopier.copy(cWords, positionOf(output, start), words, cAddress / size);
  });
}
