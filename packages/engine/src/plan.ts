// A plan is all that an op does to inputs of certain descriptors: a flat list of jobs, and the memory that they need.
// Running one only binds addresses.
import { type Descriptor, describeDense } from "./descriptor.ts";
import type { Job, Operand } from "./devices/device.ts";
import { Storage } from "./memory/storage.ts";
import type { Views } from "./op.ts";
import { View } from "./view.ts";

/** Memory that a plan allocates, and its slot in the frame. */
export interface Allocation {
  readonly slot: number;
  /** That of the view which goes into the slot. */
  readonly descriptor: Descriptor;
  /** In bytes, or in items of text. */
  readonly length: number;
  readonly isZeroed: boolean;
}

export interface Step {
  readonly job: Job;
  readonly operands: readonly Operand[];
  /** The temporaries that it is the first to use, and the slots of those that it is the last to use. */
  readonly allocates: Allocation[];
  readonly frees: number[];
}

/** A view that a plan gives: so many bytes past the start of one in the frame. */
export type Result = Omit<Operand, "isWritten">;

export const ARENA_BYTES = 64 * 1024;

let arena: View | undefined;

/** Small temporaries lie at fixed places in this. Plans can share it, since none runs in the middle of another. */
export function getArena(): View {
  arena ??= new View(
    describeDense("uint8", [ARENA_BYTES]),
    Storage.reserved(new ArrayBuffer(ARENA_BYTES), 0, ARENA_BYTES),
    0,
  );
  return arena;
}

function allocate({ descriptor, length, isZeroed }: Allocation, isTemporary: boolean): View {
  let storage: Storage;
  if (descriptor.isText) storage = Storage.allocateTexts(length);
  else if (isZeroed) storage = Storage.allocateZeros(length);
  else storage = isTemporary ? Storage.allocateTemporary(length) : Storage.allocate(length);
  return new View(descriptor, storage, 0);
}

function bind({ descriptor, slot, byteOffset }: Result, frame: readonly View[]): View {
  const base = frame[slot];
  if (base.descriptor === descriptor && byteOffset === 0) return base;
  return new View(
    descriptor,
    base.storage,
    (base.offset * base.descriptor.unit + byteOffset) / descriptor.unit,
  );
}

/** The frame holds the inputs, then the constants, then what the plan allocates. */
export class Plan {
  readonly constants: View[] = [];
  readonly outputs: Allocation[] = [];
  readonly steps: Step[] = [];
  /** The slots of the inputs that it writes to. */
  readonly written: number[] = [];
  results: Result | Result[] = [];
  #frameSize = 0;
  /** Whether it is one job, which makes the result from one or two inputs. Most calls are, and need no loops. */
  #isSimple = false;

  /** Ends its making. */
  seal(frameSize: number, inputCount: number): void {
    const { outputs, steps, results } = this;
    this.#frameSize = frameSize;
    const isOneJob = steps.length === 1 && outputs.length === 1 && frameSize === inputCount + 1;
    const givesOutput = !Array.isArray(results) && results.slot === inputCount && results.byteOffset === 0;
    this.#isSimple =
      isOneJob && givesOutput && this.written.length === 0 && inputCount >= 1 && inputCount <= 2;
  }

  /** Gives undefined if a kernel's check fails. No input has been written to by then. */
  run(inputs: readonly View[]): Views | undefined {
    if (!this.#isSimple) return this.#runSteps(inputs);
    const first = inputs[0];
    const last = inputs[inputs.length - 1];
    first.storage.prepareToRead();
    last.storage.prepareToRead();
    const output = allocate(this.outputs[0], false);
    const { job, operands } = this.steps[0];
    return job.run(inputs.length === 1 ? [first, output] : [first, last, output], operands)
      ? output
      : undefined;
  }

  #runSteps(inputs: readonly View[]): Views | undefined {
    const { written, constants, outputs, steps, results } = this;
    const frame = new Array<View>(this.#frameSize);
    for (let i = 0; i < inputs.length; i++) {
      inputs[i].storage.prepareToRead();
      frame[i] = inputs[i];
    }
    for (let i = 0; i < written.length; i++) inputs[written[i]].storage.prepareToWrite();
    for (let i = 0; i < constants.length; i++) frame[inputs.length + i] = constants[i];
    for (let i = 0; i < outputs.length; i++) frame[outputs[i].slot] = allocate(outputs[i], false);
    for (let i = 0; i < steps.length; i++) {
      const { job, operands, allocates, frees } = steps[i];
      for (let j = 0; j < allocates.length; j++) frame[allocates[j].slot] = allocate(allocates[j], true);
      if (!job.run(frame, operands)) return undefined;
      for (let j = 0; j < frees.length; j++) frame[frees[j]].storage.dispose();
    }
    return Array.isArray(results) ? bindAll(results, frame) : bind(results, frame);
  }
}

function bindAll(results: readonly Result[], frame: readonly View[]): View[] {
  const views: View[] = [];
  for (let i = 0; i < results.length; i++) views.push(bind(results[i], frame));
  return views;
}
