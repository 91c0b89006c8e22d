// Plain JavaScript, since scenarios also run on Nodes that cannot read TypeScript.
import { setTimeout as sleep } from "node:timers/promises";

/** Lets the event loop turn, after a collection where `gc` is exposed, until a condition holds. */
export async function until(condition) {
  for (let turn = 0; turn < 5000; turn++) {
    await sleep(1);
    globalThis.gc?.();
    if (condition()) return;
  }
  throw new Error(`never came true: ${condition}`);
}

/** Collects what can be collected, and runs its finalizers. */
export function collect() {
  let turns = 0;
  return until(() => ++turns === 3);
}
