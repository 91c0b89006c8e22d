// What stands in for the addon's part, where there is none.
import { equal, ok, throws } from "node:assert/strict";
import { once } from "node:events";
import { setImmediate as turn } from "node:timers/promises";
import { inWorker } from "@ndkit/harness/processes";
import { FunctionPointer, Pointer } from "@ndkit/pointer";
import { fromC, INT_TO_INT, libc } from "../support.mjs";

const UNMAPPED = 64 * 2 ** 20;
const SLOTS = 8192;

const callback = (target) => FunctionPointer.from(INT_TO_INT, target);

function takeEverySlot() {
  const taken = [];
  throws(
    () => {
      while (taken.length <= SLOTS) taken.push(callback((x) => x));
    },
    { name: "LimitError", message: /8192 callbacks/ },
  );
  return taken;
}

export async function takeEverySlotInWorker() {
  equal(takeEverySlot().length, SLOTS);
}

export const scenarios = {
  "running out of slots throws, and closing a callback frees one"() {
    const taken = takeEverySlot();
    equal(taken.length, SLOTS);
    throws(() => libc.qsort(null, 0, 8, () => 0), { name: "LimitError" });
    taken.pop().close();
    equal(callback((x) => x + 1).call(1), 2);
  },

  async "a worker gives its slots back"() {
    await once(inWorker(import.meta.url, "takeEverySlotInWorker"), "exit");
    equal(takeEverySlot().length, SLOTS);
  },

  async "C's memory is not freed under a byte stream that has taken its buffer"() {
    const owner = fromC(UNMAPPED).fill(7);
    const stream = new ReadableStream({
      type: "bytes",
      start: (queue) => queue.enqueue(owner.asByteBuffer()),
    });
    equal(owner.asByteBuffer().length, UNMAPPED);
    throws(() => owner.close(), { name: "ArgumentError", message: /give streams a copy/ });
    equal((await stream.getReader().read()).value.at(-1), 7);
  },

  async "dropped memory is freed while the event loop turns"() {
    for (let i = 0; i < 2000; i++) {
      fromC(1e6);
      await turn();
    }
    ok(Pointer.totalBytes() < 1e9, `${Pointer.totalBytes()} bytes are left`);
  },
};
