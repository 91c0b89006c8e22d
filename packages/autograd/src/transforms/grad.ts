// The gradient of a function that gives one real number.
import { asOneStep, immediate, toDevice } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, type DType, DTypeError, describe, dtypeInfo } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { formatShape, ShapeError } from "@ndkit/shape";
import { Recording } from "../tape/recording.ts";

/** A value, with results that are passed out as they are and not differentiated. */
export interface WithAux<Value, Aux> {
  /** The value to differentiate. */
  readonly value: Value;
  /** Anything else that the caller wants, such as predictions or metrics. */
  readonly aux: Aux;
}

function hasAux(result: unknown): result is WithAux<unknown, unknown> {
  return result?.constructor === Object && "value" in (result as object) && "aux" in (result as object);
}

function checkValue(op: string, value: unknown): NDArray {
  if (!(value instanceof NDArray)) {
    const advice =
      typeof value === "number"
        ? "; a number has no gradient, so leave out item()"
        : "; to pass out more, return { value, aux } to valueAndGrad";
    throw new ArgumentError(
      `${op}: expected the function to return an array, received ${describe(value)}${advice}`,
    );
  }
  if (value.size !== 1) {
    throw new ShapeError(
      `${op}: expected the function to return one item, received shape ${formatShape(value.shape)}; take its sum, or use vjp or jacobian`,
    );
  }
  if (dtypeInfo[value.dtype as DType].kind === "float") return value;
  throw new DTypeError(`${op}: expected the function to return a real float, received ${value.dtype}`);
}

function gradientOf(op: string, recording: Recording, result: unknown): unknown {
  try {
    const value = checkValue(op, result);
    const one = immediate(value.dtype === "float64" ? "float64" : "float32", 1);
    return recording.likeArgument(
      recording.pull([recording.output(value)], [toDevice(one, viewOf(value).storage.device)], true),
    );
  } finally {
    recording.tape.discard();
  }
}

/**
 * A function that takes the arguments of `f`, and gives its gradient by the first. That is an array or a tree of them,
 * and the gradient has its structure, shapes and dtypes. An array that is at several places has its whole gradient at each.
 * `f` runs on every call, so it may branch and read items.
 *
 * @throws {@link ShapeError} or {@link DTypeError} unless `f` gives one real float, and {@link GradientError} where
 * it has no gradient.
 * @example
 * import { grad } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const cube = (x: NDArray) => x.pow(3).sum();
 * grad(cube)(array([1, 2])).toArray(); // => [3, 12]
 * grad(grad(cube))(array(2)).item(); // => 12
 */
export function grad<X, Rest extends unknown[]>(
  f: (x: X, ...rest: Rest) => NDArray,
): (x: X, ...rest: Rest) => X {
  const op = "grad";
  checkArity(op, arguments, 1);
  checkFunction(op, f);
  return function (this: unknown, x, ...rest) {
    return asOneStep(() => {
      const recording = new Recording(op, (tracked: X) => f.call(this, tracked, ...rest), x);
      return gradientOf(op, recording, recording.result) as X;
    });
  };
}

/**
 * As {@link grad}, but it gives the value too. If `f` returns `{ value, aux }`, the result also has that `aux`.
 *
 * @example
 * import { valueAndGrad } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const step = valueAndGrad((p: { w: NDArray }, x: NDArray) => {
 *   const y = p.w.multiply(x);
 *   return { value: y.sum(), aux: y };
 * });
 * const { value, aux, grad } = step({ w: array([1, 2]) }, array([3, 4]));
 * [value.item(), aux.toArray(), grad.w.toArray()]; // => [11, [3, 8], [3, 4]]
 */
export function valueAndGrad<X, Rest extends unknown[], Result extends NDArray | WithAux<NDArray, unknown>>(
  f: (x: X, ...rest: Rest) => Result,
): (x: X, ...rest: Rest) => (Result extends NDArray ? { value: Result } : Result) & { grad: X } {
  const op = "valueAndGrad";
  checkArity(op, arguments, 1);
  checkFunction(op, f);
  return function (this: unknown, x, ...rest) {
    return asOneStep(() => {
      const recording = new Recording(op, (tracked: X) => f.call(this, tracked, ...rest), x);
      const { result } = recording;
      if (hasAux(result)) return { ...result, grad: gradientOf(op, recording, result.value) } as never;
      return { value: result, grad: gradientOf(op, recording, result) } as never;
    });
  };
}
