// Hands plans to the addon. A plan is written out as a list of numbers and crosses in one call;
// the addon's tiles.c and matmul.c give the formats.
import { type Kernel, PRODUCT_DEPTH } from "@ndkit/kernels";
import type { Addon } from "@ndkit/native";
import { dtypeInfo, LimitError } from "@ndkit/primitives";
import { mergeAxes } from "@ndkit/shape";
import type { MatmulOperation } from "../engine/operations.ts";
import type { Backend, BackendInfo, GatherPlan, Operand, TilePlan } from "./backend.ts";
import type { SortPlan } from "./sort.ts";

const NO_STACK = { shape: [], strides: [[], [], []] };

export class NativeBackend implements Backend {
  readonly info: BackendInfo;
  /** A few slots of this many items fit in the first-level cache. */
  readonly tileItems = 2048;
  readonly #addon: Addon;
  readonly #kernelNumbers = new Map<Kernel, number>();
  readonly #job = new Float64Array(2048);
  #length = 0;

  constructor(addon: Addon, info: BackendInfo) {
    this.#addon = addon;
    this.info = info;
    addon.configure(info.isa, info.threads);
  }

  runTiles({ program, operands, shape, tile, reduces, first = 0 }: TilePlan): void {
    this.#length = 0;
    this.#put(reduces ? 1 : 0);
    this.#put(first);
    this.#put(shape.length);
    this.#putAll(shape);
    this.#putAll(tile);
    this.#put(program.inputCount);
    this.#put(operands.length);
    this.#put(program.slots.length);
    for (const dtype of program.slots) this.#put(dtypeInfo[dtype].itemSize);
    for (let slot = 0; slot < operands.length; slot++) {
      this.#putOperand(operands[slot], dtypeInfo[program.slots[slot]].itemSize);
    }
    this.#put(program.steps.length);
    for (const { kernel, slots } of program.steps) {
      this.#putKernel(kernel);
      this.#putAll(slots);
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
    this.#length = 0;
    this.#putKernel(kernel);
    this.#put(PRODUCT_DEPTH);
    this.#put(update);
    this.#put(stack.shape.length);
    this.#putAll(stack.shape);
    this.#put(a.shape[rowAxis]);
    this.#put(b.shape[rowAxis]);
    this.#put(b.shape[rowAxis + 1]);
    const { itemSize } = dtypeInfo[kernel.type];
    for (let i = 0; i < views.length; i++) {
      const { storage, offset, strides } = views[i];
      this.#put(storage.byteOffset + offset * itemSize);
      this.#putAll(stack.strides[i]);
      this.#put(strides[rowAxis]);
      this.#put(strides[rowAxis + 1]);
    }
    this.#run("runMatmul", views);
  }

  runGather({ scatters, itemSize, shape, place, lowest, span, whole, part, picks }: GatherPlan): void {
    this.#length = 0;
    this.#putAll([+scatters, itemSize, shape.length, ...shape, place, lowest, span]);
    this.#putOperand(whole, itemSize);
    this.#putOperand(part, itemSize);
    this.#putAll([picks.byteOffset, 1]);
    this.#run("runGather", [whole, part, { storage: picks }]);
  }

  runSort({ input, output, descending, nanFirst, givesIndices }: SortPlan): void {
    const { itemSize, kind } = dtypeInfo[input.dtype];
    this.#length = 0;
    this.#putAll([itemSize, ["unsigned", "signed", "float"].indexOf(kind)]);
    this.#putAll([+descending, +nanFirst, +givesIndices, ...input.shape, output.shape[1]]);
    this.#putOperand(input, itemSize);
    this.#putOperand(output, dtypeInfo[output.dtype].itemSize);
    this.#run("runSort", [input, output]);
  }

  /** Runs the job that has been written. */
  #run(
    name: "runProgram" | "runMatmul" | "runGather" | "runSort",
    operands: readonly Pick<Operand, "storage">[],
  ): void {
    try {
      (this.#addon[name] as Addon["runProgram"])(this.#job, ...operands.map(({ storage }) => storage.memory));
    } catch (cause) {
      if ((cause as { code?: string }).code !== "ENOMEM") throw cause;
      throw new LimitError("cannot allocate working space: that is more than memory can hold", { cause });
    }
  }

  #put(number: number): void {
    this.#job[this.#length++] = number;
  }

  #putAll(numbers: readonly number[]): void {
    for (let i = 0; i < numbers.length; i++) this.#put(numbers[i]);
  }

  #putOperand({ storage, offset, strides }: Operand, itemSize: number): void {
    this.#put(storage.byteOffset + offset * itemSize);
    this.#putAll(strides);
  }

  #putKernel(kernel: Kernel): void {
    let number = this.#kernelNumbers.get(kernel);
    if (number === undefined) {
      number = this.#addon.findKernel(kernel.name);
      this.#kernelNumbers.set(kernel, number);
    }
    this.#put(number);
  }
}
