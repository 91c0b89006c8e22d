// Writes each kind of plan as a job, and runs it. The file in c/ that reads a job gives its format.
import { dtypeInfo } from "@ndkit/primitives";
import { mergeAxes } from "@ndkit/shape";
import type { Addon, Bytes } from "./addon.ts";
import { JobWriter, job } from "./jobs.ts";
import type { GatherJob, JobView, MatmulJob, NamedKernel, SortJob, TileJob } from "./plans.ts";

const NO_STACK = { shape: [], strides: [[], [], []] };

const itemSizeOf = ({ dtype }: Pick<JobView, "dtype">) => dtypeInfo[dtype].itemSize;

export class NativeBackend<Info> {
  readonly info: Info;
  /** A few slots of this many items fit in the first-level cache. */
  readonly tileItems = 2048;
  /** A chain has more slots to keep there. */
  readonly chainTileItems = 512;
  readonly #addon: Addon;
  readonly #writer: JobWriter;
  readonly #noRoomFor: (what: string) => Error;

  constructor(addon: Addon, info: Info, noRoomFor: (what: string) => Error) {
    this.#addon = addon;
    this.#writer = new JobWriter(addon);
    this.#noRoomFor = noRoomFor;
    this.info = info;
  }

  runLoop(kernel: NamedKernel, operands: readonly JobView[]): void {
    const writer = this.#writer;
    const memories = writer.begin(operands);
    writer.putKernel(kernel);
    writer.put(operands[0].size);
    for (const view of operands) writer.put(view.storage.byteOffset + view.offset * itemSizeOf(view));
    // It needs no working space, and a call without a spread is quicker.
    this.#addon.runLoop(job, memories[0], memories[1], memories[memories.length - 1]);
  }

  runTiles({ program, operands, shape, tile, reduces, first = 0 }: TileJob): void {
    const { inputCount, itemSizes, steps } = program;
    const writer = this.#writer;
    const memories = writer.begin(operands);
    writer.put(reduces ? 1 : 0);
    writer.put(first);
    writer.put(shape.length);
    writer.putAll(shape);
    writer.putAll(tile);
    writer.put(inputCount);
    writer.put(operands.length);
    writer.put(itemSizes.length);
    writer.putAll(itemSizes);
    for (let slot = 0; slot < operands.length; slot++) writer.putOperand(operands[slot], itemSizes[slot]);
    writer.put(steps.length);
    for (const { kernel, slots } of steps) {
      writer.putKernel(kernel);
      writer.putAll(slots);
    }
    this.#run(this.#addon.runProgram, memories);
  }

  runMatmul({ kernel, a, b, output, update }: MatmulJob): void {
    const views = [a, b, output];
    const rowAxis = output.shape.length - 2;
    // Factorisations make thousands of small products, which must not pay for stacks.
    const stack =
      rowAxis === 0
        ? NO_STACK
        : mergeAxes(
            output.shape.slice(0, -2),
            views.map(({ strides }) => strides),
          );
    const writer = this.#writer;
    const memories = writer.begin(views);
    writer.putKernel(kernel);
    writer.putAll([kernel.depth, update, stack.shape.length]);
    writer.putAll(stack.shape);
    writer.put(a.shape[rowAxis]);
    writer.put(b.shape[rowAxis]);
    writer.put(b.shape[rowAxis + 1]);
    const itemSize = itemSizeOf(output);
    for (let i = 0; i < views.length; i++) {
      const { storage, offset, strides } = views[i];
      writer.put(storage.byteOffset + offset * itemSize);
      writer.putAll(stack.strides[i]);
      writer.put(strides[rowAxis]);
      writer.put(strides[rowAxis + 1]);
    }
    this.#run(this.#addon.runMatmul, memories);
  }

  runGather({ scatters, whole, part, axes, picks, bounds }: GatherJob): void {
    const itemSize = itemSizeOf(whole);
    const place = axes.findIndex((axis) => axis.picks);
    const operands = [
      {
        storage: whole.storage,
        offset: whole.offset + bounds.first * axes[place].stride,
        strides: axes.map(({ stride }) => stride),
      },
      { storage: part.storage, offset: part.offset, strides: axes.map(({ step }) => step) },
      { storage: picks, offset: 0, strides: [1] },
    ];
    const writer = this.#writer;
    const memories = writer.begin(operands);
    writer.putAll([+scatters, itemSize, axes.length]);
    for (const { length } of axes) writer.put(length);
    writer.putAll([place, bounds.first, bounds.last - bounds.first + 1]);
    for (const operand of operands) writer.putOperand(operand, itemSize);
    this.#run(this.#addon.runGather, memories);
  }

  runSort({ input, output, descending, nanFirst, givesIndices }: SortJob): void {
    const { itemSize, kind } = dtypeInfo[input.dtype];
    const writer = this.#writer;
    const memories = writer.begin([input, output]);
    writer.putAll([itemSize, ["unsigned", "signed", "float"].indexOf(kind)]);
    writer.putAll([+descending, +nanFirst, +givesIndices, ...input.shape, output.shape[1]]);
    writer.putOperand(input, itemSize);
    writer.putOperand(output, itemSizeOf(output));
    this.#run(this.#addon.runSort, memories);
  }

  #run(run: Addon["runProgram"], memories: readonly Bytes[]): void {
    try {
      run(job, ...memories);
    } catch (error) {
      throw (error as { code?: string }).code === "ENOMEM" ? this.#noRoomFor("working space") : error;
    }
  }
}
