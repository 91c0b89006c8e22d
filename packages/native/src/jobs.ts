// A job crosses into the addon in one call, as a list of numbers and the memory of each operand.
import type { Addon, Bytes } from "./addon.ts";
import type { JobOperand, NamedKernel, Stored } from "./plans.ts";

/** Enough for the most operands, each with the most axes, and the most steps. */
const MAX_NUMBERS = 4096;

export const job = new ArrayBuffer(MAX_NUMBERS * Float64Array.BYTES_PER_ELEMENT);
const numbers = new Float64Array(job);

export class JobWriter {
  readonly #addon: Addon;
  readonly #kernelNumbers = new Map<NamedKernel, number>();
  #length = 0;

  constructor(addon: Addon) {
    this.#addon = addon;
  }

  /** Starts a job, and returns the memory to run it on. That comes first, since asking for it may run another. */
  begin(operands: readonly { storage: Stored }[]): Bytes[] {
    const memories = operands.map(({ storage }) => storage.handle);
    this.#length = 0;
    return memories;
  }

  put(number: number): void {
    numbers[this.#length++] = number;
  }

  putAll(list: readonly number[]): void {
    for (let i = 0; i < list.length; i++) this.put(list[i]);
  }

  putOperand({ storage, offset, strides }: JobOperand, itemSize: number): void {
    this.put(storage.byteOffset + offset * itemSize);
    this.putAll(strides);
  }

  putKernel(kernel: NamedKernel): void {
    let number = this.#kernelNumbers.get(kernel);
    if (number === undefined) {
      number = this.#addon.findKernel(kernel.name);
      this.#kernelNumbers.set(kernel, number);
    }
    this.put(number);
  }
}
