// What Linux says of the pool's threads.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

function describeThread(id) {
  try {
    const status = readFileSync(`/proc/self/task/${id}/status`, "utf8");
    const [, name, state, ...rest] = readFileSync(`/proc/self/task/${id}/stat`, "utf8").split(" ");
    const ticks = Number(rest[10]) + Number(rest[11]);
    return { name, state, ticks, wakings: /^voluntary_ctxt_switches:\s*(\d+)/m.exec(status)?.[1] };
  } catch {
    // One of Node's own threads has just ended.
    return {};
  }
}

export function helperThreads() {
  return readdirSync("/proc/self/task")
    .map(describeThread)
    .filter(({ name }) => name === "(ndkit)");
}

/** The helpers, once at least `count` exist and all are asleep, or as they are after a long wait. */
export async function settledHelpers(count) {
  for (let attempt = 0; attempt < 1000; attempt++) {
    const helpers = helperThreads();
    await setTimeout(20);
    if (helpers.length >= count && helpers.every(({ state }) => state === "S")) break;
  }
  return helperThreads();
}
