// Asynchronous evaluation works below the queue, as a GPU's command buffer does. While a function runs, each plan is
// recorded as a task instead of running, and a fence on each of its arrays makes any other use wait for it.

import { swapRecorder } from "../plan.ts";
import { evaluateViews } from "../queue/defer.ts";
import { evaluateQueue } from "../queue/queue.ts";
import { isInRoutine } from "../routine-depth.ts";
import type { View } from "../view.ts";
import { AsyncBatch } from "./batch.ts";
import { Fence } from "./fence.ts";
import { record } from "./record.ts";

function recordInto<Result>(batch: AsyncBatch, f: () => Result, viewsOf: (result: Result) => View[]): Result {
  const outer = swapRecorder({
    // A routine holds typed arrays, which a fence would not see it use.
    get isOn() {
      return !isInRoutine();
    },
    record: (plan, inputs, targets) => record(batch, plan, inputs, targets),
    noteQueued: (storage) => batch.noteMade(storage),
  });
  try {
    const result = f();
    const views = viewsOf(result);
    evaluateViews(views);
    // A result may be the work of another batch.
    for (const { storage } of views) {
      const writer = Fence.of(storage)?.writer;
      if (writer !== undefined) batch.waitFor(writer);
    }
    return result;
  } finally {
    try {
      evaluateQueue();
    } finally {
      swapRecorder(outer);
    }
  }
}

/** Calls `f` now. The promise settles when its work is done, with the arrays that `viewsOf` finds in its result. */
export async function runAsync<Result>(
  f: () => Result,
  viewsOf: (result: Result) => View[],
  signal: AbortSignal | undefined,
): Promise<Result> {
  signal?.throwIfAborted();
  const batch = new AsyncBatch();
  try {
    return recordInto(batch, f, viewsOf);
  } finally {
    await batch.run(signal);
  }
}
