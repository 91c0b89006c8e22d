// Multiplies on WebAssembly. A block of the result stays in the scratch while the blocks of the factors that make it
// are copied past, or are read in the arena.
import { cached, type GemmKernel, limits, WASM_PRODUCT_TILE } from "@ndkit/kernels";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { roundUp } from "@ndkit/primitives/internal";
import type { Dims } from "@ndkit/shape";
import type { View } from "../../view.ts";
import type { GemmGeometry, Job } from "../device.ts";
import { HostJob, never } from "../host-job.ts";
import { TileWalk } from "../tile-walk.ts";
import { copyRuns, wordFormat } from "../words.ts";
import { noteRead, residence } from "./arena.ts";
import { moduleFor } from "./modules.ts";
import { Port } from "./port.ts";
import { getScratch, Regions, type Scratch } from "./scratch.ts";
import { Widening } from "./widening.ts";

const BLOCK_ROWS = 256;
const BLOCK_BYTES = 1024;
const THIN_BLOCK_ROWS = 48;
const THIN_DEPTH_FACTOR = 8;
/** Rows a power of two apart would all compete for the same few places in the cache. */
const SKEW_BYTES = 64;
/** Where each item of a factor is used more often than this, its copy costs nothing, and suits the cache better. */
const MAX_RESIDENT_USES = 32;

const productModule = cached((kernel: GemmKernel) => moduleFor(kernel));

/** One of the two factors. Its blocks move along the axes of the whole product: the stack, rows, columns and depth. */
class Factor {
  readonly #port: Port;
  readonly #place: number;
  readonly #steps: Dims;
  /** Those that a run reads, or 0 if it is not to be read in the arena. */
  readonly #bytes: number;
  /** Casts a block to the kernel's type, if it has another. */
  readonly #widening: Widening | undefined;
  /** Where the last block lies, and its strides. */
  address = 0;
  strides: Dims = [];

  constructor(
    { type }: GemmKernel,
    stored: NumericDType,
    strides: Dims,
    shape: Dims,
    block: Dims,
    uses: number,
    regions: Regions,
  ) {
    const port = new Port(stored, strides, block, false);
    this.#port = port;
    this.#place =
      regions.add(port.items * port.itemSize + WASM_PRODUCT_TILE.bytes) / port.itemSize + port.lead;
    this.#steps = strides.map((stride, axis) => stride * block[axis]);
    this.#bytes = uses > MAX_RESIDENT_USES || stored !== type ? 0 : port.bytesIn(shape);
    this.#widening = stored === type ? undefined : new Widening(stored, type, port, this.#place, regions);
  }

  noteRead({ storage }: View, scratch: Scratch): void {
    if (this.#bytes > 0) noteRead(storage, this.#bytes, this.#port.word, scratch);
  }

  fetch({ storage, offset }: View, walk: TileWalk, scratch: Scratch): void {
    const port = this.#port;
    const position = offset + walk.offset(this.#steps);
    const start = this.#bytes > 0 ? residence(storage, scratch) : 0;
    if (start === 0)
      port.move(
        false,
        storage.read(port.word),
        position,
        scratch.words[port.word],
        this.#place,
        walk.lengths,
      );
    this.address = start + (start === 0 ? this.#place : position) * port.itemSize;
    this.strides = start === 0 ? port.staged : port.strides;
    if (this.#widening !== undefined) this.address = this.#widening.run(scratch);
  }
}

export function gemmJob({ kernel, dtypes, stack, rows, depth, columns, strides, update }: GemmGeometry): Job {
  const size = dtypeInfo[kernel.type].itemSize;
  const { word, perItem } = wordFormat(kernel.type);
  const [rowAxis, columnAxis, depthAxis] = [stack.length, stack.length + 1, stack.length + 2];
  const shape = [...stack, rows, columns, depth];
  // With few columns most of the time goes on copying a, and long runs of it are the quicker.
  const isThin = columns <= limits.MAX_THIN_VECTORS && strides[0][rowAxis + 1] === 1 && depth > kernel.depth;
  const [mostRows, depthFactor] = isThin ? [THIN_BLOCK_ROWS, THIN_DEPTH_FACTOR] : [BLOCK_ROWS, 1];
  const longest = [...stack.map(() => 1), mostRows, BLOCK_BYTES / size, depthFactor * kernel.depth];
  const block = longest.map((most, axis) => Math.min(most, shape[axis]));

  const regions = new Regions();
  const [aStrides, bStrides, cStrides] = strides;
  const left = new Factor(
    kernel,
    dtypes[0],
    aStrides.toSpliced(columnAxis, 0, 0),
    shape,
    block,
    columns,
    regions,
  );
  const rightStrides = [...bStrides.slice(0, rowAxis), 0, bStrides[columnAxis], bStrides[rowAxis]];
  const right = new Factor(kernel, dtypes[1], rightStrides, shape, block, rows, regions);
  const panel = regions.add(block[depthAxis] * WASM_PRODUCT_TILE.bytes);
  const pitch = roundUp(block[columnAxis] * size, WASM_PRODUCT_TILE.bytes) + SKEW_BYTES;
  const sums = regions.add(roundUp(block[rowAxis], WASM_PRODUCT_TILE.rows) * pitch);
  const cSteps = cStrides.map((stride, axis) => stride * block[axis] * perItem);
  const [rowSteps, sumSteps] = [[cStrides[rowAxis] * perItem], [pitch / 4]];

  return new HostJob(function* (views, isDue) {
    const [a, b, c] = [views[0], views[1], views[2]];
    const scratch = getScratch(regions.bytes);
    if (isDue === never) {
      left.noteRead(a, scratch);
      right.noteRead(b, scratch);
    }
    const multiply = scratch.instantiate(productModule(kernel));
    const walk = new TileWalk(shape, block);
    const { index, lengths } = walk;
    do {
      const at = c.offset * perItem + walk.offset(cSteps);
      const run = lengths[columnAxis] * perItem;
      const isFirst = index[depthAxis] === 0;
      if (isFirst && update !== 0)
        copyRuns(
          scratch.words[word],
          sums / 4,
          sumSteps,
          c.storage.read(word),
          at,
          rowSteps,
          [lengths[rowAxis]],
          run,
        );
      left.fetch(a, walk, scratch);
      right.fetch(b, walk, scratch);
      for (let k = 0; k < lengths[depthAxis]; k += kernel.depth)
        multiply(
          lengths[rowAxis],
          Math.min(kernel.depth, lengths[depthAxis] - k),
          lengths[columnAxis],
          left.address + k * left.strides[depthAxis] * size,
          left.strides[rowAxis] * size,
          left.strides[depthAxis] * size,
          right.address + k * right.strides[depthAxis] * size,
          right.strides[depthAxis] * size,
          right.strides[columnAxis] * size,
          sums,
          pitch,
          panel,
          update || +!(isFirst && k === 0),
        );
      if ((index[depthAxis] + 1) * block[depthAxis] >= depth)
        copyRuns(
          c.storage.read(word),
          at,
          rowSteps,
          scratch.words[word],
          sums / 4,
          sumSteps,
          [lengths[rowAxis]],
          run,
        );
      if (isDue()) yield* scratch.pause(regions.bytes);
    } while (walk.advance());
  });
}
