import { castKernel, type TileKernel } from "@ndkit/kernels";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { allAxes } from "@ndkit/shape";
import type { View } from "../view.ts";

export interface Step {
  readonly kernel: TileKernel;
  /** The slot of each of the kernel's inputs, then of each of its outputs. */
  readonly slots: readonly number[];
}

/** The kernels to run on one tile. Its slots hold the inputs, then the outputs, then temporaries. */
export class Program {
  readonly inputCount: number;
  /** How many of the last inputs are tables, which already have the dtypes that their kernel takes. */
  readonly tableCount: number;
  readonly slots: NumericDType[] = [];
  readonly itemSizes: number[] = [];
  /** With none, the program copies its input. */
  readonly steps: Step[] = [];

  /** @param operands The inputs, then the outputs. */
  constructor(operands: readonly View[], inputCount: number, tableCount = 0) {
    this.inputCount = inputCount;
    this.tableCount = tableCount;
    for (const { dtype } of operands) this.addSlot(dtype as NumericDType);
  }

  addSlot(dtype: NumericDType): number {
    this.itemSizes.push(dtypeInfo[dtype].itemSize);
    return this.slots.push(dtype) - 1;
  }

  /** Runs `kernel` on the `given` slots, with casts around it as needed. With no kernel it only casts. */
  addStep(kernel: TileKernel | undefined, given: readonly number[]): void {
    if (kernel === undefined) {
      this.#cast(given[0], given[1]);
      return;
    }
    // A slot whose dtype is not the kernel's passes through a temporary. An unwanted output stays in one.
    const slots = [...kernel.inputs, ...kernel.outputs].map((dtype, i) =>
      dtype === this.slots[given[i]] ? given[i] : this.addSlot(dtype),
    );
    const inputCount = kernel.inputs.length;
    for (let i = 0; i < inputCount; i++) this.#cast(given[i], slots[i]);
    this.steps.push({ kernel, slots });
    for (let i = inputCount; i < given.length; i++) this.#cast(slots[i], given[i]);
  }

  #cast(from: number, to: number): void {
    const { slots } = this;
    if (slots[from] === slots[to]) return;
    this.steps.push({ kernel: castKernel(slots[from], slots[to]), slots: [from, to] });
  }
}

/** The program of a single kernel, on the inputs and then the outputs. */
export function programFor(kernel: TileKernel | undefined, operands: readonly View[]): Program {
  const tables = kernel?.template === "map" ? kernel.tables : 0;
  const program = new Program(operands, kernel?.inputs.length ?? 1, tables);
  program.addStep(kernel, allAxes(operands.length));
  return program;
}
