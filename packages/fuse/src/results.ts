import type { View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { isRecord, uncheckedViewOf } from "@ndkit/ndarray/internal";

/** The arrays in a result, or in its list or fields. Any that this misses is computed when it is first read. */
export function viewsOf(result: unknown): View[] {
  const hasParts = Array.isArray(result) || isRecord(result);
  // Through descriptors, so that no getter runs.
  const parts = hasParts
    ? Object.values(Object.getOwnPropertyDescriptors(result)).map(({ value }) => value)
    : [result];
  return parts.filter((part) => part instanceof NDArray).map(uncheckedViewOf);
}
