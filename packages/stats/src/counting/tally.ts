import type { View } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";

/**
 * Adds each weight to the total at its place, or without weights, 1 to an int32 total.
 *
 * @param places A new int32 array, all in range.
 */
export function tally(totals: NDArray, places: View, weights: View | undefined): void {
  if (weights !== undefined) {
    nd.addAt(totals, new NDArray(places), new NDArray(weights));
    return;
  }
  const [counts, indices] = [viewOf(totals), places].map(({ storage }) => storage.write("int32"));
  for (let i = 0; i < indices.length; i++) counts[indices[i]]++;
}
