// Memory that is dropped without being closed.
import { deepEqual, equal, ok } from "node:assert/strict";
import { once } from "node:events";
import { setImmediate as turn } from "node:timers/promises";
import { collect, until } from "@ndkit/harness/collecting";
import { inWorker } from "@ndkit/harness/processes";
import { IntPointer, Pointer } from "@ndkit/pointer";
import { fromC, libc } from "../support.mjs";

const MB = 1e6;
const UNMAPPED = 64 * 2 ** 20;

/** Drops 1,000 blocks of 1 MB, and checks how many were allocated at once. */
async function staysFlat(make, pause) {
  let [live, most] = [0, 0];
  const free = (pointer) => libc.free(pointer) ?? live--;
  const kept = fromC(MB, free).fill(7);
  for (let i = 0; i < 1000; i++) {
    make(free);
    most = Math.max(most, ++live);
    if (pause) await pause();
  }
  ok(most < 200, `${most} blocks at once`);
  equal(kept.asByteBuffer().at(-1), 7);
}

const streamOf = (bytes) => new ReadableStream({ type: "bytes", start: (queue) => queue.enqueue(bytes) });

export function dropTen(address) {
  const frees = new IntPointer(new Pointer(BigInt(address)));
  for (let i = 0; i < 10; i++) fromC(MB, (pointer) => libc.free(pointer) ?? frees.put(frees.get() + 1));
}

export const scenarios = {
  "it stays flat in a synchronous loop": () => staysFlat((free) => fromC(MB, free)),
  "it stays flat between microtasks": () => staysFlat((free) => fromC(MB, free), Object),
  "it stays flat while the event loop turns": () => staysFlat((free) => fromC(MB, free), turn),
  "it stays flat with a buffer over each": () => staysFlat((free) => fromC(MB, free).asByteBuffer()),
  "it stays flat where no size is declared": () =>
    staysFlat((free) => libc.memset(libc.malloc(MB), 1, MB).deallocator(free)),

  "a synchronous loop forgets the small pointers that it drops"() {
    for (let i = 0; i < 100_000; i++) {
      new IntPointer(1);
      fromC(4);
    }
    ok(Pointer.totalCount() < 100_000, `${Pointer.totalCount()} are left`);
  },

  async "it is freed when its worker ends"() {
    const frees = new IntPointer(1);
    await once(inWorker(import.meta.url, "dropTen", String(frees.address())), "exit");
    equal(frees.get(), 10);
  },

  async "it lasts as long as a buffer that a byte stream has taken"() {
    for (const letGo of [(owner) => owner.close(), () => {}]) {
      let frees = 0;
      const streams = [];
      (() => {
        const owner = fromC(UNMAPPED, (pointer) => libc.free(pointer) ?? frees++).fill(7);
        streams.push(streamOf(owner.asByteBuffer()));
        letGo(owner);
      })();
      await collect();
      equal(frees, 0);
      equal(
        await streams
          .pop()
          .getReader()
          .read()
          .then(({ value }) => value.at(-1)),
        7,
      );
      await until(() => frees === 1);
    }
  },

  async "a buffer that a byte stream takes during a call lasts until that ends"() {
    const items = new Float64Array(UNMAPPED / 8).fill(7, 0, 8);
    const seen = new Set();
    const take = (p, q) => {
      try {
        // Later Nodes refuse. On Node 20 the stream takes the bytes, and is dropped before the next comparison.
        streamOf(items);
      } catch {}
      gc();
      gc();
      seen.add(p.get()).add(q.get());
      return 0;
    };
    await libc.qsort.async(items, 8, 8, take);
    deepEqual([...seen], [7]);
  },
};
