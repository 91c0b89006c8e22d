// Linux grants memory that it does not have, and kills the process when that is written to.
import { collectEverything } from "./collector.ts";

const { totalmem } = process.getBuiltinModule("node:os");

/** Whether the machine, or the container, could hold `bytes` more, after `makeRoom` and a collection if need be. */
export function hasRoomFor(bytes: number, makeRoom: () => void): boolean {
  if (process.platform !== "linux") return true;
  const limit = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const fits = () => bytes + process.memoryUsage.rss() <= limit;
  if (bytes > limit) return false;
  if (fits()) return true;
  makeRoom();
  collectEverything();
  return fits();
}
