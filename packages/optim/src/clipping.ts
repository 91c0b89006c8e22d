import { isParameter, mapArrays, namedArrays, oncePerArray } from "@ndkit/autograd/internal";
import { apply, composite, mapRow, reduce, reshapeView } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import { clip, divide, minimum, NDArray, stack } from "@ndkit/ndarray";
import { inSafeUnits, viewOf } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  DTypeError,
  describe,
  isComplexDType,
  type NumericDType,
} from "@ndkit/primitives";
import { allAxes } from "@ndkit/shape";

/** Added to the norm, as in PyTorch, so that nothing is divided by 0. */
const NORM_EPS = 1e-6;

/** The Euclidean norm of all the items, in float64. */
const normOp = composite(
  "norm",
  ([view]) => {
    const [axes, dtype] = [allAxes(view.ndim), workingDType(view.dtype as NumericDType)];
    const { totals, units } = inSafeUnits(view, axes, dtype, (items) =>
      reduce("squaredMagnitude", dtype, [items], axes, []),
    );
    const root = mapRow("sqrt", "float64", totals);
    return units === undefined ? root : mapRow("multiply", "float64", root, reshapeView(units, []));
  },
  { gradient: "norm" },
);

const normOf = (array: NDArray): NDArray => new NDArray(apply(normOp, [viewOf(array)], undefined));

function checkLimit(op: string, limit: unknown): void {
  if (typeof limit !== "number" || !(limit >= 0))
    throw new ArgumentError(`${op}: the limit must be a number of at least 0, received ${describe(limit)}`);
}

function floatsOf(op: string, grad: unknown): NDArray[] {
  const arrays = [...new Set(namedArrays(op, grad).values())].filter(isParameter);
  if (arrays.length > 0) return arrays;
  throw new ArgumentError(
    `${op}: expected a gradient with a float or complex array in it, received ${describe(grad)}`,
  );
}

/**
 * The gradient, scaled down if the Euclidean norm of all its parameters together is above `limit`, and that norm as it was.
 * A tied array counts once.
 *
 * @example
 * import { array } from "@ndkit/ndarray";
 * import { clipByNorm } from "@ndkit/optim";
 * const { grad, norm } = clipByNorm({ w: array([3]), b: array([4]) }, 1);
 * [norm.item(), grad.w.round({ decimals: 3 }).toArray()]; // => [5, [0.6]]
 */
export function clipByNorm<Tree>(grad: Tree, limit: number): { grad: Tree; norm: NDArray<"float64", []> } {
  const op = "clipByNorm";
  checkArity(op, arguments, 2);
  checkLimit(op, limit);
  const norm = normOf(stack(floatsOf(op, grad).map(normOf)));
  const factor = viewOf(minimum(divide(limit, norm.add(NORM_EPS)), 1));
  const scale = (array: NDArray) =>
    isParameter(array) ? new NDArray(mapRow("multiply", array.dtype, viewOf(array), factor)) : array;
  return { grad: mapArrays(op, grad, oncePerArray(scale)) as Tree, norm };
}

/**
 * The gradient, with each item brought within `[-limit, limit]`.
 *
 * @throws {@link DTypeError} for complex arrays.
 */
export function clipByValue<Tree>(grad: Tree, limit: number): Tree {
  const op = "clipByValue";
  checkArity(op, arguments, 2);
  checkLimit(op, limit);
  const complex = floatsOf(op, grad).find(({ dtype }) => isComplexDType(dtype));
  if (complex !== undefined)
    throw new DTypeError(`${op}: expected real floats, received ${complex.dtype}; use clipByNorm`);
  return mapArrays(
    op,
    grad,
    oncePerArray((array) => (isParameter(array) ? clip(array, -limit, limit) : array)),
  ) as Tree;
}
