// Multiplies on WebAssembly. A block of the result stays in scratch memory while the blocks of the
// operands that make it are copied past.
import { WASM_PRODUCT_TILE } from "@ndkit/kernels";
import { dtypeInfo } from "@ndkit/primitives";
import type { GemmGeometry, Job } from "../device.ts";
import { HostJob } from "../host-job.ts";
import { BoxCopier, wordFormat } from "../words.ts";
import { getScratch, placeRegions } from "./scratch.ts";
import { forEachTile, positionOf } from "./tiles.ts";

const BLOCK_ROWS = 256;
const BLOCK_BYTES = 1024;
/** Rows a power of two apart would all compete for the same few places in the cache. */
const SKEW_BYTES = 64;

const roundUp = (value: number, unit: number) => Math.ceil(value / unit) * unit;

export function gemmJob({ kernel, stack, depth, strides, update, ...lengths }: GemmGeometry): Job {
  const size = dtypeInfo[kernel.type].itemSize;
  const { word, perItem } = wordFormat(kernel.type);
  const [rowAxis, columnAxis] = [stack.length, stack.length + 1];
  const [aInner, bInner, cInner] = strides.map((own) => own.slice(-2));
  const blockRows = Math.min(lengths.rows, BLOCK_ROWS);
  const blockColumns = Math.min(lengths.columns, BLOCK_BYTES / size);
  const blockDepth = Math.min(depth, kernel.depth);

  const paddedRows = roundUp(blockRows, WASM_PRODUCT_TILE.rows);
  const rowStride = (roundUp(blockColumns * size, WASM_PRODUCT_TILE.bytes) + SKEW_BYTES) / size;
  // The kernel takes any strides for `a`, so it is copied in the order in which it lies.
  const aIsTransposed = aInner[0] === 1 && aInner[1] !== 1;
  const aStrides = aIsTransposed ? [1, paddedRows + SKEW_BYTES / size] : [blockDepth, 1];
  const aItems = Math.max(paddedRows * aStrides[0], blockDepth * aStrides[1]);
  const regions = [aItems, blockDepth * rowStride, paddedRows * rowStride];
  const { addresses, bytes } = placeRegions(regions.map((items) => items * size));
  const [aAddress, bAddress, cAddress] = addresses;
  const inOrder = (pair: readonly number[]) => (aIsTransposed ? pair.toReversed() : pair);
  const shape = [...stack, lengths.rows, lengths.columns];
  const block = [...stack.map(() => 1), blockRows, blockColumns];

  return new HostJob(([a, b, c]) => {
    const [aWords, bWords, cWords] = [a, b, c].map(({ storage }) => storage.read(word));
    const scratch = getScratch(bytes);
    const words = scratch.words[word];
    const multiply = scratch.compile(kernel);
    forEachTile(shape, block, (start, box) => {
      const [rows, columns] = box.slice(-2);
      const cAt = positionOf(c.offset, strides[2], start);
      words.fill(0, (cAddress / size) * perItem, (cAddress / size + regions[2]) * perItem);
      if (update !== 0) {
        new BoxCopier(perItem, [rows, columns], [rowStride, 1], cInner).copy(
          words,
          cAddress / size,
          cWords,
          cAt,
        );
      }
      for (let k = 0; k < depth; k += blockDepth) {
        const terms = Math.min(blockDepth, depth - k);
        const aCopier = new BoxCopier(perItem, inOrder([rows, terms]), inOrder(aStrides), inOrder(aInner));
        aCopier.copy(
          words,
          aAddress / size,
          aWords,
          positionOf(a.offset, strides[0], start.with(columnAxis, k)),
        );
        const bCopier = new BoxCopier(perItem, [terms, columns], [rowStride, 1], bInner);
        bCopier.copy(
          words,
          bAddress / size,
          bWords,
          positionOf(b.offset, strides[1], start.with(rowAxis, k)),
        );
        const [aRow, aDepth] = [aStrides[0] * size, aStrides[1] * size];
        multiply(
          rows,
          terms,
          columns * size,
          aAddress,
          aRow,
          aDepth,
          bAddress,
          cAddress,
          rowStride * size,
          update,
        );
      }
      new BoxCopier(perItem, [rows, columns], cInner, [rowStride, 1]).copy(
        cWords,
        cAt,
        words,
        cAddress / size,
      );
    });
  });
}
