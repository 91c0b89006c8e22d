import { castKernel, type TileKernel } from "@ndkit/kernels";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";

export interface Slot {
  readonly dtype: NumericDType;
  readonly itemSize: number;
  /** Whether it has just one item along the reduced axes of each tile. */
  readonly isReduced: boolean;
}

export interface Step {
  /**
   * A map's slots are all reduced, or none is. Without a kernel the step copies one slot to another of its dtype. From
   * a reduced slot to a whole one, that repeats each item along the reduced axes.
   */
  readonly kernel: TileKernel | undefined;
  /** The slot of each input, then of each output. */
  readonly slots: readonly number[];
}

/**
 * The steps to run on one tile. Its slots hold the inputs, then the outputs, then temporaries. Each slot after the
 * inputs is written by one step, and any later step may read it. Only the last step may write memory that an input
 * also has, and then item for item.
 */
export class Program {
  readonly inputCount: number;
  /** How many of the last inputs are tables, which already have the dtypes that their kernel takes. */
  readonly tableCount: number;
  readonly slots: Slot[] = [];
  readonly steps: Step[] = [];

  constructor(inputCount: number, tableCount = 0) {
    this.inputCount = inputCount;
    this.tableCount = tableCount;
  }

  addSlot(dtype: NumericDType, isReduced = false): number {
    return this.slots.push({ dtype, itemSize: dtypeInfo[dtype].itemSize, isReduced }) - 1;
  }

  /** Runs `kernel` on the `given` slots, with casts around it as needed. With no kernel it only casts or copies. */
  addStep(kernel: TileKernel | undefined, given: readonly number[]): void {
    if (kernel === undefined) {
      this.#cast(given[0], given[1]);
      return;
    }
    // A slot whose dtype is not the kernel's passes through a temporary. A scan's totals may stay in one.
    const slots = [...kernel.inputs, ...kernel.outputs].map((dtype, i) => {
      const slot = this.slots[given[i]];
      return dtype === slot?.dtype ? given[i] : this.addSlot(dtype, slot?.isReduced ?? true);
    });
    const inputCount = kernel.inputs.length;
    for (let i = 0; i < inputCount; i++) this.#cast(given[i], slots[i]);
    this.steps.push({ kernel, slots });
    for (let i = inputCount; i < given.length; i++) this.#cast(slots[i], given[i]);
  }

  #cast(from: number, to: number): void {
    if (from === to) return;
    const [source, target] = [this.slots[from].dtype, this.slots[to].dtype];
    this.steps.push({
      kernel: source === target ? undefined : castKernel(source, target),
      slots: [from, to],
    });
  }
}

/** The program of a single kernel, on the inputs and then the outputs. */
export function programFor(
  kernel: TileKernel | undefined,
  operands: readonly { dtype: string }[],
  reduces = false,
): Program {
  const inputCount = kernel?.inputs.length ?? 1;
  const program = new Program(inputCount, kernel?.template === "map" ? kernel.tables : 0);
  program.addStep(
    kernel,
    operands.map(({ dtype }, i) => program.addSlot(dtype as NumericDType, reduces && i >= inputCount)),
  );
  return program;
}
