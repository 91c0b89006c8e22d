// Which arrays of a model are not learned: buffers, in PyTorch's sense, and frozen parameters. The role is on the array, not
// on its place, so that it survives `flatten`.
import type { NDArray } from "@ndkit/ndarray";
import { isInexact } from "@ndkit/primitives";

export const roles = new WeakMap<NDArray, "buffer" | "frozen">();

/** Whether gradients and optimisers act on it now. */
export function isParameter(array: NDArray): boolean {
  return isInexact(array.dtype) && !roles.has(array);
}

export function isFrozen(array: NDArray): boolean {
  return roles.get(array) === "frozen";
}
