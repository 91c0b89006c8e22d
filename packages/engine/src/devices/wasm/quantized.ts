// Multiplies by a matrix in blocks on WebAssembly. Some rows are rounded in the scratch, and the blocks are copied past.
import { BLOCK_SLACK_BYTES, WASM_STRIPE } from "@ndkit/kernels";
import type { Job, QuantizedGeometry } from "../device.ts";
import { HostJob } from "../host-job.ts";
import { copyRun, copyRuns } from "../words.ts";
import { moduleFor } from "./modules.ts";
import { getScratch, Regions } from "./scratch.ts";

/** The items of x, and the bytes of blocks, that are in the scratch at a time. */
const BATCH_ITEMS = 2 ** 16;
const BLOCK_BYTES = 2 ** 14;

export function quantizedJob({ kernel, rows, depth, columns, strides }: QuantizedGeometry): Job {
  const { items, bytes } = kernel.format;
  const [xStride, blocksStride, cStride] = strides;
  const stripesPerRow = Math.ceil(depth / WASM_STRIPE.items);
  const [padded, rowBytes] = [stripesPerRow * WASM_STRIPE.items, (depth / items) * bytes];
  const { sharers } = WASM_STRIPE;
  const batchRows = Math.min(rows, sharers * Math.ceil(BATCH_ITEMS / padded / sharers));
  const blockColumns = Math.min(columns, Math.ceil(BLOCK_BYTES / rowBytes));

  const regions = new Regions();
  const itemsAt = regions.add(4 * batchRows * padded);
  const stripesAt = regions.add(batchRows * stripesPerRow * WASM_STRIPE.bytes);
  const blocksAt = regions.add(blockColumns * rowBytes + bytes + BLOCK_SLACK_BYTES);
  const sumsAt = regions.add(4 * batchRows * blockColumns);
  const module = moduleFor(kernel);

  return new HostJob(function* ([x, blocks, c], isDue) {
    const scratch = getScratch(regions.bytes);
    const multiply = scratch.instantiate(module);
    for (let row = 0; row < rows; row += batchRows) {
      const count = Math.min(batchRows, rows - row);
      const { int32 } = scratch.words;
      if (padded > depth) int32.fill(0, itemsAt / 4, itemsAt / 4 + count * padded);
      copyRuns(
        int32,
        itemsAt / 4,
        [padded],
        x.storage.read("int32"),
        x.offset + row * xStride,
        [xStride],
        [count],
        depth,
      );
      for (let column = 0; column < columns; column += blockColumns) {
        const width = Math.min(blockColumns, columns - column);
        const { words } = scratch;
        const [source, from] = [blocks.storage.read("uint8"), blocks.offset + column * blocksStride];
        if (blocksStride === rowBytes) copyRun(words.uint8, blocksAt, source, from, width * rowBytes);
        else copyRuns(words.uint8, blocksAt, [rowBytes], source, from, [blocksStride], [width], rowBytes);
        multiply(
          count,
          depth,
          width,
          column === 0 ? itemsAt : 0,
          stripesAt,
          stripesPerRow,
          blocksAt,
          rowBytes,
          sumsAt,
          4 * width,
        );
        const to = c.offset + row * cStride + column;
        copyRuns(c.storage.read("int32"), to, [cStride], words.int32, sumsAt / 4, [width], [count], width);
        if (isDue()) yield* scratch.pause(regions.bytes);
      }
    }
  });
}
