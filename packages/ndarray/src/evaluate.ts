import { evaluateQueue, evaluateViews, type View } from "@ndkit/engine";
import { ArgumentError, describe } from "@ndkit/primitives";
import { NDArray, viewOf } from "./ndarray.ts";

const NO_VIEWS: readonly View[] = [];

function viewToEvaluate(array: unknown): View {
  if (array instanceof NDArray) return viewOf(array);
  const advice = Array.isArray(array) ? "; spread a list of them" : "";
  throw new ArgumentError(`evaluate: expected arrays, received ${describe(array)}${advice}`);
}

/**
 * Computes these arrays now, or with no arguments, every call that is waiting. Calls on large arrays wait until
 * something reads their results, so a timing has to end with this. Nothing else needs it.
 *
 * @throws {@link ArgumentError} for anything but arrays.
 * @example
 * import { evaluate, ones } from "@ndkit/ndarray";
 * const y = ones(100_000).multiply(2).add(1);
 * evaluate(y);
 * y.get(0); // => 3
 */
export function evaluate(...arrays: NDArray[]): void {
  if (arrays.length === 0) {
    evaluateQueue();
    return;
  }
  let areStored = true;
  for (let i = 0; i < arrays.length; i++) {
    const { storage } = viewToEvaluate(arrays[i]);
    areStored &&= storage.pending === undefined && storage.fence === undefined;
  }
  const views = areStored ? NO_VIEWS : arrays.map(viewToEvaluate);
  evaluateViews(views);
  for (let i = 0; i < views.length; i++) views[i].storage.fence?.beforeRead();
}
