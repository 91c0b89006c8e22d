import type { Storage } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { isRecord, uncheckedViewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, describe } from "@ndkit/primitives";
import type { Unknown } from "@ndkit/shape";
import { runFused } from "./interception.ts";

/** The arrays in a result, or in its list or fields. Any that this misses is computed when it is first read. */
function storagesOf(result: unknown): Storage[] {
  const hasParts = Array.isArray(result) || isRecord(result);
  // Through descriptors, so that no getter runs.
  const parts = hasParts
    ? Object.values(Object.getOwnPropertyDescriptors(result)).map(({ value }) => value)
    : [result];
  return parts.filter((part) => part instanceof NDArray).map((part) => uncheckedViewOf(part).storage);
}

/**
 * A function that does what `f` does, but runs each chain of elementwise operations in one pass over memory.
 * `f` itself runs on every call, so it may branch, read changing values, use `out` and return several arrays.
 * Whatever cannot be fused runs in order. A chain ends at each operation on memory that is shared with a typed
 * array, as after `asarray` or `data`, so make the arrays with `array` to gain the most.
 *
 * @throws {@link ArgumentError} if `f` is not a function.
 * @example
 * import { fuse } from "@ndkit/fuse";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const distance = fuse((x: NDArray, y: NDArray) => x.square().add(y.square()).sqrt());
 * distance(array([3, 5]), array([4, 12])).toArray(); // => [5, 13]
 */
export function fuse<F extends (...args: Unknown[]) => unknown>(f: F): F {
  if (typeof f !== "function") throw new ArgumentError(`fuse: expected a function, received ${describe(f)}`);
  return function (this: unknown, ...args) {
    return runFused(() => f.apply(this, args), storagesOf);
  } as F;
}
