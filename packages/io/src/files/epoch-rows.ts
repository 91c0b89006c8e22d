// One epoch's rows on their way from a file to batches. It does for a stream, whose length is known only
// at its end, what RowCursor does for arrays.
import { LimitError } from "@ndkit/primitives";
import { span } from "@ndkit/shape";
import { copyRows, type RowView } from "../base/row-views.ts";
import {
  type BatchPlan,
  carriesRows,
  checkDiscard,
  hasBatch,
  type LastBatchHandle,
  planBatch,
} from "../epochs/last-batch.ts";
import { type Part, paceOf, type Run } from "../epochs/parts.ts";
import { joinRows, RowQueue, type Rows } from "./row-queue.ts";

/** A batch's index is int32. */
export const MAX_ROWS = 2 ** 31;

/** @throws {@link LimitError} for more rows than an index can number. */
export function checkRowCount(op: string, count: number): void {
  if (count > MAX_ROWS)
    throw new LimitError(`${op}: an epoch may have ${MAX_ROWS} rows, but the file has more`);
}

/** How far batches have come through an epoch. */
export interface RowsPlace {
  /** The rows that `roll_over` brought into this epoch. */
  readonly carried: readonly number[];
  /** How many of the epoch's rows, those first, have been given out. */
  readonly position: number;
  /** The rows that batches have taken by the count that all parts share, less those due from the epoch before. */
  readonly taken: number;
}

/** Where reading an epoch begins. */
export interface Start extends RowsPlace {
  /** The carried rows themselves, which a saved place does not have. */
  readonly runs?: readonly Rows[];
}

export const FRESH_START: Start = { carried: [], position: 0, taken: 0 };

/** What is different for the reader of an epoch that was resumed. */
export interface Resumption {
  /** The carried rows that have yet to be given out. They must be read again, before the epoch's own. */
  readonly reread: readonly number[];
  /** Among this part's rows, in the epoch's order, those that must be passed over. */
  readonly skipped: Run;
}

export class EpochRows {
  readonly resumption: Resumption;
  /** The rows that batches have taken, without filler. */
  given: number;
  /** Whether the file has ended. */
  isComplete = false;
  readonly #op: string;
  readonly #batchSize: number;
  readonly #handle: LastBatchHandle;
  readonly #part: Part;
  /** This part's unread rows, beginning with those carried over. */
  readonly #queue = new RowQueue();
  /** The epoch's first rows, from which `pad` takes its filler. */
  readonly #head = new RowQueue();
  /** Row 0 of the file, which is the filler of a part with no rows of its own. */
  readonly #filler = new RowQueue();
  #dealtRows = 0;
  readonly #carried: readonly number[];
  #ownRows: number;
  /** How many of the rows to come were given out before the epoch was resumed. */
  #alreadyGiven: number;
  /** The pace as far as it is certain, which is all of it once the file has ended. */
  #pace = 0;
  /** As in {@link planBatch}, by that pace. */
  #due: number;

  constructor(op: string, batchSize: number, handle: LastBatchHandle, part: Part, start: Start) {
    this.#op = op;
    this.#batchSize = batchSize;
    this.#handle = handle;
    this.#part = part;
    const { carried, position, taken, runs } = start;
    for (const rows of runs ?? []) this.#queue.push(rows);
    this.#carried = carried;
    this.given = position;
    this.#due = -taken;
    // The first rows are read even if they have been given out, since they are the filler, and tell the shapes.
    const ownGiven = Math.max(0, position - carried.length);
    this.#alreadyGiven = Math.min(ownGiven, handle === "pad" ? batchSize : 1);
    this.#ownRows = ownGiven - this.#alreadyGiven;
    this.resumption = {
      reread: runs ? [] : carried.slice(position),
      skipped: { first: this.#alreadyGiven, count: this.#ownRows },
    };
  }

  /** Whether the next batch is certain, however the file goes on. */
  get hasFullBatch(): boolean {
    return this.#due >= this.#batchSize;
  }

  get hasBatch(): boolean {
    return hasBatch(this.#handle, this.#batchSize, this.#due);
  }

  get place(): RowsPlace {
    return { carried: [...this.#carried], position: this.given, taken: this.#pace - this.#due };
  }

  /** What the next epoch starts with, if this one is left now. */
  get nextStart(): Start {
    if (!this.isComplete || !carriesRows(this.#handle, this.#batchSize, this.#due)) return FRESH_START;
    const runs = this.#queue.peek(this.#queue.length);
    return { runs, carried: runs.flatMap(({ index }) => Array.from(index)), position: 0, taken: -this.#due };
  }

  /** Takes this part's share of the file's next rows. */
  deal(views: readonly RowView[]): void {
    const { numParts, partIndex } = this.#part;
    const start = this.#dealtRows;
    const [count] = views[0].shape;
    checkRowCount(this.#op, start + count);
    this.#dealtRows += count;
    if (start === 0 && count > 0 && numParts > 1) this.addFiller(views);
    const skipped = (partIndex - (start % numParts) + numParts) % numParts;
    // A copy lets go of the other parts' rows.
    const own = numParts === 1 ? views : views.map((view) => copyRows(view, span(skipped, count, numParts)));
    const index = new Int32Array(own[0].shape[0]).map((_, i) => start + skipped + i * numParts);
    this.addOwn({ views: own, index });
  }

  /** Takes the rows that {@link Resumption.reread} asks for. */
  addCarried(rows: Rows): void {
    this.#queue.push(rows);
  }

  addOwn(rows: Rows): void {
    this.#queue.push(rows);
    const repeated = Math.min(this.#alreadyGiven, rows.index.length);
    if (repeated > 0) this.#queue.drop(repeated);
    this.#alreadyGiven -= repeated;
    if (this.#handle === "pad") this.#head.push(rows, this.#batchSize - this.#head.length);
    this.#ownRows += rows.index.length;
    // Another part may turn out to have a row fewer.
    this.#setPace(Math.max(0, this.#ownRows - (this.#part.numParts > 1 ? 1 : 0)));
  }

  /** @param views The file's first rows. */
  addFiller(views: readonly RowView[]): void {
    this.#filler.push({
      views: views.map((view) => copyRows(view, span(0, 1))),
      index: Int32Array.of(0),
    });
  }

  /** @param fileRows The rows in all parts together. */
  complete(fileRows = this.#dealtRows): void {
    const { numParts } = this.#part;
    this.#setPace(paceOf(fileRows, numParts, this.#handle));
    checkDiscard(this.#op, this.#handle, this.#batchSize, this.#pace, numParts);
    this.isComplete = true;
  }

  /** A copy of the next batch's rows, which must exist. `noRows` gives the shapes of an empty one. */
  copyBatch(noRows: Rows): Rows & { plan: BatchPlan } {
    const plan = planBatch(this.#handle, this.#batchSize, this.#due, this.#queue.length) as BatchPlan;
    const runs = [noRows, ...this.#queue.peek(plan.count)];
    if (plan.pad > 0)
      runs.push(joinRows((this.#head.length > 0 ? this.#head : this.#filler).peek(plan.pad), plan.pad));
    return { ...joinRows(runs, plan.count + plan.pad), plan };
  }

  advance({ count, due }: BatchPlan): void {
    this.#queue.drop(count);
    this.#due = due;
    this.given += count;
  }

  #setPace(pace: number): void {
    this.#due += pace - this.#pace;
    this.#pace = pace;
  }
}
