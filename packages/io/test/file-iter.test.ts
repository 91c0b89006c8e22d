import { FileIter, NDArrayIter } from "@ndkit/io";
import { arange } from "@ndkit/ndarray";
import * as fc from "fast-check";
import { expect, test } from "vitest";

/** Rows 0 to count - 1, each labelled with 100 more, in blocks of one size. */
class CountingIter extends FileIter {
  constructor({ count, blockSize, ...options }) {
    super("CountingIter", options, []);
    Object.assign(this, { count, blockSize });
  }

  async *readRows() {
    for (let start = 0; start <= this.count; start += this.blockSize) {
      const data = arange(start, Math.min(start + this.blockSize, this.count));
      yield { data, label: data.add(100) };
    }
  }
}

const upTo = (max, min = 1) => fc.integer({ min, max });
const handles = fc.constantFrom("keep", "pad", "discard", "roll_over");
const contents = ({ data, label, index, pad }) => [
  data[0].toArray(),
  label[0].toArray(),
  index.toArray(),
  pad,
];

test("answers any series of calls as NDArrayIter does, whatever the size of its blocks", async () => {
  const calls = fc.array(fc.constantFrom("next", "next", "next", "hasNext", "reset", "hardReset"), {
    size: "+1",
  });
  const property = fc.asyncProperty(upTo(14, 0), upTo(7), upTo(6), handles, calls, async (...drawn) => {
    const [count, blockSize, batchSize, lastBatchHandle, names] = drawn;
    fc.pre(lastBatchHandle !== "discard" || batchSize <= count);
    const data = arange(count);
    const memory = new NDArrayIter({ data, label: data.add(100), batchSize, lastBatchHandle });
    const file = new CountingIter({ count, blockSize, batchSize, lastBatchHandle });
    const answer = async (iter, name) => (name === "next" ? contents(await iter.next()) : iter[name]());
    for (const name of names) {
      expect(await answer(file, name).catch(String)).toEqual(await answer(memory, name).catch(String));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("deals rows to the parts in turn, and keeps them in step", async () => {
  const parts = [];
  for (const partIndex of [0, 1]) {
    const options = { count: 7, blockSize: 3, batchSize: 3, lastBatchHandle: "pad", numParts: 2, partIndex };
    for await (const { index, pad } of new CountingIter(options))
      parts.push(`${index.toArray().join("")}/${pad}`);
  }
  expect(parts).toEqual(["024/0", "602/2", "135/0", "135/3"]);
});
