// Finds a way to ask V8 for a minor collection, which is how the pool learns of dead arrays inside a
// synchronous loop. It takes a fraction of a millisecond, whatever the size of the old heap.
import { readSetting } from "@ndkit/primitives/internal";

type Gc = (options?: { type: "minor" }) => void;

/** Workers share the flag, so another may switch it off between our setting it and using it. */
const ATTEMPTS = 5;

function gcOfNewContext(): Gc | undefined {
  return process.getBuiltinModule("node:vm").runInNewContext("globalThis.gc");
}

/** The flags that the process began with, if they can be had at once. A worker's own `execArgv` may leave some out. */
function commandLine(): string[] | undefined {
  const { isMainThread, parentPort } = process.getBuiltinModule("node:worker_threads");
  if (isMainThread) return process.execArgv;
  // Linux lists them, unless a new `process.title` has replaced them.
  const listed = readSetting("/proc/self/cmdline").split("\0").filter(Boolean);
  if (listed.length > 1) return listed;
  // A report has them too, but waits for every worker that this one has started, and each of those has a port.
  const ports = process.getActiveResourcesInfo().filter((resource) => resource === "MessagePort").length;
  if (ports > Number(parentPort?.hasRef())) return undefined;
  const report = process.report as typeof process.report & { excludeNetwork: boolean };
  const { excludeNetwork } = report;
  // Otherwise it looks up the name of every connected host.
  report.excludeNetwork = true;
  try {
    return (report.getReport() as { header: { commandLine: string[] } }).header.commandLine;
  } finally {
    report.excludeNetwork = excludeNetwork;
  }
}

function findGc(): Gc | undefined {
  if (process.versions.deno || process.versions.bun) return undefined;
  // Our own global `gc` could be anything that a program put there, such as a major collection.
  let gc = gcOfNewContext();
  // Setting a frozen flag aborts the process.
  if (gc || (commandLine()?.some((flag) => /^--?freeze[-_]flags/.test(flag)) ?? true)) return gc;
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  for (let attempt = 0; attempt < ATTEMPTS && !gc; attempt++) {
    setFlagsFromString("--expose-gc");
    gc = gcOfNewContext();
    setFlagsFromString("--no-expose-gc");
  }
  return gc;
}

let found: { gc: Gc | undefined } | undefined;

function availableGc(): Gc | undefined {
  if (found === undefined) {
    found = { gc: undefined };
    try {
      found.gc = findGc();
    } catch {
      // A sandbox may forbid any of these steps. Plain allocation still works.
    }
  }
  return found.gc;
}

/** Runs a minor collection, or returns false where that cannot be done. */
export function collectYoung(): boolean {
  const gc = availableGc();
  gc?.({ type: "minor" });
  return gc !== undefined;
}

let majors = 0;

/** How many have been forced. */
export function majorCollections(): number {
  return majors;
}

export function collectOld(): void {
  majors++;
  availableGc()?.();
}

export function heapInUse(): number {
  return process.getBuiltinModule("node:v8").getHeapStatistics().used_heap_size;
}

/** The bytes of all the buffers that have not been collected, where collections can be forced. */
export function bufferBytes(): number | undefined {
  return availableGc() && process.getBuiltinModule("node:v8").getHeapStatistics().external_memory;
}

/** The last resort before memory is refused. A second collection waits for the first one's buffers to be freed. */
export function collectEverything(): void {
  collectOld();
  collectOld();
}
