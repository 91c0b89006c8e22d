// Hands plans to the addon. A plan is written out as a list of numbers and crosses in one call;
// the addon's tiles.c and matmul.c give the formats.
import { PRODUCT_DEPTH } from "@ndkit/kernels";
import type { GatherPlan, JobName, JobOperand, JobWriter } from "@ndkit/native";
import { dtypeInfo } from "@ndkit/primitives";
import { mergeAxes } from "@ndkit/shape";
import type { MatmulOperation } from "../engine/operations.ts";
import { noRoomFor } from "../errors.ts";
import type { Backend, BackendInfo, TilePlan } from "./backend.ts";
import type { SortPlan } from "./sort.ts";

const NO_STACK = { shape: [], strides: [[], [], []] };

export class NativeBackend implements Backend {
  readonly info: BackendInfo;
  /** A few slots of this many items fit in the first-level cache. */
  readonly tileItems = 2048;
  readonly #job: JobWriter;

  constructor(job: JobWriter, info: BackendInfo) {
    this.#job = job;
    this.info = info;
  }

  runTiles({ program, operands, shape, tile, reduces, first = 0 }: TilePlan): void {
    const job = this.#job;
    job.begin([+reduces, first, shape.length]);
    job.putAll(shape);
    job.putAll(tile);
    job.put(program.inputCount);
    job.put(operands.length);
    job.put(program.slots.length);
    for (const dtype of program.slots) job.put(dtypeInfo[dtype].itemSize);
    for (let slot = 0; slot < operands.length; slot++) {
      job.putOperand(operands[slot], dtypeInfo[program.slots[slot]].itemSize);
    }
    job.put(program.steps.length);
    for (const { kernel, slots } of program.steps) {
      job.putKernel(kernel);
      job.putAll(slots);
    }
    this.#run("runProgram", operands);
  }

  runMatmul({ kernel, a, b, output, update }: MatmulOperation): void {
    const views = [a, b, output];
    const rowAxis = output.ndim - 2;
    // Factorisations make thousands of small products, which must not pay for stacks.
    const stack =
      rowAxis === 0
        ? NO_STACK
        : mergeAxes(
            output.shape.slice(0, -2),
            views.map(({ strides }) => strides),
          );
    const job = this.#job;
    job.begin([]);
    job.putKernel(kernel);
    job.putAll([PRODUCT_DEPTH, update, stack.shape.length]);
    job.putAll(stack.shape);
    job.put(a.shape[rowAxis]);
    job.put(b.shape[rowAxis]);
    job.put(b.shape[rowAxis + 1]);
    const { itemSize } = dtypeInfo[kernel.type];
    for (let i = 0; i < views.length; i++) {
      const { storage, offset, strides } = views[i];
      job.put(storage.byteOffset + offset * itemSize);
      job.putAll(stack.strides[i]);
      job.put(strides[rowAxis]);
      job.put(strides[rowAxis + 1]);
    }
    this.#run("runMatmul", views);
  }

  runGather(plan: GatherPlan): void {
    this.#run("runGather", this.#job.writeGather(plan));
  }

  runSort({ input, output, descending, nanFirst, givesIndices }: SortPlan): void {
    const { itemSize, kind } = dtypeInfo[input.dtype];
    const job = this.#job;
    job.begin([itemSize, ["unsigned", "signed", "float"].indexOf(kind)]);
    job.putAll([+descending, +nanFirst, +givesIndices, ...input.shape, output.shape[1]]);
    job.putOperand(input, itemSize);
    job.putOperand(output, dtypeInfo[output.dtype].itemSize);
    this.#run("runSort", [input, output]);
  }

  #run(name: JobName, operands: readonly JobOperand[]): void {
    if (!this.#job.run(name, operands)) throw noRoomFor("working space");
  }
}
