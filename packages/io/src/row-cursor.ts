import { type LastBatchHandle, planBatch, rowsCarried } from "./last-batch.ts";

export interface BatchRows {
  /** The source row for each row of the batch, filler included. */
  readonly rows: Int32Array;
  readonly pad: number;
}

/** Deals out row numbers, batch by batch and epoch by epoch. It never touches the rows themselves. */
export class RowCursor {
  readonly #batchSize: number;
  readonly #handle: LastBatchHandle;
  readonly #nextOrder: () => Int32Array;
  /** This epoch's rows, beginning with those carried over. */
  #rows: Int32Array = new Int32Array();
  #carried = 0;
  #position = 0;
  /** Whether a batch has been taken or the end seen. The end counts, since an epoch may have no batch. */
  #isTouched = false;

  /** `nextOrder` gives the rows of each new epoch. */
  constructor(batchSize: number, handle: LastBatchHandle, nextOrder: () => Int32Array) {
    this.#batchSize = batchSize;
    this.#handle = handle;
    this.#nextOrder = nextOrder;
    this.#beginEpoch(0);
  }

  get #remaining(): number {
    return this.#rows.length - this.#position;
  }

  hasNext(): boolean {
    if (planBatch(this.#handle, this.#batchSize, this.#remaining)) return true;
    this.#isTouched = true;
    return false;
  }

  /** The next batch, or undefined at the end of the epoch. */
  next(): BatchRows | undefined {
    this.#isTouched = true;
    const plan = planBatch(this.#handle, this.#batchSize, this.#remaining);
    if (!plan) return undefined;
    const rows = new Int32Array(plan.count + plan.pad);
    for (let i = 0; i < rows.length; i++) rows[i] = this.#rows[(this.#position + i) % this.#rows.length];
    this.#position += plan.count;
    return { rows, pad: plan.pad };
  }

  reset(): void {
    if (this.#isTouched) this.#beginEpoch(rowsCarried(this.#handle, this.#batchSize, this.#remaining));
  }

  hardReset(): void {
    if (this.#isTouched || this.#carried > 0) this.#beginEpoch(0);
  }

  #beginEpoch(carried: number): void {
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
