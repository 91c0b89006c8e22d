import { allocate, type View } from "@ndkit/engine";
import {
  type BatchPlan,
  carriesRows,
  hasBatch,
  type LastBatchHandle,
  planBatch,
} from "../epochs/last-batch.ts";
import type { Run } from "../epochs/parts.ts";
import type { RowOrders } from "../epochs/row-orders.ts";
import type { Place } from "./saved-place.ts";

interface BatchRows {
  /** The source row for each row of the batch, filler included, as int32. */
  readonly rows: View;
  readonly plan: BatchPlan;
}

/** Deals out row numbers, batch by batch and epoch by epoch. It never touches the rows themselves. */
export class RowCursor {
  readonly #batchSize: number;
  readonly #handle: LastBatchHandle;
  readonly #pace: number;
  readonly #run: Run;
  readonly #orders: RowOrders;
  #epoch = 0;
  /** This epoch's rows, beginning with those carried over. */
  #rows: Int32Array = new Int32Array();
  #carried = 0;
  #position = 0;
  /** The rows that would remain if every epoch had `#pace` of them. They decide whether a batch follows. */
  #due = 0;
  /** Whether a batch has been taken since the epoch began or was resumed. */
  #hasGiven = false;
  /** Whether the end has been reported. That too makes a reset count, since an epoch may have no batch. */
  #hasEnded = false;

  /** Each epoch has the rows of `run`, and as many batches as `pace` rows would make. */
  constructor(batchSize: number, handle: LastBatchHandle, pace: number, run: Run, orders: RowOrders) {
    this.#batchSize = batchSize;
    this.#handle = handle;
    this.#pace = pace;
    this.#run = run;
    this.#orders = orders;
    this.#enter(0, [], pace);
  }

  get epoch(): number {
    return this.#epoch;
  }

  hasNext(): boolean {
    this.#hasEnded = !hasBatch(this.#handle, this.#batchSize, this.#due);
    return !this.#hasEnded;
  }

  /** The next batch, or undefined at the end of the epoch. The cursor stays until `advance`. */
  peek(): BatchRows | undefined {
    if (!this.hasNext()) return undefined;
    const order = this.#rows;
    const start = this.#position;
    const plan = planBatch(this.#handle, this.#batchSize, this.#due, order.length - start) as BatchPlan;
    const rows = allocate("int32", [plan.count + plan.pad]);
    const items = rows.storage.write("int32");
    for (let i = 0; i < plan.count; i++) items[i] = order[start + i];
    // A part with no rows of its own is padded with row 0.
    for (let i = 0; i < plan.pad; i++) items[plan.count + i] = order.length > 0 ? order[i % order.length] : 0;
    return { rows, plan };
  }

  advance({ count, due }: BatchPlan): void {
    this.#position += count;
    this.#due = due;
    this.#hasGiven = true;
  }

  reset(): void {
    if (this.#hasGiven || this.#hasEnded)
      this.#beginNext(carriesRows(this.#handle, this.#batchSize, this.#due));
  }

  hardReset(): void {
    if (this.#hasGiven || this.#hasEnded || this.#carried > 0 || this.#due !== this.#pace)
      this.#beginNext(false);
  }

  save(): Place {
    return {
      epoch: this.#epoch,
      generator: this.#orders.generator,
      carried: Array.from(this.#rows.subarray(0, this.#carried)),
      position: this.#position,
      due: this.#due,
      hasEnded: this.#hasEnded,
    };
  }

  restore({ epoch, generator, carried, position, due, hasEnded }: Place): void {
    this.#orders.restore(epoch, generator);
    this.#enter(epoch, carried, due);
    this.#position = position;
    this.#hasEnded = hasEnded;
  }

  #beginNext(carries: boolean): void {
    const carried = carries ? this.#rows.subarray(this.#position) : [];
    this.#enter(this.#epoch + 1, carried, (carries ? this.#due : 0) + this.#pace);
  }

  #enter(epoch: number, carried: ArrayLike<number>, due: number): void {
    let rows = this.#orders.of(epoch, this.#run);
    if (carried.length > 0) {
      const order = rows;
      rows = new Int32Array(carried.length + order.length);
      rows.set(carried);
      rows.set(order, carried.length);
    }
    this.#epoch = epoch;
    this.#rows = rows;
    this.#carried = carried.length;
    this.#position = 0;
    this.#due = due;
    this.#hasGiven = false;
    this.#hasEnded = false;
  }
}
