// Every platform that ndkit runs on is little-endian.
import { dtypeInfo, type NumericDType, realDType } from "@ndkit/primitives";
import type { Region } from "../bytes/input.ts";

/** Short enough for any runtime's DataView, and for its indices to stay small integers. */
const WINDOW_BYTES = 2 ** 29;

function swapWindow(view: DataView, width: number): void {
  const length = view.byteLength;
  if (width === 2) {
    for (let at = 0; at < length; at += 2) view.setInt16(at, view.getInt16(at), true);
  } else if (width === 4) {
    for (let at = 0; at < length; at += 4) view.setInt32(at, view.getInt32(at), true);
  } else if (width === 8) {
    for (let at = 0; at < length; at += 8) {
      const high = view.getInt32(at);
      view.setInt32(at, view.getInt32(at + 4), true);
      view.setInt32(at + 4, high, true);
    }
  }
}

/** Turns items from one byte order to the other, in place. Floats move as bits, so NaNs survive. */
export function swapBytes({ buffer, byteOffset, byteLength }: Region, dtype: NumericDType): void {
  const width = dtypeInfo[realDType(dtype)].itemSize;
  for (let at = 0; at < byteLength; at += WINDOW_BYTES) {
    swapWindow(new DataView(buffer, byteOffset + at, Math.min(WINDOW_BYTES, byteLength - at)), width);
  }
}
