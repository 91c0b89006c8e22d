import { castKernel, type TileKernel } from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import type { View } from "./view.ts";

export interface Step {
  readonly kernel: TileKernel;
  /** The slot of each of the kernel's inputs, then of each of its outputs. */
  readonly slots: readonly number[];
}

/** The kernels to run on one tile. Its slots hold the inputs, then the outputs, then temporaries. */
export class Program {
  readonly inputCount: number;
  readonly slots: NumericDType[] = [];
  readonly steps: Step[] = [];

  /** Runs `kernel` with casts around it as needed. With no kernel it casts, or if it has no steps, copies. */
  constructor(kernel: TileKernel | undefined, inputs: readonly View[], outputs: readonly View[]) {
    this.inputCount = inputs.length;
    for (const { dtype } of inputs) this.slots.push(dtype as NumericDType);
    for (const { dtype } of outputs) this.slots.push(dtype as NumericDType);
    if (kernel === undefined) {
      if (this.slots[0] !== this.slots[1]) this.#cast(0, 1);
      return;
    }
    const dtypes = kernel.inputs.concat(kernel.outputs);
    const operandCount = this.slots.length;
    // An operand whose dtype is not the kernel's passes through a temporary. An unwanted output stays in one.
    const slots = dtypes.map((dtype, slot) =>
      slot < operandCount && dtype === this.slots[slot] ? slot : this.slots.push(dtype) - 1,
    );
    for (let slot = 0; slot < inputs.length; slot++) this.#cast(slot, slots[slot]);
    this.steps.push({ kernel, slots });
    for (let slot = inputs.length; slot < operandCount; slot++) this.#cast(slots[slot], slot);
  }

  #cast(from: number, to: number): void {
    if (from !== to)
      this.steps.push({ kernel: castKernel(this.slots[from], this.slots[to]), slots: [from, to] });
  }
}
