// Without the addon, nothing can tell which heavy recipes were kept. Node can still tell whether memory grows while
// they are being left, and they are left for as long as it has not grown by much.
import { bufferBytes } from "../memory/collector.ts";
import { bytesAllocated, isCollecting } from "../memory/pool.ts";

const MAX_SUSPECT_BYTES = 32 * 2 ** 20;
const BYTES_PER_LOOK = 8 * 2 ** 20;
/** A recipe's sources outlive their arrays only a little later. */
const SUSPECT_LOOKS = 3;

/** The growth that recipes may be holding. */
let suspect = 0;
let looksLeft = 0;
let lastBytes: number | undefined;
let lastLook = -Infinity;

export function noteHeavyRecipe(): void {
  looksLeft = SUSPECT_LOOKS;
}

export function isMemorySteady(): boolean {
  if (!isCollecting()) return false;
  if (bytesAllocated() - lastLook >= BYTES_PER_LOOK) {
    const bytes = bufferBytes();
    const growth = bytes === undefined || lastBytes === undefined ? 0 : bytes - lastBytes;
    if (looksLeft-- > 0 || growth < 0) suspect = Math.max(suspect + growth, 0);
    [lastBytes, lastLook] = [bytes, bytesAllocated()];
  }
  return lastBytes !== undefined && suspect <= MAX_SUSPECT_BYTES;
}
