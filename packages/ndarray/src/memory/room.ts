// Linux grants memory that it does not have, and kills the process when that is written to. So a large
// request is checked against the limit first.
import { collectEverything } from "./collector.ts";

/** Asking the system takes microseconds, which only large requests can spare. */
const MIN_CHECKED_BYTES = 64 * 2 ** 20;

/** Whether the machine, or the container, could hold `bytes` more than the process does now, after `makeRoom` if need be. */
export function hasRoomFor(bytes: number, makeRoom: () => void): boolean {
  if (bytes < MIN_CHECKED_BYTES || globalThis.process?.platform !== "linux") return true;
  const limit = Math.min(
    process.getBuiltinModule("node:os").totalmem(),
    process.constrainedMemory() || Infinity,
  );
  const fits = () => bytes + process.memoryUsage.rss() <= limit;
  if (bytes > limit) return false;
  if (fits()) return true;
  makeRoom();
  collectEverything();
  return fits();
}
