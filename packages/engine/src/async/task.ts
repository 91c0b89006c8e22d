// One run of a plan that was recorded for later, and how far it has come.
import type { Addon } from "@ndkit/native";
import { describeDense } from "../descriptor.ts";
import type { FrameLayout, Step } from "../lowering/frame.ts";
import { Storage } from "../memory/storage.ts";
import { allocate } from "../plan.ts";
import { View } from "../view.ts";

/** The arrays of a task. It sees them through storages of its own, which have no fences and nothing queued. */
export interface Bindings {
  /** A frame with the inputs and outputs in their slots. The outputs get their memory now. */
  open(): View[];
  /** Fills the outputs by the op's slower path, after a check has failed. */
  recover(frame: readonly View[]): void;
  /** Disposes of the arrays that it was to write. */
  spoil(): void;
  close(task: Task): void;
}

let count = 0;

export class Task {
  readonly order = ++count;
  /** What `evaluateAsync` recorded it for. */
  readonly batch: object;
  /** The addon, if that is the device of its jobs. */
  readonly addon: Addon | undefined;
  readonly steps: readonly Step[];
  /** The earlier tasks that write what it uses, and those that read what it writes. */
  writers: Task[] = [];
  readers: Task[] = [];
  /** How many parties want it to run for its own sake. */
  claims = 0;
  isCancelled = false;
  failure: { readonly error: unknown } | undefined;
  readonly onEnd: ((task: Task) => void)[] = [];
  /** The first step that has not finished. */
  next = 0;
  readonly #layout: FrameLayout;
  #bindings: Bindings | undefined;
  #frame: View[] | undefined;
  readonly #temporaries = new Set<Storage>();
  #pieces: Iterator<void, boolean> | undefined;

  constructor(batch: object, addon: Addon | undefined, layout: FrameLayout, bindings: Bindings) {
    this.batch = batch;
    this.addon = addon;
    this.steps = layout.steps;
    this.#layout = layout;
    this.#bindings = bindings;
  }

  get hasEnded(): boolean {
    return this.#bindings === undefined;
  }

  get isComplete(): boolean {
    return this.next === this.steps.length;
  }

  #open(): View[] {
    const { constants, arena, inputCount } = this.#layout;
    const frame = (this.#bindings as Bindings).open();
    for (const [i, { descriptor, storage }] of constants.entries()) {
      frame[inputCount + i] = new View(descriptor, storage.twin(), 0);
    }
    // Other plans run meanwhile, in the common one.
    if (arena !== undefined) {
      frame[arena.slot] = new View(describeDense("uint8", []), Storage.allocateTemporary(arena.bytes), 0);
      this.#temporaries.add(frame[arena.slot].storage);
    }
    return frame;
  }

  /** The frame, with memory for all the operands of a step. */
  frameFor({ allocates, operands }: Step): View[] {
    this.#frame ??= this.#open();
    const frame = this.#frame;
    for (const allocation of allocates) {
      frame[allocation.slot] ??= allocate(allocation, true);
      this.#temporaries.add(frame[allocation.slot].storage);
    }
    // A job that has begun can carry no immediate to the one after it.
    for (const { slot } of operands)
      if (frame[slot].storage.buffer === undefined) frame[slot].storage.read("uint8");
    return frame;
  }

  /** Notes that the job of the next step has run. */
  finishStep(passedChecks: boolean): void {
    const frame = this.#frame as View[];
    // A mapped file may have been cut short under the job.
    for (const { slot } of this.steps[this.next].operands) frame[slot].storage.prepareToRead();
    if (passedChecks) {
      for (const slot of this.steps[this.next++].frees) frame[slot].storage.dispose();
    } else {
      this.#bindings?.recover(frame);
      this.next = this.steps.length;
    }
  }

  /** Runs a little of the next step on this thread, or all of it if its job cannot pause. */
  runPiece(): void {
    const step = this.steps[this.next];
    const { job, operands } = step;
    this.#pieces ??= job.runInPieces?.(this.frameFor(step), operands);
    const { done, value } = this.#pieces?.next() ?? {
      done: true,
      value: job.run(this.frameFor(step), operands),
    };
    if (!done) return;
    this.#pieces = undefined;
    this.finishStep(value);
  }

  spoil(): void {
    this.#bindings?.spoil();
  }

  /** Lets go of all that it holds. None of its jobs may be on another thread. */
  end(): void {
    const bindings = this.#bindings;
    this.#pieces?.return?.();
    this.#bindings = this.#frame = this.#pieces = undefined;
    for (const storage of this.#temporaries) storage.dispose();
    this.#temporaries.clear();
    this.writers = [];
    this.readers = [];
    bindings?.close(this);
    for (const listener of this.onEnd.splice(0)) listener(this);
  }
}
