// Keeps only some part of each array, then collects and allocates until any freed block has been reused.
import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { Storage } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { holdsOnly } from "./measure.mjs";

// A second copy of the engine, and so of the allocator, as when two dependencies each bring their own.
const other = await import(`${import.meta.resolve("@ndkit/engine")}?copy`);
assert.notEqual(other.Storage, Storage);
const fullInOther = (length, value) =>
  other.allocate("float64", [length]).storage.write("float64").fill(value);

const keepers = {
  array: (array) => array,
  view: (array) => array.reshape([2, -1]).T.slice("1:"),
  broadcast: (array) => nd.broadcastTo(array, [2, array.size]),
  data: (array) => array.data,
  subarray: (array) => array.data.subarray(1),
  buffer: (array) => new Float64Array(array.data.buffer),
  dataOfDisposed: (array) => {
    const { data } = array;
    array.dispose();
    return data;
  },
};
const lengths = [4, 512, 514, 100_000];

const kept = Object.entries(keepers).flatMap(([way, keep]) =>
  lengths.map((length) => ({ way, length, part: keep(nd.full(length, 7)) })),
);
for (let round = 0; round < 4; round++) {
  for (let i = 0; i < 60; i++) {
    for (const full of [fullInOther, nd.full]) for (const length of lengths) full(length, -1);
  }
  globalThis.gc();
  await setImmediate();
}
const spoiled = kept
  .filter(({ part }) => !holdsOnly(nd.asarray(part), 7))
  .map(({ way, length }) => [way, length]);
console.log(JSON.stringify({ checked: kept.length, spoiled }));
