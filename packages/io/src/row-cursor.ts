import { carriesRows, hasBatch, type LastBatchHandle, planBatch } from "./last-batch.ts";

export interface BatchRows {
  /** The source row for each row of the batch, filler included. */
  readonly rows: Int32Array;
  readonly pad: number;
}

/** Deals out row numbers, batch by batch and epoch by epoch. It never touches the rows themselves. */
export class RowCursor {
  readonly #batchSize: number;
  readonly #handle: LastBatchHandle;
  readonly #pace: number;
  readonly #nextOrder: () => Int32Array;
  /** This epoch's rows, beginning with those carried over. */
  #rows: Int32Array = new Int32Array();
  #carried = 0;
  #position = 0;
  /** The rows that would remain if every epoch had `#pace` of them. They decide whether a batch follows. */
  #due = 0;
  /** Whether a batch has been taken or the end seen. The end counts, since an epoch may have no batch. */
  #isTouched = false;

  /** `nextOrder` gives the rows of each new epoch, which has as many batches as `pace` rows would make. */
  constructor(batchSize: number, handle: LastBatchHandle, pace: number, nextOrder: () => Int32Array) {
    this.#batchSize = batchSize;
    this.#handle = handle;
    this.#pace = pace;
    this.#nextOrder = nextOrder;
    this.#beginEpoch(false);
  }

  get #remaining(): number {
    return this.#rows.length - this.#position;
  }

  hasNext(): boolean {
    if (hasBatch(this.#handle, this.#batchSize, this.#due)) return true;
    this.#isTouched = true;
    return false;
  }

  /** The next batch, or undefined at the end of the epoch. */
  next(): BatchRows | undefined {
    this.#isTouched = true;
    const plan = planBatch(this.#handle, this.#batchSize, this.#due, this.#remaining);
    if (!plan) return undefined;
    const { count, pad, due } = plan;
    const rows = new Int32Array(count + pad);
    // A part with no rows of its own is padded with row 0.
    for (let i = 0; i < rows.length; i++) rows[i] = this.#rows[(this.#position + i) % this.#rows.length] ?? 0;
    this.#position += count;
    this.#due = due;
    return { rows, pad };
  }

  reset(): void {
    if (this.#isTouched) this.#beginEpoch(carriesRows(this.#handle, this.#batchSize, this.#due));
  }

  hardReset(): void {
    if (this.#isTouched || this.#carried > 0) this.#beginEpoch(false);
  }

  #beginEpoch(carries: boolean): void {
    const carried = carries ? this.#remaining : 0;
    this.#due = (carries ? this.#due : 0) + this.#pace;
    const order = this.#nextOrder();
    const rows = new Int32Array(carried + order.length);
    rows.set(this.#rows.subarray(this.#rows.length - carried));
    rows.set(order, carried);
    this.#rows = rows;
    this.#carried = carried;
    this.#position = 0;
    this.#isTouched = false;
  }
}
