// Loops that keep some of their results. Prints the MiB that are live, and how far the peak rose above a bare import.
import assert from "node:assert/strict";
import * as nd from "@ndkit/ndarray";
import { holdsOnly, peakMiB } from "./measure.mjs";

let state = 1;
function randomBelow(limit) {
  state = (state * 48271) % (2 ** 31 - 1);
  return state % limit;
}

function afterTemporaries(x, count) {
  for (let i = 0; i < count; i++) x = x.add(1);
  return x;
}

function bytes() {
  const x = nd.zeros(1e8, { dtype: "uint8" });
  x.reshape([-1, 250]).assign(nd.arange(250, { dtype: "uint8" }));
  return x;
}

/** New arrays of 2 MB, with memory of their own. */
const samples = (count) => Array.from({ length: count }, () => nd.arange(250_000, { dtype: "float64" }));

const everyFourth = () => nd.tile([true, false, false, false], 2.5e7);

/** Each gives what it keeps. */
const loops = {
  embeddings() {
    const x = nd.zeros(384, { dtype: "float32" });
    return Array.from({ length: 20_000 }, () => afterTemporaries(x, 33));
  },
  sums() {
    const x = nd.ones(100);
    return Array.from({ length: 300_000 }, () => x.multiply(2).sum());
  },
  plainSums() {
    const x = nd.ones(100);
    return Array.from({ length: 300_000 }, () => x.sum());
  },
  refusals() {
    const x = nd.arange(10);
    for (let i = 0; i < 600; i++) assert.throws(() => nd.take(x, nd.full(1e5, 99)), { name: "IndexError" });
    return [x];
  },
  window() {
    const x = nd.zeros(1e6, { dtype: "float32" });
    const recent = [];
    for (let step = 0; step < 1200; step++) {
      recent.push({ step, array: afterTemporaries(x, 3).add(step) });
      if (recent.length > 40) recent.shift();
    }
    if (!recent.every(({ step, array }) => holdsOnly(array, step + 3)))
      throw new Error("a kept array changed");
    return recent.map(({ array }) => array);
  },
  cache() {
    // Each entry keeps its size, so that the live bytes are steady.
    const lengths = Array.from({ length: 200 }, () => Math.ceil(1.7 * 2 ** (randomBelow(2000) / 100)));
    const make = (length) => afterTemporaries(nd.ones(length, { dtype: "float32" }), 2);
    const cache = lengths.map(make);
    for (let step = 0; step < 6000; step++) {
      const entry = randomBelow(200);
      cache[entry] = make(Math.ceil(lengths[entry] * (0.75 + randomBelow(50) / 100)));
    }
    return cache;
  },
  // These keep arrays from the middle of a chain, and never read them.
  masks() {
    return Array.from({ length: 230 }, () => {
      const [a, b, c] = samples(3);
      const mask = a.add(b).greater(c);
      mask.sum().item();
      return mask;
    });
  },
  intermediates() {
    return Array.from({ length: 80 }, () => {
      const total = samples(6).reduce((sum, sample) => sum.add(sample));
      total.square().mean().item();
      return total;
    });
  },
  smallMasks() {
    const x = nd.linspace(0, 1, 6000);
    return Array.from({ length: 12_000 }, () => {
      const mask = nd.sort(x).greater(0.5);
      mask.sum().item();
      return mask;
    });
  },
  withoutReaders() {
    return Array.from({ length: 300 }, () => {
      const mean = samples(1)[0].mean();
      mean.add(1).dispose();
      return mean;
    });
  },
  rows() {
    return Array.from({ length: 300 }, () => {
      const row = samples(1)[0].slice(":10000").multiply(2);
      row.max().item();
      return row;
    });
  },
  // Nothing here reads anything, so only its own bounds empty the queue.
  unread() {
    const [x] = samples(1);
    let total = x;
    for (let i = 0; i < 1000; i++) {
      x.add(i);
      total = total.add(samples(1)[0]);
    }
    return [x, total];
  },
  pairs() {
    const x = nd.linspace(0, 1, 12_000);
    const [column, row] = [x.reshape([-1, 1]), x.reshape([1, -1])];
    const gaps = column.subtract(row).abs();
    assert.ok(Math.abs(gaps.mean().item() - 1 / 3) < 1e-3);
    assert.equal(gaps.max({ axis: 0 }).get(0), 1);
    return [x];
  },
  uniqueCounts() {
    const x = bytes();
    return [x, nd.uniqueCounts(x).counts];
  },
  put() {
    const [x, mask] = [bytes(), everyFourth()];
    nd.evaluate(x.put([mask], 0));
    return [x, mask];
  },
  index() {
    const [x, mask] = [bytes(), everyFourth()];
    return [x, mask, x.index(mask)];
  },
};

const bare = peakMiB();
const kept = loops[process.argv[2]]();
const live = kept.reduce((sum, array) => sum + array.nbytes, 0) / 2 ** 20;
console.log(JSON.stringify({ live, rise: peakMiB() - bare }));
