// Products of a function's Jacobian with vectors, from either side.
import { castView, DisposedError, type View } from "@ndkit/engine";
import { NDArray, zerosLike } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  DTypeError,
  describe,
  isComplexDType,
  isInexact,
  isNumeric,
} from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { Recording } from "../tape/recording.ts";
import { cotangentDType, type Use } from "../tape/variable.ts";
import { matchDistinct } from "../tree/ties.ts";
import type { MapArrays } from "../tree/typing.ts";
import { mapArrays, matchArrays, namedArrays } from "../tree/walk.ts";

/** Each of `vectors`, cast to the cotangent dtype of its model. The vector for an integer or a bool array goes unused. */
function readVectors(op: string, models: readonly NDArray[], vectors: readonly NDArray[]): View[] {
  return vectors.map((array, i) => {
    const { dtype } = models[i];
    if (!isInexact(dtype)) return viewOf(array);
    if (isNumeric(array.dtype) && (isComplexDType(dtype) || !isComplexDType(array.dtype)))
      return castView(viewOf(array), cotangentDType(models[i]));
    throw new DTypeError(`${op}: expected a vector that suits ${dtype}, received ${array.dtype}`);
  });
}

function record(
  op: string,
  f: (x: never) => unknown,
  x: unknown,
): { recording: Recording; results: Map<string, NDArray>; outputs: Use[] } {
  checkFunction(op, f);
  const recording = new Recording(op, f, x);
  try {
    const results = namedArrays(op, recording.result);
    if (results.size === 0) {
      throw new ArgumentError(
        `${op}: expected the function to return an array or a tree of them, received ${describe(recording.result)}`,
      );
    }
    return { recording, results, outputs: Array.from(results.values(), (array) => recording.output(array)) };
  } catch (error) {
    recording.tape.discard();
    throw error;
  }
}

/** Multiplies a cotangent of the value `Y` by the Jacobian, which gives one of the argument `X`. */
export interface Pullback<X, Y> extends Disposable {
  (cotangent: MapArrays<Y, NDArray>): X;
  /** Lets go of what was recorded at once, which is never required. A `using` declaration calls it. */
  dispose(): void;
}

/**
 * The value of `f` at `x`, and its pullback: the function that multiplies a cotangent, shaped like the value, by the
 * Jacobian. It may be called any number of times, until it is disposed. Both `x` and the value may be trees.
 *
 * @example
 * import { vjp } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const { value, pullback } = vjp((x: NDArray) => x.square(), array([1, 2]));
 * [value.toArray(), pullback(array([1, 10])).toArray()]; // => [[1, 4], [2, 40]]
 */
export function vjp<X, Y>(f: (x: X) => Y, x: X): { value: Y; pullback: Pullback<X, Y> } {
  const op = "vjp";
  checkArity(op, arguments, 2);
  const { recording, results, outputs } = record(op, f, x);
  let isDisposed = false;
  let running = 0;
  // A custom backward may dispose of the pullback that is running it.
  const discardIfDone = () => {
    if (isDisposed && running === 0) recording.tape.discard();
  };
  function pullback(cotangent: MapArrays<Y, NDArray>): X {
    checkArity("pullback", arguments, 1);
    if (isDisposed) throw new DisposedError("pullback: it has been disposed");
    running++;
    try {
      const vectors = readVectors(
        "pullback",
        [...results.values()],
        matchArrays("pullback", results, cotangent),
      );
      return recording.likeArgument(recording.pull(outputs, vectors, false)) as X;
    } finally {
      running--;
      discardIfDone();
    }
  }
  function dispose(): void {
    checkArity("dispose", arguments, 0);
    isDisposed = true;
    discardIfDone();
  }
  return {
    value: recording.result as Y,
    pullback: Object.assign(pullback, { dispose, [Symbol.dispose]: dispose }),
  };
}

/**
 * The value of `f` at `x`, and its derivative in the direction `v`, which is shaped like `x`.
 *
 * @example
 * import { jvp } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * jvp((x: NDArray) => x.square(), array([1, 2]), array([1, 10])).tangent.toArray(); // => [2, 40]
 */
export function jvp<X, Y>(f: (x: X) => Y, x: X, v: MapArrays<X, NDArray>): { value: Y; tangent: Y } {
  const op = "jvp";
  checkArity(op, arguments, 3);
  const named = namedArrays(op, x);
  const direction = readVectors(op, [...new Set(named.values())], matchDistinct(op, named, v));
  const { recording, results, outputs } = record(op, f, x);
  const value = recording.result as Y;
  let tangents: NDArray[];
  let transposed: Recording | undefined;
  try {
    tangents = Array.from(results.values(), (array) => zerosLike(array));
    if (outputs.some(({ isWanted }) => isWanted)) {
      // The pullback is linear, so its own pullback is the Jacobian again, and no op needs a second rule.
      const pullBack = (cotangents: NDArray[]) =>
        recording.pull(outputs, cotangents.map(viewOf), true).map((view) => new NDArray(view));
      transposed = new Recording(op, pullBack, tangents);
      const ends = (transposed.result as NDArray[]).map(transposed.output, transposed);
      tangents = transposed.likeArgument(transposed.pull(ends, direction, true)) as NDArray[];
    }
  } finally {
    transposed?.tape.discard();
    recording.tape.discard();
  }
  const tangentOf = new Map(Array.from(results.values(), (array, i) => [array, tangents[i]]));
  return { value, tangent: mapArrays(op, value, (array) => tangentOf.get(array)) as Y };
}
