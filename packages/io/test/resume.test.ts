import { NDArrayIter } from "@ndkit/io";
import { arange } from "@ndkit/ndarray";
import { ArgumentError } from "@ndkit/primitives";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { counting, handles, spell, upTo } from "./support.ts";

const options = { data: arange(10), batchSize: 4, shuffle: true, seed: 1, lastBatchHandle: "roll_over" };
const stored = (iter) => JSON.parse(JSON.stringify(iter));
const epoch = (iter) => Array.from(iter, spell).join(" ");

/** As ndkit has written it. Users keep such text, so this must resume for ever: add, but never replace. */
const SAVED = `{"version":1,"rows":10,"batchSize":4,"lastBatchHandle":"roll_over","shuffle":true,"numParts":1,"partIndex":0,"epoch":1,"generator":{"algorithm":"PCG64","state":"186158755254951208624214175513462393188","increment":"194290289479364712180083596243593368443","spare":null,"entropy":[1],"spawnKey":[],"spawned":0},"carried":[6,3],"position":4,"due":8,"hasEnded":false}`;

test("today's text is written, and resumes", () => {
  const iter = new NDArrayIter(options);
  epoch(iter);
  iter.reset();
  iter.next();
  expect(JSON.stringify(iter)).toBe(SAVED);
  const resumed = new NDArrayIter(options).resume(JSON.parse(SAVED));
  // NumPy's default_rng(1) gives the permutations 8470125963, 0186579234 and 3156907284.
  expect([resumed.epoch, epoch(resumed), epoch(resumed), resumed.epoch]).toEqual([
    1,
    "8657 9234",
    "3156 9072",
    2,
  ]);
});

test("from any place, the batches that follow are the same, epoch after epoch", async () => {
  const settings = fc.record({
    batchSize: upTo(6),
    lastBatchHandle: handles,
    shuffle: fc.boolean(),
    numParts: upTo(3),
  });
  const property = fc.property(
    upTo(14, 0),
    settings,
    fc.nat(2),
    fc.nat(20),
    (count, settings, part, steps) => {
      fc.pre(settings.lastBatchHandle !== "discard" || settings.batchSize <= count / settings.numParts);
      const make = (seed) =>
        new NDArrayIter({ data: arange(count), ...settings, partIndex: part % settings.numParts, seed });
      const step = (iter) => (iter.hasNext() ? spell(iter.next()) : iter.reset());
      const original = make(7);
      for (const _ of counting(steps)) step(original);
      // The place holds the generator, so the seed no longer matters.
      const resumed = make(8).resume(stored(original));
      expect(stored(resumed)).toEqual(stored(original));
      expect(counting(20).map(() => step(resumed))).toEqual(counting(20).map(() => step(original)));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a loop finishes an epoch saved inside a loop, and starts the next if it was saved after one", () => {
  const plain = { data: arange(5), batchSize: 2, lastBatchHandle: "roll_over" };
  const iter = new NDArrayIter(plain);
  const places = [...Array.from(iter, () => stored(iter)), stored(iter)];
  const resumed = places.map((place) => new NDArrayIter(plain).resume(place));
  expect(resumed.map((iter) => [epoch(iter), epoch(iter)])).toEqual([
    ["23", "40 12 34"],
    ["", "40 12 34"],
    ["40 12 34", "01 23"],
  ]);
  expect(epoch(iter.resume(places[0]))).toBe("23");
  iter.resume(places[0]).hardReset();
  expect(epoch(iter)).toBe("01 23");
});

test("a place shares nothing with its iterator", () => {
  const iter = new NDArrayIter(options);
  const before = stored(iter);
  iter.toJSON().generator.entropy.push(5);
  expect(stored(iter)).toEqual(before);
});

test.each([
  [{ version: 2 }, "version must be one of 1, received 2"],
  [{ rows: 11 }, "this iterator has rows 10, but the place was saved with 11"],
  [{ batchSize: 2 }, "batchSize 4"],
  [{ shuffle: false }, "shuffle true"],
  [{ lastBatchHandle: "pad" }, 'saved with "pad"'],
  [{ numParts: 2 }, "numParts 1"],
  [{ carried: [10] }, "carried[0] must be at most 9, received 10"],
  [{ carried: null }, "carried must be a list"],
  [{ position: 13 }, "position must be at most 12"],
  [{ due: 9 }, "due must be at most 8"],
  [{ epoch: -1 }, "epoch must be"],
  [{ hasEnded: true }, "hasEnded must be"],
  [{ generator: null }, "the state must be"],
])("refuses a place with %j, and stays where it was", (change, message) => {
  const iter = new NDArrayIter(options);
  const before = stored(iter);
  const resume = () => iter.resume({ ...JSON.parse(SAVED), ...change });
  expect(resume).toThrow(ArgumentError);
  expect(resume).toThrow(message);
  expect(stored(iter)).toEqual(before);
});

test("refuses text that has not been parsed", () => {
  expect(() => new NDArrayIter(options).resume(SAVED)).toThrow("JSON.parse");
});
