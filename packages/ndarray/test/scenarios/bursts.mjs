// Twenty bursts of work, as in a server with few requests. Between them, timers run at once until none is left.
import { evaluate, ones, zeros } from "@ndkit/ndarray";
import { countBuffers, holdsOnly } from "./measure.mjs";

const timers = [];
globalThis.setTimeout = (callback) => timers.push(callback);
// The pool grows if its collections seem slow.
performance.now = () => 0;

const kept = ones(1_000_000, { dtype: "float32" });
let isIntact = true;

function burst() {
  for (let i = 0; i < 12; i++) evaluate(kept.add(i));
  // The edges of a block of this size lie on pages that cannot be given back, and still hold the last burst's ones.
  const blank = zeros(8192);
  evaluate(blank);
  isIntact &&= holdsOnly(blank, 0);
  evaluate(blank.fill(1));
}

let buffers;
for (let i = 0; i < 20; i++) {
  burst();
  await null;
  while (timers.length > 0) timers.pop()();
  buffers ??= countBuffers();
}
console.log(JSON.stringify({ made: buffers.count, isIntact: isIntact && holdsOnly(kept, 1) }));
