import { immediate, mapRow, type View } from "@ndkit/engine";

/** The same norms, but no cotangent goes back from one that is 0, where a root has an infinite slope. */
export function withSubgradientAtZero(norms: View): View {
  const zero = immediate("float32", 0);
  return mapRow("where", norms.dtype, mapRow("equal", norms.dtype, norms, zero), zero, norms);
}
