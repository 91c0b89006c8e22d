import { type DataBatch, NDArrayIter, type NDArrayIterOptions, NoSuchElementError } from "@ndkit/io";
import { arange } from "@ndkit/ndarray";
import { defaultRng } from "@ndkit/random";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const counting = (count: number) => Array.from({ length: count }, (_, i) => i);
const rowsOf = (batch: DataBatch): number[] => batch.data[0].toArray();

function over(count: number, batchSize: number, options?: Partial<NDArrayIterOptions>) {
  return new NDArrayIter({ data: arange(count), batchSize, ...options });
}

/** Each digit is a row, and "/2" is a pad of 2. */
const spell = (batch: DataBatch) => rowsOf(batch).join("") + (batch.pad > 0 ? `/${batch.pad}` : "");
const epoch = (batches: NDArrayIter) => Array.from(batches, spell).join(" ");

const thrice = (text: string) => [text, text, text];

test.each([
  [undefined, 10, 4, thrice("0123 4567 89")],
  ["keep", 3, 8, thrice("012")],
  ["pad", 10, 4, thrice("0123 4567 8901/2")],
  ["pad", 10, 205, thrice(`${"0123456789".repeat(20)}01234/195`)],
  ["pad", 0, 4, thrice("")],
  ["discard", 10, 4, thrice("0123 4567")],
  ["discard", 5, 2, thrice("01 23")],
  ["roll_over", 10, 4, ["0123 4567", "8901 2345 6789", "0123 4567"]],
  ["roll_over", 10, 3, ["012 345 678", "901 234 567", "890 123 456 789"]],
  ["roll_over", 3, 8, ["", "", "01201201"]],
] as const)("%s with %i rows in batches of %i", (lastBatchHandle, count, batchSize, epochs) => {
  const looped = over(count, batchSize, { lastBatchHandle });
  expect(epochs.map(() => epoch(looped))).toEqual(epochs);

  const stepped = over(count, batchSize, { lastBatchHandle });
  for (const expected of epochs) {
    const batches = [];
    while (stepped.hasNext()) batches.push(spell(stepped.next()));
    expect(batches.join(" ")).toBe(expected);
    stepped.reset();
  }
});

test("1000 rows in batches of 128", () => {
  const padded = [...over(1000, 128, { lastBatchHandle: "pad" })];
  expect(padded.map(({ pad }) => pad)).toEqual([0, 0, 0, 0, 0, 0, 0, 24]);
  expect([...over(1000, 128, { lastBatchHandle: "discard" })]).toHaveLength(7);
  const rolling = over(1000, 128, { lastBatchHandle: "roll_over" });
  expect([...rolling]).toHaveLength(7);
  expect(rowsOf([...rolling][0])).toEqual(rowsOf(padded[7]));
});

test("hasNext consumes nothing, and next does not rewind", () => {
  const batches = over(2, 2);
  expect([batches.hasNext(), batches.hasNext()]).toEqual([true, true]);
  expect(spell(batches.next())).toBe("01");
  expect(batches.hasNext()).toBe(false);
  expect(() => batches.next()).toThrow(NoSuchElementError);
  expect(() => batches.next()).toThrow(NoSuchElementError);
});

test("rows are held once no full batch remains, and survive asking past the end", () => {
  const batches = over(5, 4, { lastBatchHandle: "roll_over" });
  batches.next();
  batches.reset();
  expect(spell(batches.next())).toBe("4012");
  expect(() => batches.next()).toThrow(NoSuchElementError);
  expect(() => batches.next()).toThrow(NoSuchElementError);
  expect(epoch(batches)).toBe("3401");
});

test("a reset while full batches remain carries nothing", () => {
  const batches = over(10, 4, { lastBatchHandle: "roll_over" });
  batches.next();
  expect(epoch(batches)).toBe("0123 4567");
});

test("a reset of an untouched epoch does nothing", () => {
  const batches = over(5, 2, { lastBatchHandle: "roll_over" });
  epoch(batches);
  batches.reset();
  batches.hasNext();
  batches.reset();
  expect(epoch(batches)).toBe("40 12 34");
});

test("hardReset drops held rows, even after a reset", () => {
  const batches = over(5, 2, { lastBatchHandle: "roll_over" });
  epoch(batches);
  batches.hardReset();
  expect(epoch(batches)).toBe("01 23");
  batches.reset();
  batches.hardReset();
  expect(epoch(batches)).toBe("01 23");
});

test("each epoch takes the seed's next permutation, after either kind of reset", () => {
  const batches = over(100, 100, { shuffle: true, seed: 1 });
  const rng = defaultRng(1);
  for (const restart of ["reset", "hardReset", "reset"] as const) {
    expect(rowsOf(batches.next())).toEqual(rng.permutation(100).toArray());
    batches[restart]();
  }
});

test("with no seed, shuffles differ", () => {
  expect(epoch(over(100, 100, { shuffle: true }))).not.toBe(epoch(over(100, 100, { shuffle: true })));
});

test("batches spell out the epochs' orders, with labels and indices paired", async () => {
  const settings = fc.record({
    count: fc.nat(30),
    batchSize: fc.integer({ min: 1, max: 40 }),
    lastBatchHandle: fc.constantFrom("keep", "pad", "discard", "roll_over"),
    shuffle: fc.boolean(),
    seed: fc.nat(),
  });
  const law = fc.property(settings, ({ count, batchSize, ...options }) => {
    const handle = options.lastBatchHandle;
    fc.pre(handle !== "discard" || batchSize <= count);
    const batches = over(count, batchSize, { label: arange(count).add(100), ...options });
    const rng = defaultRng(options.seed);
    let held: number[] = [];
    for (let i = 0; i < 4; i++) {
      const due = [...held, ...(options.shuffle ? rng.permutation(count).toArray() : counting(count))];
      const leftOver = handle === "keep" || handle === "pad" ? 0 : due.length % batchSize;
      const seen = [];
      for (const batch of batches) {
        const rows = rowsOf(batch);
        expect(rows).toHaveLength(handle === "keep" ? Math.min(batchSize, count - seen.length) : batchSize);
        expect(batch.index.toArray()).toEqual(rows);
        expect(batch.label[0].toArray()).toEqual(rows.map((row) => row + 100));
        expect(rows.slice(rows.length - batch.pad)).toEqual(counting(batch.pad).map((k) => due[k % count]));
        seen.push(...rows.slice(0, rows.length - batch.pad));
      }
      expect(seen).toEqual(due.slice(0, due.length - leftOver));
      held = handle === "roll_over" ? due.slice(seen.length) : [];
    }
  });
  await fc.assert(law, { seed: 1, numRuns: 200 });
});
