import { allocate, type View } from "@ndkit/engine";
import { checkFlag, checkInteger } from "@ndkit/primitives";
import type { Seed } from "@ndkit/random";
import {
  type BatchPlan,
  carriesRows,
  checkDiscard,
  checkLastBatchHandle,
  hasBatch,
  type LastBatchHandle,
  planBatch,
} from "./last-batch.ts";
import { checkPart, paceOf, type Run, runOf } from "./parts.ts";
import { RowOrders } from "./row-orders.ts";
import {
  type EpochSettings,
  type IterSettings,
  type NDArrayIterJSON,
  type Place,
  readPlace,
} from "./saved-place.ts";

export interface BatchRows {
  /** The source row for each row of the batch, filler included, as int32. */
  readonly rows: View;
  readonly plan: BatchPlan;
}

/** A batch sampler: it deals out row numbers, batch by batch and epoch by epoch, and never touches the rows themselves. */
export class RowCursor {
  readonly settings: IterSettings;
  /** This part's rows. Each epoch has them all, and as many batches as `#pace` rows would make. */
  readonly run: Run;
  readonly #batchSize: number;
  readonly #handle: LastBatchHandle;
  readonly #pace: number;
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

  /**
   * Checks the options that every iterator over counted rows takes.
   *
   * @param rows In all parts together.
   */
  constructor(op: string, rows: number, options: Partial<EpochSettings> & { readonly seed?: Seed }) {
    const batchSize = checkInteger(op, "batchSize", options.batchSize ?? 1, 1);
    const lastBatchHandle = checkLastBatchHandle(op, options.lastBatchHandle ?? "keep");
    const shuffle = checkFlag(op, "shuffle", options.shuffle);
    const part = checkPart(op, options);
    this.settings = { rows, batchSize, lastBatchHandle, shuffle, ...part };
    this.run = runOf(rows, part);
    this.#batchSize = batchSize;
    this.#handle = lastBatchHandle;
    this.#pace = paceOf(rows, part.numParts, lastBatchHandle);
    checkDiscard(op, lastBatchHandle, batchSize, this.#pace, part.numParts);
    this.#orders = new RowOrders(shuffle, options.seed);
    this.#enter(0, [], this.#pace);
  }

  get epoch(): number {
    return this.#epoch;
  }

  get isRepeatable(): boolean {
    return this.#orders.isRepeatable;
  }

  hasNext(): boolean {
    this.#hasEnded = !hasBatch(this.#handle, this.#batchSize, this.#due);
    return !this.#hasEnded;
  }

  /** The next batch, or undefined at the end of the epoch. The cursor stays until `advance`. */
  peek(): BatchRows | undefined {
    return this.hasNext() ? this.#batchAt(this.#position, this.#due) : undefined;
  }

  /** The rest of the epoch's batches, for reading ahead. The cursor stays. */
  *upcoming(): Generator<BatchRows, void> {
    for (let [position, due] = [this.#position, this.#due]; hasBatch(this.#handle, this.#batchSize, due); ) {
      const batch = this.#batchAt(position, due);
      position += batch.plan.count;
      due = batch.plan.due;
      yield batch;
    }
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

  save(): NDArrayIterJSON {
    return {
      version: 1,
      ...this.settings,
      epoch: this.#epoch,
      generator: this.#orders.generatorFor(this.#epoch, this.run.count),
      carried: Array.from(this.#rows.subarray(0, this.#carried)),
      position: this.#position,
      due: this.#due,
      hasEnded: this.#hasEnded,
    };
  }

  /** Checks what `save` gave, for `restore`. */
  read(op: string, json: NDArrayIterJSON): Place {
    return readPlace(op, json, this.settings);
  }

  restore({ epoch, generator, carried, position, due, hasEnded }: Place): void {
    this.#orders.restore(epoch, generator);
    this.#enter(epoch, carried, due);
    this.#position = position;
    this.#hasEnded = hasEnded;
  }

  #batchAt(start: number, due: number): BatchRows {
    const order = this.#rows;
    const plan = planBatch(this.#handle, this.#batchSize, due, order.length - start) as BatchPlan;
    const rows = allocate("int32", [plan.count + plan.pad]);
    const items = rows.storage.write("int32");
    for (let i = 0; i < plan.count; i++) items[i] = order[start + i];
    // A part with no rows of its own is padded with row 0.
    for (let i = 0; i < plan.pad; i++) items[plan.count + i] = order.length > 0 ? order[i % order.length] : 0;
    return { rows, plan };
  }

  #beginNext(carries: boolean): void {
    const carried = carries ? this.#rows.subarray(this.#position) : [];
    this.#enter(this.#epoch + 1, carried, (carries ? this.#due : 0) + this.#pace);
  }

  #enter(epoch: number, carried: ArrayLike<number>, due: number): void {
    let rows = this.#orders.of(epoch, this.run);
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
