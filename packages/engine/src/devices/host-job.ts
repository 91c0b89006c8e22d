// A job that is a loop in TypeScript.
import { noteGarbage } from "../memory/pool.ts";
import { MAX_IMMEDIATE_BYTES, Storage } from "../memory/storage.ts";
import { View } from "../view.ts";
import type { Frame, Job, JobOperand } from "./device.ts";
import { forget } from "./wasm/arena.ts";

/** About what a run leaves on the heap. A result that is no immediate counts towards the round as it is allocated. */
export const GARBAGE_PER_RUN = 512;

const PIECE_MILLISECONDS = 1;

/** Whether it is time for a job to pause. Asking reads the clock, so a job asks only every few microseconds. */
export type IsDue = () => boolean;

/** A loop over items asks after this many. */
export const ITEMS_PER_CHECK = 2 ** 15;

export const never: IsDue = () => false;

/** A job that is told to pause must do so. The next piece is timed from when it next asks. */
export function pieceTimer(): IsDue {
  let end: number | undefined;
  return () => {
    const now = performance.now();
    end ??= now + PIECE_MILLISECONDS;
    if (now < end) return false;
    end = undefined;
    return true;
  };
}

/** Work that yields whenever it is due to. Work that has a check gives false if that has failed. */
export type Pieces<Outcome = void> = Generator<void, Outcome>;

/** Its views are prepared, and it must not call `apply`. It gives its {@link Pieces}, or nothing if it cannot pause or fail. */
type Work = (views: readonly View[], isDue: IsDue) => unknown;

/** Memory in which an immediate waits while a job runs, so that it needs none of its own. */
interface Stage {
  readonly storage: Storage;
  readonly words: Int32Array;
}

const sharedStages: Stage[] = [];

function newStage(): Stage {
  const words = new Int32Array(new ArrayBuffer(MAX_IMMEDIATE_BYTES));
  return { storage: Storage.reserved(words.buffer, 0, MAX_IMMEDIATE_BYTES), words };
}

function bind(frame: Frame, operands: readonly JobOperand[], stages: Stage[]): View[] {
  const views: View[] = [];
  for (let i = 0; i < operands.length; i++) {
    const { descriptor, slot, byteOffset } = operands[i];
    const base = frame[slot];
    let { storage } = base;
    if (storage.buffer === undefined && !descriptor.isText) {
      stages[i] ??= newStage();
      stages[i].words[0] = storage.low;
      stages[i].words[1] = storage.high;
      storage = stages[i].storage;
    }
    views.push(
      new View(descriptor, storage, (base.offset * base.descriptor.unit + byteOffset) / descriptor.unit),
    );
  }
  return views;
}

function finishWrites(frame: Frame, operands: readonly JobOperand[], stages: Stage[], views: View[]): void {
  for (let i = 0; i < operands.length; i++) {
    if (!operands[i].isWritten) continue;
    const { storage } = frame[operands[i].slot];
    forget(storage);
    if (storage === views[i].storage) continue;
    storage.low = stages[i].words[0];
    storage.high = stages[i].words[1];
    noteGarbage(GARBAGE_PER_RUN);
  }
}

export class HostJob implements Job {
  readonly #work: Work;

  constructor(work: Work) {
    this.#work = work;
  }

  run(frame: Frame, operands: readonly JobOperand[]): boolean {
    const views = bind(frame, operands, sharedStages);
    const outcome = (this.#work(views, never) as Pieces<unknown> | undefined)?.next().value;
    finishWrites(frame, operands, sharedStages, views);
    return outcome !== false;
  }

  *runInPieces(frame: Frame, operands: readonly JobOperand[]): Generator<void, boolean> {
    const stages: Stage[] = [];
    const views = bind(frame, operands, stages);
    const begun = this.#work(views, pieceTimer()) as Pieces<unknown> | undefined;
    const outcome = begun && (yield* begun);
    finishWrites(frame, operands, stages, views);
    return outcome !== false;
  }
}
