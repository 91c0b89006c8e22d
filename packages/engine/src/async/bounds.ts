// What is known of indices before they are computed. With it, a gather can be recorded with no wait for its check.
import type { Storage } from "../memory/storage.ts";
import { activeRecorder } from "../plan.ts";
import type { View } from "../view.ts";

const bounds = new WeakMap<Storage, { readonly length: number; readonly version: number }>();

/** Notes that a new int32 array, and all else in its storage, holds positions along an axis of this length. */
export function notePositions({ storage }: View, length: number): void {
  if (activeRecorder() !== undefined) bounds.set(storage, { length, version: storage.version });
}

/** Whether the items are known to be positions along an axis of this length. */
export function arePositions({ storage, dtype }: View, length: number): boolean {
  const known = bounds.get(storage);
  const isCurrent = known?.version === storage.version && !storage.isExposed;
  return isCurrent && dtype === "int32" && known.length <= length;
}
