// Runs an op on placeholders, and records the operations that it emits.
import { type DType, DTypeError } from "@ndkit/primitives";
import { memoryLimit, outOfMemory } from "@ndkit/primitives/internal";
import type { Dims } from "@ndkit/shape";
import { type Descriptor, describeDense } from "./descriptor.ts";
import type { Device, Job, ZerosWinIn } from "./devices/device.ts";
import { Storage } from "./memory/storage.ts";
import type { Views } from "./op.ts";
import { type Operation, storagesRead, storagesWritten } from "./operation.ts";
import { View } from "./view.ts";

/** Thrown through a composite that turns out to need real items, which then runs step by step. */
export const UNTRACEABLE = new Error("a plan cannot depend on items");

/** A plan stays in the cache, and must not keep much memory alive. */
const MAX_CONSTANT_BYTES = 16 * 1024;

/** The storage of an input, or of an array that the plan will allocate. */
export class Placeholder extends Storage {
  readonly descriptor: Descriptor;
  /** Which input it is, or -1. */
  readonly input: number;
  readonly isZeroed: boolean;
  /** The view of an input in whose memory it lies, if it has none of its own. */
  home: View | undefined;

  constructor(descriptor: Descriptor, input = -1, isZeroed = false) {
    super(descriptor.size * descriptor.unit);
    this.descriptor = descriptor;
    this.input = input;
    this.isZeroed = isZeroed;
  }

  override prepareToRead(): never {
    throw UNTRACEABLE;
  }

  /** The plan frees its temporaries by itself. */
  override dispose(): void {}
}

/** What it means if a kernel's check fails: that the op throws, or only that it must take a slower path. */
export type Failure = "error" | "rescue";

export class Trace {
  readonly device: Device;
  readonly inputs: readonly View[];
  readonly operations: Operation[] = [];
  /** The inputs that it writes to. */
  readonly written: number[] = [];
  /** The arrays that lie in the memory of those. */
  readonly replacements: Placeholder[] = [];
  /** The worst that a failed check can mean, if it has any. */
  failure: Failure | undefined;
  /** For a device that checks later: how many guards it has met, which one to take as failed, and the error for each. */
  guards = 0;
  failingGuard = -1;
  explainGuard: ((guard: number) => unknown) | undefined;
  /** While a product in which zeros win is recorded: its first factor, and all that has been made from that. */
  winningZeros: Set<Storage> | undefined;
  readonly #checks = new Set<Operation>();
  readonly #mayWrite: boolean;

  /** @param mayWrite Whether the op has said that it writes to an input. */
  constructor(device: Device, inputs: readonly { descriptor: Descriptor }[], mayWrite: boolean) {
    this.device = device;
    this.#mayWrite = mayWrite;
    this.inputs = inputs.map(({ descriptor }, i) => new View(descriptor, new Placeholder(descriptor, i), 0));
  }

  /** A new row-major array. Unless it is zeroed, every item must be written before any is read. */
  allocate(dtype: DType, shape: Dims, isZeroed = false): View {
    const descriptor = describeDense(dtype, shape);
    if (descriptor.isText && this.device.memory)
      throw new DTypeError(`${this.device.name} has no ${dtype} arrays`);
    // Otherwise the jobs on an array that can never exist would be planned first, which can take minutes.
    const bytes = descriptor.size * descriptor.unit;
    if (this.device.memory) this.device.memory.checkSize(bytes);
    else if (bytes > memoryLimit()) throw outOfMemory("allocate", bytes);
    return new View(descriptor, new Placeholder(descriptor, -1, isZeroed), 0);
  }

  record(operation: Operation, failure?: Failure): void {
    // After a failure the op begins again, which it could not if its input had changed.
    if (failure && this.written.length > 0) throw UNTRACEABLE;
    if (this.failure !== "error") this.failure = failure ?? this.failure;
    for (const storage of storagesWritten(operation)) {
      if (!(storage instanceof Placeholder)) throw UNTRACEABLE;
      if (storage.input >= 0) this.#noteWrite(storage);
    }
    if (failure) this.#checks.add(operation);
    const { winningZeros } = this;
    if (winningZeros && storagesRead(operation).some((storage) => winningZeros.has(storage)))
      for (const storage of storagesWritten(operation)) winningZeros.add(storage);
    this.operations.push(operation);
  }

  zerosWinIn(a: View, b: View): ZerosWinIn {
    return this.winningZeros?.has(a.storage) ? 0 : this.winningZeros?.has(b.storage) ? 1 : undefined;
  }

  /** Forgets the work that nothing reads, such as the usual path before a rescue that is always taken. */
  dropUnused(results: Views): void {
    const needed = new Set([...[results].flat().map(({ storage }) => storage), ...this.replacements]);
    const isNeeded = (storage: Storage) => needed.has(storage) || (storage as Placeholder).input >= 0;
    const kept = this.operations.toReversed().filter((operation) => {
      if (!this.#checks.has(operation) && !storagesWritten(operation).some(isNeeded)) return false;
      for (const storage of storagesRead(operation)) needed.add(storage);
      return true;
    });
    this.operations.length = 0;
    for (const operation of kept.reverse()) this.operations.push(operation);
  }

  #noteWrite({ input }: Placeholder): void {
    if (!this.#mayWrite) throw UNTRACEABLE;
    if (!this.written.includes(input)) this.written.push(input);
  }

  /** Has an array that was recorded already lie in the memory of an input. */
  computeInPlace(array: Placeholder, home: View): void {
    if (this.failure !== undefined) throw UNTRACEABLE;
    this.#noteWrite(home.storage as Placeholder);
    array.home = home;
    this.replacements.push(array);
  }

  /** Records a job on `views`, of which it writes to those that are in `written`. */
  emit(job: Job, views: readonly View[], written: readonly View[], canFail = false): void {
    this.record({ kind: "job", job, views, written }, canFail ? "error" : undefined);
  }

  /** @throws UNTRACEABLE unless the real arrays that it has met can be a plan's constants. */
  checkConstants(results: Views): void {
    // Each run would give the same memory.
    if ([results].flat().some(({ storage }) => !(storage instanceof Placeholder))) throw UNTRACEABLE;
    let bytes = 0;
    for (const storage of new Set(this.operations.flatMap(storagesRead))) {
      if (storage instanceof Placeholder) continue;
      bytes += storage.heldBytes;
      // Exposed memory can change, and a constant must not.
      if (bytes > MAX_CONSTANT_BYTES || storage.isExposed) throw UNTRACEABLE;
      storage.prepareToRead();
    }
  }
}

let current: Trace | undefined;

/** The trace that is being recorded, if any is. A primitive's `lower` always has one. */
export function currentTrace(): Trace {
  return current as Trace;
}

export function isTracing(): boolean {
  return current !== undefined;
}

/** Makes `trace` the current one, and returns the one before. */
export function swapTrace(trace: Trace | undefined): Trace | undefined {
  const before = current;
  current = trace;
  return before;
}
