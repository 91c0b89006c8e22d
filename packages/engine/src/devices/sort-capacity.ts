import { limits } from "@ndkit/kernels";

/**
 * How many of a row's items a sort holds at once, as 16 bytes each. It is all of them, unless so few are kept
 * that most can be passed over.
 */
export function sortCapacity(length: number, kept: number): number {
  const capacity = kept + Math.max(kept, limits.MIN_CANDIDATES);
  return 2 * capacity > length ? length : capacity;
}
