// A plan is all that an op does to inputs of certain descriptors. It begins as a trace, which the queue can join to
// others. If it is ever run by itself, that becomes a flat list of jobs, and from then on a run only binds addresses.
import { sizeOf } from "@ndkit/shape";
import type { Device } from "./devices/device.ts";
import { emitLoop } from "./fusion/emit.ts";
import { fuse } from "./fusion/fuse.ts";
import { Keyed } from "./key.ts";
import { type Allocation, type FrameLayout, layOutFrame, type Result } from "./lowering/frame.ts";
import { Storage } from "./memory/storage.ts";
import type { Views } from "./op.ts";
import { type Launch, storagesWritten } from "./operation.ts";
import { thresholds } from "./thresholds.ts";
import type { Placeholder, Trace } from "./trace.ts";
import { View } from "./view.ts";

const MIN_SHRINKING = 16;
/** Starting a job takes as long as this many items. */
const JOB_WORK = 1000;
/** Fusing one call takes about this much less than fusing a batch of them. */
const CALLS_PER_BATCH = 8;

/** Takes plans to run them later, while the function of an `evaluateAsync` runs. */
export interface Recorder {
  readonly isOn: boolean;
  /** Gives undefined if the plan should run now. */
  record(plan: Plan, inputs: readonly View[], targets: readonly Storage[] | undefined): Views | undefined;
  /** Hears of each new array that joins the queue. */
  noteQueued(storage: Storage): void;
}

let recorder: Recorder | undefined;

/** Sets the recorder, and returns the one before. */
export function swapRecorder(next: Recorder | undefined): Recorder | undefined {
  const before = recorder;
  recorder = next;
  return before;
}

export function activeRecorder(): Recorder | undefined {
  return recorder?.isOn ? recorder : undefined;
}

export function allocate(
  { descriptor, length, isZeroed }: Allocation,
  isTemporary: boolean,
  device?: Device,
): View {
  let storage: Storage;
  if (descriptor.isText) storage = Storage.allocateTexts(length);
  else if (isZeroed) storage = Storage.withoutMemory(length, device).reserveZeros();
  else if (isTemporary) storage = Storage.allocateTemporary(length, device);
  else storage = Storage.withoutMemory(length, device).reserve();
  return new View(descriptor, storage, 0);
}

function allocateOutput(output: Allocation, target: Storage | undefined, device: Device | undefined): View {
  return target === undefined
    ? allocate(output, false, device)
    : new View(output.descriptor, output.isZeroed ? target.reserveZeros() : target.reserve(), 0);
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

/** The most items in any of the loops, or 0 unless loops alone make one result: a new array, or the first input. */
function waitingItems({ operations, written, inputs, replacements }: Trace, results: Views): number {
  if (!(results instanceof View) || replacements.length > 0) return 0;
  const { input, isZeroed } = results.storage as Placeholder;
  if (isZeroed) return operations.length === 0 && !results.descriptor.isText ? results.size : 0;
  const isNew = input < 0 && written.length === 0;
  if (!isNew && !(results === inputs[0] && operations.length === 1)) return 0;
  let most = 0;
  for (const operation of operations) {
    if (operation.kind === "job") return 0;
    most = Math.max(most, sizeOf(operation.shape));
  }
  return most;
}

function unrecoverable(): never {
  throw new Error("only the plan of an op can recover");
}

export class Plan extends Keyed {
  readonly trace: Trace;
  /** Views of the trace's placeholders. */
  readonly results: Views;
  /** How much work it is, if it could wait in the queue, and otherwise 0. */
  readonly items: number;
  /** The op's answer on real items, or its error, after a check has failed. */
  readonly recover: (inputs: readonly View[]) => Views;
  /** Throws what a run would, and reads only the inputs that it must. */
  precheck: ((inputs: readonly View[]) => void) | undefined;
  /** How many of its calls in a row have had nothing to be fused with. The queue counts them. */
  loneCalls = 0;
  /** Its device, unless that serves the host's memory. */
  readonly place: Device | undefined;
  #isPiecewise: boolean | undefined;
  #layout: FrameLayout | undefined;
  /** A job for each operation, for as long as the plan has not run enough to pay for fusing them. */
  #unfused: FrameLayout | undefined;
  #work = 0;
  /** Whether it is one job, which makes the result from one or two inputs. Most calls are, and need no loops. */
  #isSimple = false;

  /** @param launches The trace's jobs, if it has been fused already. */
  constructor(trace: Trace, results: Views, recover?: Plan["recover"], launches?: readonly Launch[]) {
    super();
    this.trace = trace;
    this.results = results;
    this.place = trace.device.memory && trace.device;
    this.items = waitingItems(trace, results);
    this.recover = recover ?? unrecoverable;
    if (launches !== undefined) this.#layOut(launches);
  }

  /** Whether a failed check can be an error, which the call itself must throw. */
  get mayThrow(): boolean {
    return this.trace.failure === "error";
  }

  get layout(): FrameLayout {
    return this.#layout ?? this.#layOut();
  }

  #layoutForRun(): FrameLayout {
    const { device, inputs, operations } = this.trace;
    for (const operation of operations)
      this.#work += JOB_WORK + (operation.kind === "job" ? 0 : sizeOf(operation.shape));
    if (
      operations.length < 2 ||
      device.hasCostlyJobs ||
      this.#work >= thresholds.workBeforeFusing / CALLS_PER_BATCH
    )
      return this.layout;
    this.#unfused ??= layOutFrame(
      inputs.length,
      operations.map((operation) => (operation.kind === "job" ? operation : emitLoop(device, operation))),
      this.results,
    );
    return this.#unfused;
  }

  /** Whether it reduces so much that its result is far cheaper to store than to compute again. */
  get shrinks(): boolean {
    return this.items > 0 && this.items >= MIN_SHRINKING * (this.results as View).size;
  }

  /** Whether some array in it is written in pieces, as by `concat`. */
  get isPiecewise(): boolean {
    this.#isPiecewise ??=
      new Set(this.trace.operations.map((own) => storagesWritten(own)[0])).size <
      this.trace.operations.length;
    return this.#isPiecewise;
  }

  /** Whether it only makes an array of zeros, which by itself need not touch the pages. */
  get makesZeros(): boolean {
    return this.items > 0 && this.trace.operations.length === 0;
  }

  #layOut(launches?: readonly Launch[]): FrameLayout {
    const { trace } = this;
    const inputCount = trace.inputs.length;
    const wanted = [this.results]
      .flat()
      .map(({ storage }) => storage)
      .concat(trace.replacements);
    const layout = layOutFrame(
      inputCount,
      launches ?? fuse(trace, { wanted, inputsMayOverlap: true }),
      this.results,
      this.place,
    );
    const { size, outputs, steps, results } = layout;
    const isOneJob = steps.length === 1 && outputs.length === 1 && size === inputCount + 1;
    const givesOutput = !Array.isArray(results) && results.slot === inputCount && results.byteOffset === 0;
    this.#isSimple =
      isOneJob && givesOutput && trace.written.length === 0 && inputCount >= 1 && inputCount <= 2;
    this.#layout = layout;
    this.#unfused = undefined;
    return layout;
  }

  /**
   * Gives undefined if a kernel's check fails. No input has been written to by then.
   *
   * @param targets Storages for the new arrays among the results, in order, which need not have memory yet.
   */
  run(inputs: readonly View[], targets?: readonly Storage[]): Views | undefined {
    const recorded = recorder?.isOn ? recorder.record(this, inputs, targets) : undefined;
    if (recorded !== undefined) return recorded;
    if (!this.#isSimple) return this.#runSteps(inputs, targets);
    const { outputs, steps } = this.#layout as FrameLayout;
    const first = inputs[0];
    const last = inputs[inputs.length - 1];
    first.storage.prepareToRead();
    last.storage.prepareToRead();
    const output = allocateOutput(outputs[0], targets?.[0], this.place);
    const { job, operands } = steps[0];
    return job.run(inputs.length === 1 ? [first, output] : [first, last, output], operands)
      ? output
      : undefined;
  }

  #runSteps(inputs: readonly View[], targets: readonly Storage[] | undefined): Views | undefined {
    const layout = this.#layout ?? this.#layoutForRun();
    const { size, constants, outputs, steps } = layout;
    const { written } = this.trace;
    const frame = new Array<View>(size);
    for (let i = 0; i < inputs.length; i++) {
      if (steps.length > 0) inputs[i].storage.prepareToRead();
      frame[i] = inputs[i];
    }
    for (let i = 0; i < written.length; i++) inputs[written[i]].storage.prepareToWrite();
    for (let i = 0; i < constants.length; i++) frame[inputs.length + i] = constants[i];
    for (let i = 0; i < outputs.length; i++)
      frame[outputs[i].slot] = allocateOutput(outputs[i], targets?.[i], this.place);
    for (let i = 0; i < steps.length; i++) {
      const { job, operands, allocates, frees } = steps[i];
      for (let j = 0; j < allocates.length; j++)
        frame[allocates[j].slot] = allocate(allocates[j], true, this.place);
      if (!job.run(frame, operands)) return undefined;
      for (let j = 0; j < frees.length; j++) frame[frees[j]].storage.dispose();
    }
    return resultsIn(layout, frame);
  }
}

export function resultsIn({ results }: FrameLayout, frame: readonly View[]): Views {
  return Array.isArray(results) ? bindAll(results, frame) : bind(results, frame);
}

function bindAll(results: readonly Result[], frame: readonly View[]): View[] {
  const views: View[] = [];
  for (let i = 0; i < results.length; i++) views.push(bind(results[i], frame));
  return views;
}
