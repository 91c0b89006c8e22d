// Whole matrices of derivatives, a row at a time.
import {
  along,
  checkCanAllocate,
  concatViews,
  copyInto,
  immediate,
  reshapeView,
  type View,
  zerosView,
} from "@ndkit/engine";
import type { NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkArity, type DType, DTypeError, describe, dtypeInfo } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { checkLimits } from "@ndkit/shape";
import { Recording } from "../tape/recording.ts";
import { cotangentDType } from "../tape/variable.ts";
import { oncePerArray } from "../tree/ties.ts";
import type { MapArrays } from "../tree/typing.ts";
import { arraysOf, mapArrays } from "../tree/walk.ts";
import { grad } from "./grad.ts";

/** The derivatives of one array that the function gave, by each of `inputs`. */
function blocksOf(op: string, recording: Recording, result: NDArray, inputs: readonly NDArray[]): View[] {
  if (dtypeInfo[result.dtype as DType].kind !== "float")
    throw new DTypeError(`${op}: expected the function to return real floats, received ${result.dtype}`);
  const shapes = inputs.map(({ shape }) => checkLimits(op, [...result.shape, ...shape]));
  checkCanAllocate(op, result.size * inputs.reduce((bytes, { nbytes }) => bytes + nbytes, 0));
  const output = recording.output(result);
  const rows = Array.from({ length: result.size }, (_, row) => {
    const unit = zerosView(cotangentDType(result), [result.size]);
    copyInto(along(unit, 0, row), immediate("float32", 1));
    return recording.pull([output], [reshapeView(unit, result.shape)], false);
  });
  return inputs.map(({ dtype, size }, i) => {
    if (rows.length === 0) return zerosView(dtype, shapes[i]);
    return reshapeView(
      concatViews(
        op,
        rows.map((row) => reshapeView(row[i], [1, size])),
        0,
        dtype,
      ),
      shapes[i],
    );
  });
}

function differentiate(op: string, f: (x: never) => unknown, x: unknown): unknown {
  const inputs = [...new Set(arraysOf(op, x))];
  const recording = new Recording(op, f, x);
  try {
    if (arraysOf(op, recording.result).length === 0) {
      throw new ArgumentError(
        `${op}: expected the function to return an array or a tree of them, received ${describe(recording.result)}`,
      );
    }
    return mapArrays(
      op,
      recording.result,
      oncePerArray((result) => recording.likeArgument(blocksOf(op, recording, result, inputs))),
    );
  } finally {
    recording.tape.discard();
  }
}

/**
 * A function that gives the derivative of each item of `f`'s result by each item of its first argument, with the shape
 * `[...result.shape, ...x.shape]`. For trees, each array of the result becomes a tree like the argument. It runs `f`
 * once, and the backward pass once for each item of the result.
 *
 * @throws {@link DTypeError} unless `f` gives real floats.
 * @example
 * import { jacobian } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * jacobian((x: NDArray): NDArray => x.square())(array([1, 2])).toArray(); // => [[2, 0], [0, 4]]
 */
export function jacobian<X, Rest extends unknown[], Y>(
  f: (x: X, ...rest: Rest) => Y,
): (x: X, ...rest: Rest) => MapArrays<Y, MapArrays<X, NDArray>> {
  const op = "jacobian";
  checkArity(op, arguments, 1);
  checkFunction(op, f);
  return function (this: unknown, x, ...rest) {
    return differentiate(op, (tracked: X) => f.call(this, tracked, ...rest), x) as never;
  };
}

/**
 * The {@link jacobian} of the gradient of `f`, whose first argument holds real floats.
 *
 * @example
 * import { hessian } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * hessian((x: NDArray) => x.prod())(array([2, 3])).toArray(); // => [[0, 1], [1, 0]]
 */
export function hessian<X, Rest extends unknown[]>(
  f: (x: X, ...rest: Rest) => NDArray,
): (x: X, ...rest: Rest) => MapArrays<X, MapArrays<X, NDArray>> {
  const op = "hessian";
  checkArity(op, arguments, 1);
  checkFunction(op, f);
  const gradient = grad(f);
  return function (this: unknown, x, ...rest) {
    return differentiate(op, (tracked: X) => gradient.call(this, tracked, ...rest), x) as never;
  };
}
