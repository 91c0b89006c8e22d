// Makes a plan, by running an op on placeholders and recording the jobs that it emits.
import { limits } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import { memoryLimit, outOfMemory } from "@ndkit/primitives/internal";
import type { Dims } from "@ndkit/shape";
import { type Descriptor, describeDense } from "./descriptor.ts";
import type { Device, Job } from "./devices/device.ts";
import { MAX_PIECE_BYTES } from "./memory/slabs.ts";
import { Storage } from "./memory/storage.ts";
import type { Views } from "./op.ts";
import { ARENA_BYTES, getArena, Plan, type Result, type Step } from "./plan.ts";
import { View } from "./view.ts";

/** Thrown through a composite that turns out to need real items, which then runs step by step. */
export const UNTRACEABLE = new Error("a plan cannot depend on items");

/** A plan stays in the cache, and must not keep much memory alive. */
const MAX_CONSTANT_BYTES = 16 * 1024;

/** The storage of an input, or of an array that the plan will allocate. */
export class Placeholder extends Storage {
  readonly descriptor: Descriptor;
  readonly isInput: boolean;
  readonly isZeroed: boolean;
  /** Its place in the frame, and how far it lies past the view there. */
  slot = -1;
  base = 0;
  /** The last step that uses it. */
  lastUse = -1;

  constructor(descriptor: Descriptor, isInput: boolean, isZeroed = false) {
    super(descriptor.size * descriptor.unit);
    this.descriptor = descriptor;
    this.isInput = isInput;
    this.isZeroed = isZeroed;
  }

  override prepareToRead(): never {
    throw UNTRACEABLE;
  }

  /** The plan frees its temporaries by itself. */
  override dispose(): void {}
}

interface Emitted {
  readonly job: Job;
  readonly views: readonly View[];
  readonly written: readonly View[];
}

export class Trace {
  readonly device: Device;
  readonly inputs: View[];
  readonly #mayWrite: boolean;
  readonly #emitted: Emitted[] = [];
  readonly #plan = new Plan();

  /** @param mayWrite Whether the op has said that it writes to an input. */
  constructor(device: Device, inputs: readonly View[], mayWrite: boolean) {
    this.device = device;
    this.#mayWrite = mayWrite;
    this.inputs = inputs.map(({ descriptor }, slot) => {
      const placeholder = new Placeholder(descriptor, true);
      placeholder.slot = slot;
      return new View(descriptor, placeholder, 0);
    });
  }

  /** A new row-major array. Unless it is zeroed, jobs must write every item before any is read. */
  allocate(dtype: DType, shape: Dims, isZeroed = false): View {
    const descriptor = describeDense(dtype, shape);
    // Otherwise the jobs on an array that can never exist would be planned first, which can take minutes.
    const bytes = descriptor.size * descriptor.unit;
    if (bytes > memoryLimit()) throw outOfMemory("allocate", bytes);
    return new View(descriptor, new Placeholder(descriptor, false, isZeroed), 0);
  }

  /** Adds a job on `views`, of which it writes to those that are in `written`. */
  emit(job: Job, views: readonly View[], written: readonly View[], canFail = false): void {
    // After a failure the op begins again, which it could not if its input had changed.
    if (canFail && this.#plan.written.length > 0) throw UNTRACEABLE;
    for (const { storage } of written) {
      if (!(storage instanceof Placeholder)) throw UNTRACEABLE;
      if (!storage.isInput) continue;
      if (!this.#mayWrite) throw UNTRACEABLE;
      if (!this.#plan.written.includes(storage.slot)) this.#plan.written.push(storage.slot);
    }
    for (const { storage } of views)
      if (storage instanceof Placeholder) storage.lastUse = this.#emitted.length;
    this.#emitted.push({ job, views, written });
  }

  /** Gives each real array that a job uses a slot after the inputs, and returns those slots. */
  #placeConstants(): Map<Storage, number> {
    const { constants } = this.#plan;
    const slots = new Map<Storage, number>();
    let bytes = 0;
    for (const { views } of this.#emitted) {
      for (const { descriptor, storage } of views) {
        if (storage instanceof Placeholder || slots.has(storage)) continue;
        bytes += descriptor.isText ? 8 * storage.texts.length : storage.byteLength;
        // Exposed memory can change, and a constant must not.
        if (bytes > MAX_CONSTANT_BYTES || storage.isExposed) throw UNTRACEABLE;
        storage.prepareToRead();
        slots.set(storage, this.inputs.length + constants.push(new View(descriptor, storage, 0)) - 1);
      }
    }
    return slots;
  }

  finish(results: Views): Plan {
    const plan = this.#plan;
    const constantSlots = this.#placeConstants();
    const arenaSlot = this.inputs.length + plan.constants.length;
    const hasTemporaries = this.#emitted.length > 1;
    if (hasTemporaries) plan.constants.push(getArena());
    let slots = this.inputs.length + plan.constants.length;
    let arenaUsed = 0;

    const locate = ({ descriptor, storage, offset }: View): Result => {
      const isPlaceholder = storage instanceof Placeholder;
      const slot = isPlaceholder ? storage.slot : (constantSlots.get(storage) as number);
      return { descriptor, slot, byteOffset: offset * descriptor.unit + (isPlaceholder ? storage.base : 0) };
    };
    const allocationOf = (storage: Placeholder, descriptor: Descriptor) => {
      storage.slot = slots++;
      return { slot: storage.slot, descriptor, length: storage.byteLength, isZeroed: storage.isZeroed };
    };
    const placeResult = (view: View) => {
      const { storage, descriptor } = view;
      // Each run would give the same memory.
      if (!(storage instanceof Placeholder)) throw UNTRACEABLE;
      if (storage.slot < 0) plan.outputs.push(allocationOf(storage, descriptor));
      return locate(view);
    };
    plan.results = results instanceof View ? placeResult(results) : results.map(placeResult);

    const { steps } = plan;
    const frees = this.#emitted.map((): number[] => []);
    for (const { job, views, written } of this.#emitted) {
      const allocates: Step["allocates"] = [];
      for (const { storage } of views) {
        if (!(storage instanceof Placeholder) || storage.slot >= 0) continue;
        const { byteLength, descriptor, isZeroed } = storage;
        const isPlain = hasTemporaries && !descriptor.isText && !isZeroed;
        if (isPlain && byteLength <= MAX_PIECE_BYTES && arenaUsed + byteLength <= ARENA_BYTES) {
          [storage.slot, storage.base] = [arenaSlot, arenaUsed];
          arenaUsed += Math.ceil(byteLength / limits.CACHE_LINE) * limits.CACHE_LINE;
        } else {
          allocates.push(allocationOf(storage, descriptor));
          frees[storage.lastUse].push(storage.slot);
        }
      }
      const operands = views.map((view) => {
        const { descriptor, slot, byteOffset } = locate(view);
        return { descriptor, slot, byteOffset, isWritten: written.includes(view) };
      });
      steps.push({ job, operands, allocates, frees: frees[steps.length] });
    }
    plan.seal(slots, this.inputs.length);
    return plan;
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
