// The addon as a device. A job is a list of numbers, whose format the file in native/c that reads it gives. Only the
// operands' addresses change from one run to the next.
import { limits } from "@ndkit/kernels";
import type { Addon, Bytes } from "@ndkit/native";
import { dtypeInfo, LimitError } from "@ndkit/primitives";
import { rowMajorStrides } from "@ndkit/shape";
import type { Program } from "../lowering/program.ts";
import type {
  BackendInfo,
  ConvolutionGeometry,
  Frame,
  GatherGeometry,
  GemmGeometry,
  HostDevice,
  Job,
  JobOperand,
  QuantizedGeometry,
  SortGeometry,
  TileGeometry,
} from "./device.ts";
import { blockConvolution } from "./native-convolution.ts";
import { chooseProduct } from "./native-product.ts";
import { encodeTiles } from "./native-program.ts";
import { walkJob } from "./walk.ts";

/** Enough for the most operands, each with the most axes, and the most steps. */
const MAX_NUMBERS = 12288;

/** Every job crosses in this. After its numbers comes room for each operand to be an immediate. */
const message = new ArrayBuffer(8 * (MAX_NUMBERS + limits.MAX_OPERANDS));
const numbers = new Float64Array(message);
const immediates = new Int32Array(message, 8 * MAX_NUMBERS);

type Entry = (job: Bytes, ...operands: Bytes[]) => unknown;

function write(list: readonly number[]): void {
  for (let i = 0; i < list.length; i++) numbers[i] = list[i];
}

/** Whether the job that is running has an immediate among its operands. */
let hasImmediates = false;

/** What to throw for an error of the addon's. */
export function explainJobError(cause: unknown): unknown {
  if ((cause as { code?: string }).code !== "ENOMEM") return cause;
  return new LimitError("cannot allocate working space: that is more than memory can hold", { cause });
}

/** A program's job, and the addon that makes a ticket of it. That keeps only so many programs. */
interface Preparation {
  readonly addon: Addon;
  readonly program: readonly number[];
}

let lastKey = 0;

class NativeJob implements Job {
  readonly #entry: Entry;
  readonly #preparation: Preparation | undefined;
  /** What the background thread knows its program by. */
  readonly #key = ++lastKey;
  readonly #numbers: number[] = [];
  /** Where each operand's byte offset goes among the numbers. What stands there is added to it. */
  readonly #places: number[] = [];

  constructor(entry: Entry, preparation?: Preparation) {
    this.#entry = entry;
    this.#preparation = preparation;
  }

  put(list: readonly number[]): this {
    for (let i = 0; i < list.length; i++) this.#numbers.push(list[i]);
    return this;
  }

  putOperand(strides: readonly number[] = [], skippedBytes = 0): this {
    this.#places.push(this.#numbers.push(skippedBytes) - 1);
    return this.put(strides);
  }

  /** Writes an operand's byte offset into the message, and gives the memory that it counts from. */
  #bind(frame: Frame, operands: readonly JobOperand[], i: number): Bytes {
    const operand = operands[i];
    const { storage, offset, descriptor } = frame[operand.slot];
    const at = offset * descriptor.unit + operand.byteOffset;
    const { buffer } = storage;
    numbers[this.#places[i]] += at + (buffer === undefined ? 8 * (MAX_NUMBERS + i) : storage.byteOffset);
    if (buffer !== undefined) return storage.handle;
    hasImmediates = true;
    immediates[2 * i] = storage.low;
    immediates[2 * i + 1] = storage.high;
    return message;
  }

  #call(frame: Frame, operands: readonly JobOperand[]): unknown {
    write(this.#numbers);
    const entry = this.#entry;
    const first = this.#bind(frame, operands, 0);
    // A call without a spread is quicker.
    if (operands.length === 1) return entry(message, first);
    const second = this.#bind(frame, operands, 1);
    if (operands.length === 2) return entry(message, first, second);
    const third = this.#bind(frame, operands, 2);
    if (operands.length === 3) return entry(message, first, second, third);
    const fourth = this.#bind(frame, operands, 3);
    if (operands.length === 4) return entry(message, first, second, third, fourth);
    const all = [message, first, second, third, fourth];
    for (let i = 4; i < operands.length; i++) all.push(this.#bind(frame, operands, i));
    return Reflect.apply(entry, undefined, all);
  }

  run(frame: Frame, operands: readonly JobOperand[]): boolean {
    let answer: unknown;
    hasImmediates = false;
    try {
      for (;;) {
        answer = this.#call(frame, operands);
        if (answer === undefined || answer === limits.CHECK_FAILED) break;
        const { addon, program } = this.#preparation as Preparation;
        write(program);
        this.#numbers[0] = addon.prepareProgram(message);
      }
    } catch (cause) {
      throw explainJobError(cause);
    }
    if (answer !== undefined) return false;
    for (let i = 0; hasImmediates && i < operands.length; i++) {
      if (!operands[i].isWritten) continue;
      const { storage } = frame[operands[i].slot];
      if (storage.buffer !== undefined) continue;
      storage.low = immediates[2 * i];
      storage.high = immediates[2 * i + 1];
    }
    return true;
  }

  list(addon: Addon, frame: Frame, operands: readonly JobOperand[]): void {
    write(this.#numbers);
    const buffers = operands.map((_, i) => this.#bind(frame, operands, i));
    const entries: unknown[] = [
      addon.runProgram,
      addon.runMatmul,
      addon.runGather,
      addon.runSort,
      addon.runConvolve,
    ];
    const entry = entries.indexOf(this.#entry);
    const program = this.#preparation?.program ?? [];
    const own = numbers.subarray(0, this.#numbers.length);
    addon.listJob(
      new Float64Array([entry, this.#key, program.length, ...program, own.length, ...own]),
      ...buffers,
    );
  }
}

export class NativeDevice implements HostDevice {
  readonly name = "cpu";
  readonly info: BackendInfo;
  readonly addon: Addon;
  readonly multipliesColumns = true;
  readonly #kernelNumbers = new Map<string, number>();
  readonly #hasBfloat16: boolean;

  constructor(addon: Addon, info: BackendInfo, hasBfloat16: boolean) {
    this.#hasBfloat16 = hasBfloat16;
    this.addon = addon;
    this.info = info;
  }

  #numberOf({ name }: { name: string }): number {
    let number = this.#kernelNumbers.get(name);
    if (number === undefined) {
      number = this.addon.findKernel(name);
      this.#kernelNumbers.set(name, number);
    }
    return number;
  }

  /** A few slots of this many items fit in the first-level cache. Longer programs reuse theirs, or use registers. */
  tileItems({ slots }: Program): number {
    return slots.some(({ itemSize }) => itemSize >= 8) ? 1024 : 2048;
  }

  tiles(geometry: TileGeometry): Job {
    const list = encodeTiles(geometry, (kernel) => this.#numberOf(kernel));
    const job = new NativeJob(this.addon.runProgram, { addon: this.addon, program: list });
    // No program has this ticket, so the first run prepares it.
    job.put([0]);
    for (let i = 0; i < geometry.strides.length; i++) job.putOperand();
    return job;
  }

  gemm(geometry: GemmGeometry): Job {
    const { stack, rows, depth, columns, strides, update } = geometry;
    const [kernel, a, b] = chooseProduct(geometry, this.#hasBfloat16);
    const job = new NativeJob(this.addon.runMatmul)
      .put([this.#numberOf(kernel), a ? this.#numberOf(a) : -1, b ? this.#numberOf(b) : -1])
      .put([kernel.depth, update, stack.length])
      .put(stack)
      .put([rows, depth, columns]);
    for (const own of strides) job.putOperand(own);
    return job;
  }

  quantizedGemm({ kernel, rows, depth, columns, strides }: QuantizedGeometry): Job {
    const job = new NativeJob(this.addon.runMatmul).put([this.#numberOf(kernel), rows, depth, columns]);
    for (const stride of strides) job.putOperand([stride, 1]);
    return job;
  }

  convolution(geometry: ConvolutionGeometry): { job: Job; parts: number } {
    const { kernel, gives, batch, groups, channels, filters, slides } = geometry;
    const blocks = blockConvolution(geometry);
    const job = new NativeJob(this.addon.runConvolve)
      .put([this.#numberOf(kernel), +(gives === "filters"), blocks.parts])
      .put([batch, blocks.images, groups, blocks.groups, channels, blocks.channels, filters, blocks.filters]);
    for (const [axis, { input, output, taps, stride, dilation, padding }] of slides.entries())
      job.put([output, blocks.tile[axis], taps, blocks.phases[axis], input, stride, dilation, padding]);
    job
      .putOperand(geometry.imageStrides)
      .putOperand(
        rowMajorStrides([blocks.parts, groups, filters, channels * slides[0].taps * slides[1].taps]),
      )
      .putOperand(geometry.outputStrides);
    return { job, parts: blocks.parts };
  }

  gather(geometry: GatherGeometry): Job {
    const { action, wholeDType, picksDType, axes, place, bounds } = geometry;
    const { itemSize } = dtypeInfo[wholeDType];
    const inner = axes.slice(place + 1);
    const dense = rowMajorStrides(inner.map(({ length }) => length));
    const canAdd =
      (wholeDType === "float32" || wholeDType === "float64") &&
      geometry.partDType === wholeDType &&
      inner.every(({ stride, step }, axis) => stride === dense[axis] && step === stride);
    if ((action === "add" && !canAdd) || itemSize === 0 || picksDType !== "int32") return walkJob(geometry);
    return new NativeJob(this.addon.runGather)
      .put([["read", "write", "add"].indexOf(action), itemSize, axes.length])
      .put(axes.map(({ length }) => length))
      .put([place, bounds.first, bounds.last - bounds.first + 1, +geometry.wraps])
      .putOperand(
        axes.map(({ stride }) => stride),
        bounds.first * axes[place].stride * itemSize,
      )
      .putOperand(axes.map(({ step }) => step))
      .putOperand([1]);
  }

  sort({ dtype, rows, length, kept, descending, nanFirst, givesIndices }: SortGeometry): Job {
    const { itemSize, kind } = dtypeInfo[dtype];
    return new NativeJob(this.addon.runSort)
      .put([itemSize, ["unsigned", "signed", "float"].indexOf(kind)])
      .put([+descending, +nanFirst, +givesIndices, rows, length, kept])
      .putOperand([length, 1])
      .putOperand([kept, 1]);
  }
}
