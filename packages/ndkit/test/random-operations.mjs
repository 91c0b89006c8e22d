// Random operations, views, disposals and collections on several threads, each checked against plain JavaScript.
// It takes a seed and a number of steps for each thread, and needs --expose-gc.
import assert from "node:assert/strict";
import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import * as nd from "ndkit";

const KEPT = 24;
const STEPS_PER_WORKER = 2000;
const WRAP = { dtype: "int32" };

/** Runs the steps, and returns how many arrays it checked. */
function run(seed, steps) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % (2 ** 31 - 1);
    return state % limit;
  };
  /** Sizes for slabs, for pooled blocks and for several threads. */
  const fresh = () => {
    const salt = below(1000);
    const items = new Int32Array(1 + below([40, 3000, 30_000, 300_000][below(4)])).map((_, i) => i * salt);
    return [below(4) ? nd.array(items) : nd.asarray(items.slice()), items];
  };
  // Each makes a new array, and the items that it must have, from an earlier pair.
  const makers = [
    fresh,
    (x, items) => [x.add(x, WRAP), items.map((item) => 2 * item)],
    (x, items) => [x.slice("::-1").subtract(x, WRAP), items.toReversed().map((item, i) => item - items[i])],
    (x, items) => [x.copy().slice("::2"), items.filter((_, i) => i % 2 === 0)],
    (x, items) => [nd.asarray(x.add(1n, WRAP).data), items.map((item) => item + 1)],
    // A plan that fails halfway must leave the allocator in order too.
    (x, items) => {
      const triple = () => x.multiply(3n);
      const overflows = items.some((item) => 3 * item !== Math.imul(3, item));
      if (overflows) assert.throws(triple, nd.PrecisionError);
      return [overflows ? x.multiply(3n, WRAP) : triple(), items.map((item) => 3 * item)];
    },
    (x, items) => [nd.sort(x), items.toSorted()],
    (x, items) => [
      nd.concat([x, x.index(x.greater(0))]).slice(":300000"),
      withPositives(items).slice(0, 300_000),
    ],
    (x, items) => [
      x.add(x.sum(WRAP), WRAP),
      shifted(
        items,
        items.reduce((sum, item) => (sum + item) | 0),
      ),
    ],
    (x, items) => [
      x
        .reshape([-1, 1])
        .matmul([[3n, 5n]], WRAP)
        .T.at(1),
      items.map((item) => Math.imul(item, 5)),
    ],
    nd.fuse((x, items) => [x.add(3n, WRAP).negative().subtract(x, WRAP), items.map((item) => -2 * item - 3)]),
    (x, items) => {
      let escaped;
      nd.fuse(() => {
        escaped = x.add(7n, WRAP);
        return escaped.negative();
      })();
      return [escaped, shifted(items, 7)];
    },
    (x, items) => [
      nd.fromMessage(structuredClone(nd.toMessage(x.copy(), { transfer: true }).message)),
      items.slice(),
    ],
  ];
  const shifted = (items, by) => items.map((item) => item + by);
  const withPositives = (items) =>
    Int32Array.from([items, items.filter((item) => item > 0)].flatMap((part) => [...part]));

  const kept = Array.from({ length: KEPT }, fresh);
  let checked = 0;
  const check = ([x, items]) => {
    const found = x.toTypedArray();
    if (Buffer.compare(Buffer.from(found.buffer), Buffer.from(items.buffer)) !== 0) {
      throw new Error(`array ${checked} of seed ${seed} is corrupt`);
    }
    checked++;
  };
  for (let step = 0; step < steps; step++) {
    const [source, target] = [kept[below(KEPT)], below(KEPT)];
    const made = makers[below(makers.length)](...source);
    if (below(4) === 0) {
      source[0].add(1n, { ...WRAP, out: source[0] });
      source[1] = shifted(source[1], 1);
    }
    check(kept[target]);
    if (below(3) === 0) kept[target][0].dispose();
    kept[target] = made;
    if (below(40) === 0) globalThis.gc(below(10) ? { type: "minor" } : undefined);
  }
  return checked;
}

/** Starts workers one after another, each beside one that is stopped in the middle of its work. */
async function runWorkers(seed, steps) {
  let checked = 0;
  for (let done = 0; done < steps; done += STEPS_PER_WORKER) {
    const start = (count) => new Worker(import.meta.filename, { workerData: [seed + done + 1, count] });
    const doomed = start(Infinity);
    checked += (await once(start(Math.min(STEPS_PER_WORKER, steps - done)), "message"))[0];
    await doomed.terminate();
  }
  return checked;
}

if (isMainThread) {
  const [seed, steps] = process.argv.slice(2).map(Number);
  const inWorkers = runWorkers(seed, steps);
  let checked = 0;
  // In turns, so that the event loop can start the next worker.
  for (let done = 0; done < steps; done += STEPS_PER_WORKER) {
    checked += run(seed + done, Math.min(STEPS_PER_WORKER, steps - done));
    await new Promise(setImmediate);
  }
  console.log(JSON.stringify({ checked: checked + (await inWorkers) }));
} else {
  parentPort.postMessage(run(...workerData));
}
