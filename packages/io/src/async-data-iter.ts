import type { Arrays, DataBatch } from "./data-batch.ts";
import { DataIter, endOfEpoch } from "./data-iter.ts";

/** An iterator that answers with promises. Calls that overlap take effect in the order they were made. */
export abstract class AsyncDataIter<Data extends Arrays = Arrays, Label extends Arrays = Arrays>
  extends DataIter<Data, Label>
  implements AsyncIterable<DataBatch<Data, Label>>, AsyncDisposable
{
  #lastCall: Promise<unknown> = Promise.resolve();

  /** Reads as far as is needed to tell whether the epoch has another batch. */
  protected abstract findBatch(): Promise<boolean>;
  /** Gives the batch that {@link findBatch} has just found. */
  protected abstract takeBatch(): DataBatch<Data, Label>;
  protected abstract beginEpoch(): Promise<void>;
  /** Stops reading and closes any files. */
  protected abstract release(): Promise<void>;

  hasNext(): Promise<boolean> {
    return this.inTurn(() => this.findBatch());
  }

  next(): Promise<DataBatch<Data, Label>> {
    return this.inTurn(async () => {
      if (!(await this.findBatch())) throw endOfEpoch();
      return this.setCurrent(this.takeBatch());
    });
  }

  reset(): Promise<void> {
    return this.inTurn(() => {
      this.setCurrent(undefined);
      return this.beginEpoch();
    });
  }

  /**
   * Stops reading and closes any files, as the end of an epoch, an error and `break` do by themselves.
   * An epoch that is closed part-way cannot go on, but `reset()` or a new loop begins another.
   */
  close(): Promise<void> {
    return this.inTurn(() => this.release());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Resets, then gives one epoch, and closes however the loop ends. All loops share the one cursor. */
  async *[Symbol.asyncIterator](): AsyncGenerator<DataBatch<Data, Label>, void, undefined> {
    try {
      await this.reset();
      while (await this.hasNext()) yield await this.next();
    } finally {
      await this.close();
    }
  }

  /** Runs `step` once every earlier call has settled. */
  protected inTurn<T>(step: () => Promise<T>): Promise<T> {
    const call = this.#lastCall.then(step);
    this.#lastCall = call.catch(() => {});
    return call;
  }
}
