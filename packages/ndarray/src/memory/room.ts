import { requireNative } from "../node-support.ts";

/** Asking the system takes microseconds, which only large requests can spare. */
const MIN_CHECKED_BYTES = 64 * 2 ** 20;

/** False if the system would grant `bytes` and then kill the process, even after `makeRoom`. */
export function hasRoomFor(bytes: number, makeRoom: () => void): boolean {
  try {
    return bytes < MIN_CHECKED_BYTES || requireNative().hasRoomFor(bytes, makeRoom);
  } catch {
    // A browser refuses by itself.
    return true;
  }
}
