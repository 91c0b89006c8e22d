// A job that is a loop in TypeScript.
import { noteGarbage } from "../memory/pool.ts";
import { MAX_IMMEDIATE_BYTES, Storage } from "../memory/storage.ts";
import { View } from "../view.ts";
import type { Frame, Job, Operand } from "./device.ts";

/** About what a run leaves on the heap. */
const GARBAGE_PER_RUN = 512;

/** Memory in which immediates wait while a job runs, so that they need none of their own. */
const stages: { storage: Storage; words: Int32Array }[] = [];

function stageFor(position: number) {
  if (stages[position] === undefined) {
    const words = new Int32Array(new ArrayBuffer(MAX_IMMEDIATE_BYTES));
    stages[position] = { storage: Storage.reserved(words.buffer, 0, MAX_IMMEDIATE_BYTES), words };
  }
  return stages[position];
}

export class HostJob implements Job {
  readonly #work: (views: readonly View[]) => unknown;

  /** @param work It gives false if a check has failed. Its views are prepared, and it must not call `apply`. */
  constructor(work: (views: readonly View[]) => unknown) {
    this.#work = work;
  }

  run(frame: Frame, operands: readonly Operand[]): boolean {
    const views: View[] = [];
    for (let i = 0; i < operands.length; i++) {
      const { descriptor, slot, byteOffset } = operands[i];
      const base = frame[slot];
      let { storage } = base;
      if (storage.buffer === undefined && !descriptor.isText) {
        const stage = stageFor(i);
        stage.words[0] = storage.low;
        stage.words[1] = storage.high;
        storage = stage.storage;
      }
      views.push(
        new View(descriptor, storage, (base.offset * base.descriptor.unit + byteOffset) / descriptor.unit),
      );
    }
    const succeeded = this.#work(views) !== false;
    for (let i = 0; i < operands.length; i++) {
      const { storage } = frame[operands[i].slot];
      if (!operands[i].isWritten || storage === views[i].storage) continue;
      storage.low = stages[i].words[0];
      storage.high = stages[i].words[1];
      // Any other result has counted towards the round as it was allocated.
      noteGarbage(GARBAGE_PER_RUN);
    }
    return succeeded;
  }
}
