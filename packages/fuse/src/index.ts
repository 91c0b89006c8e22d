import { runFused } from "@ndkit/engine";
import { checkArity } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import type { Unknown } from "@ndkit/shape";
import { viewsOf } from "./results.ts";

export * from "@ndkit/ndarray/errors";
export { type EvaluateAsyncOptions, evaluateAsync } from "./evaluate-async.ts";

/**
 * A function that does what `f` does, and says that only its results are wanted: an array, or a list or record of them.
 * Plain code is fused too, but has to guess. Inside `f`, small arrays are fused as well, and from the first call on.
 *
 * `f` itself runs on every call, so it may branch, read changing values and use `out`. Any other array that escapes from
 * it is still right, and is computed when it is read.
 *
 * @throws {@link ArgumentError} if `f` is not a function.
 * @example
 * import { fuse } from "@ndkit/fuse";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const distance = fuse((x: NDArray, y: NDArray) => x.square().add(y.square()).sqrt());
 * distance(array([3, 5]), array([4, 12])).toArray(); // => [5, 13]
 */
export function fuse<F extends (...args: Unknown[]) => unknown>(f: F): F {
  checkArity("fuse", arguments, 1);
  checkFunction("fuse", f);
  return function (this: unknown, ...args) {
    return runFused(() => f.apply(this, args), viewsOf);
  } as F;
}
