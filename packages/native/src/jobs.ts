// A job crosses into the addon in one call, as a list of numbers and a typed array for each operand.
import type { Addon } from "./addon.ts";

/** Some bytes, and where an operand's items lie in them. The offset and strides count items. */
export interface JobOperand {
  readonly storage: { readonly memory: ArrayBufferView; readonly byteOffset: number };
  readonly offset: number;
  readonly strides: readonly number[];
}

/** Copy the picked slabs of `whole` to `part`, or back. `shape` is that of the part, and has items. */
export interface GatherPlan {
  readonly scatters: boolean;
  readonly itemSize: number;
  readonly shape: readonly number[];
  /** The axis of the picks. Along it `whole` has `span` positions, the first of which is for the pick `lowest`. */
  readonly place: number;
  readonly lowest: number;
  readonly span: number;
  readonly whole: JobOperand;
  readonly part: JobOperand;
  /** Int32s, one after another. */
  readonly picks: JobOperand["storage"];
}

export type JobName = "runProgram" | "runMatmul" | "runGather" | "runSort";

export class JobWriter {
  readonly #addon: Addon;
  readonly #kernelNumbers = new Map<object, number>();
  readonly #numbers = new Float64Array(2048);
  #length = 0;

  constructor(addon: Addon) {
    this.#addon = addon;
  }

  /** Starts a job with these numbers. */
  begin(numbers: readonly number[]): void {
    this.#length = 0;
    this.putAll(numbers);
  }

  put(number: number): void {
    this.#numbers[this.#length++] = number;
  }

  putAll(numbers: readonly number[]): void {
    for (let i = 0; i < numbers.length; i++) this.put(numbers[i]);
  }

  putOperand({ storage, offset, strides }: JobOperand, itemSize: number): void {
    this.put(storage.byteOffset + offset * itemSize);
    this.putAll(strides);
  }

  putKernel(kernel: { readonly name: string }): void {
    let number = this.#kernelNumbers.get(kernel);
    if (number === undefined) {
      number = this.#addon.findKernel(kernel.name);
      this.#kernelNumbers.set(kernel, number);
    }
    this.put(number);
  }

  /** Writes a whole job, since no other backend has a use for this plan. It returns the operands. */
  writeGather({
    scatters,
    itemSize,
    shape,
    place,
    lowest,
    span,
    whole,
    part,
    picks,
  }: GatherPlan): JobOperand[] {
    const list = { storage: picks, offset: 0, strides: [1] };
    this.begin([+scatters, itemSize, shape.length, ...shape, place, lowest, span]);
    this.putOperand(whole, itemSize);
    this.putOperand(part, itemSize);
    this.putOperand(list, Int32Array.BYTES_PER_ELEMENT);
    return [whole, part, list];
  }

  /** Runs the job that has been written. It returns false if there was no memory to work in. */
  run(name: JobName, operands: readonly JobOperand[]): boolean {
    try {
      (this.#addon[name] as Addon["runProgram"])(
        this.#numbers,
        ...operands.map(({ storage }) => storage.memory),
      );
      return true;
    } catch (error) {
      if ((error as { code?: string }).code === "ENOMEM") return false;
      throw error;
    }
  }
}
