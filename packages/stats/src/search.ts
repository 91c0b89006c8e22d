import { immediate, mapAuxiliary, type View } from "@ndkit/engine";
import { BISECTIONS } from "@ndkit/kernels";

/**
 * For each item, the int32 position of the last of the ascending float64 `points` that is at or before it, or 0 if
 * none is. All the searches take each step together, so that their reads from memory overlap.
 */
export function lastAtOrBefore(points: View, items: View): View {
  let positions = immediate("int32", 0);
  for (let size = points.size; size > 1; size = Math.ceil(size / 2 ** BISECTIONS)) {
    positions = mapAuxiliary("bisect", "float64", items, positions, immediate("int32", size), points);
  }
  return positions;
}
