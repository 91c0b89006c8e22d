import type { View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { checkArity } from "@ndkit/primitives";
import { checkFunction, replayable } from "@ndkit/primitives/internal";
import { recomputed } from "../tape/recompute.ts";
import { checkSynchronous } from "../tape/recording.ts";
import { currentTape } from "../tape/tape.ts";
import { oncePerArray } from "../tree/ties.ts";
import { arraysOf, copyStructure, mapArrays } from "../tree/walk.ts";

/**
 * The same function, but under a gradient it keeps only its arguments and results, and runs again in the backward pass.
 * That trades time for memory. The arguments may be written to or disposed afterwards. Arrays that it closes over get
 * their gradients too, but must stay as they are. Random generators repeat their
 * draws in the second run, and `batchNorm` updates its running statistics only once.
 *
 * @throws {@link GradientError} if the second run gives another result, or reads other values from its closure.
 * @example
 * import { checkpoint, grad } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const block = checkpoint((x: NDArray) => x.square().square());
 * grad((x: NDArray) => block(x).sum())(array([1, 2])).toArray(); // => [4, 32]
 */
export function checkpoint<Args extends unknown[], Result>(
  f: (...args: Args) => Result,
): (...args: Args) => Result {
  const op = "checkpoint";
  checkArity(op, arguments, 1);
  checkFunction(op, f);
  return function (this: unknown, ...given) {
    const tape = currentTape();
    if (tape === undefined) return f.apply(this, given);
    // The caller may go on to change its lists and objects.
    const args = copyStructure(op, given);
    const arrays = [...new Set(arraysOf(op, args))];
    let result: Result | undefined;
    let isFirstRun = true;
    let inputs: readonly View[];
    const run = (): readonly View[] => {
      let next = 0;
      const standIns = mapArrays(
        op,
        args,
        oncePerArray(() => new NDArray(inputs[next++])),
      );
      const own = checkSynchronous(op, f.apply(this, standIns as Args));
      if (isFirstRun) [result, isFirstRun] = [own, false];
      return [...new Set(arraysOf(op, own))].map(viewOf);
    };
    const views = replayable(run, (repeat) => {
      const compute = (own: readonly View[]) => {
        inputs = own;
        return repeat();
      };
      return recomputed(tape, compute, arrays.map(viewOf));
    });
    let next = 0;
    const tree = mapArrays(
      op,
      result,
      oncePerArray((array) => {
        const view = views[next++];
        return view === viewOf(array) ? array : new NDArray(view);
      }),
    );
    // The closure lives until the backward pass, and would keep the uncopied results.
    result = undefined;
    return tree as Result;
  };
}
