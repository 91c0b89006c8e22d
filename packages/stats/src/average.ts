import {
  apply,
  broadcastView,
  castView,
  composite,
  immediate,
  mapRow,
  permute,
  reduce,
  reshapeView,
  unlikely,
  type View,
  zerosView,
} from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand, type ReduceOptions } from "@ndkit/ndarray";
import {
  type AxisOption,
  commonDType,
  type DTypeOf,
  deliver,
  describeReduction,
  inexactDType,
  type KindOf,
  numericDType,
  type Option,
  type Params,
  type Reduction,
  type ReductionOptions,
  type Result,
  readOut,
  type ShapeOf,
  toSource,
  toView,
  viewOf,
  widenedFor,
} from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkOptions, type DType, isComplexDType } from "@ndkit/primitives";
import {
  type DTypeFrom,
  formatShape,
  type Inexact,
  normalizeAxes,
  type Promote,
  type Reduced,
  ShapeError,
  sameShape,
} from "@ndkit/shape";

const op = "average";
const OPTIONS = ["axis", "keepdims", "out", "weights"];

/** The options of {@link average}. */
export interface AverageOptions extends ReduceOptions {
  /** How much each item counts. They have the shape of `x`, or the lengths of the axes that `axis` names. */
  readonly weights?: Operand | null;
}

type AverageDType<X, W> = [W] extends [null | undefined]
  ? Inexact<DTypeOf<X>>
  : Inexact<DTypeFrom<Promote<Inexact<DTypeOf<X>>, KindOf<NonNullable<W>>>>>;

/** The weights, with an axis for each of the items'. */
function alignWeights({ view, axes }: Reduction, weights: View, axis: ReduceOptions["axis"]): View {
  if (sameShape(weights.shape, view.shape)) return weights;
  const named = normalizeAxes(op, axis ?? null, view.ndim);
  const lengths = named.map((one) => view.shape[one]);
  if (!sameShape(weights.shape, lengths)) {
    const choice = axis == null ? "unless there is an axis" : `or ${formatShape(lengths)}`;
    throw new ShapeError(
      `${op}: weights must have shape ${formatShape(view.shape)}, ${choice}, received ${formatShape(weights.shape)}`,
    );
  }
  return reshapeView(
    permute(
      weights,
      axes.map((one) => named.indexOf(one)),
    ),
    view.shape.map((length, one) => (axes.includes(one) ? length : 1)),
  );
}

/** Its inputs are the items, and their weights if they have any. */
const averageOp = composite(op, ([view, given], params: Params<ReduceOptions> & { promoted: DType }) => {
  const reduction = describeReduction(op, view, params);
  const { axes, shape } = reduction;
  const dtype = widenedFor(op, inexactDType(numericDType(op, params.promoted)), params.out);
  if (!given) return reshapeView(viewOf(nd.mean(new NDArray(view), { axis: axes, dtype })), shape);

  const working = workingDType(dtype);
  const weights = alignWeights(reduction, given, params.axis);
  const isShared = weights !== given;
  const totals = reduce("sum", working, [weights], axes, isShared ? [] : shape);
  if (unlikely(mapRow("equal", working, totals, immediate("float32", 0)))) {
    throw new ArgumentError(
      `${op}: the weights of each result must have a sum other than 0, received one of 0`,
    );
  }
  // A dot product conjugates its first factor.
  const factors = isComplexDType(working) ? mapRow("conj", working, weights) : weights;
  const sums = reduce("dot", working, [broadcastView(op, factors, view.shape), view], axes, shape);
  return castView(mapRow("divide", working, sums, totals), dtype);
});

/**
 * The weighted mean, `sum(x × weights) / sum(weights)`. With no weights it is `mean`. Integers give float64.
 *
 * @throws {@link ArgumentError} if the weights of a result sum to 0.
 * @example
 * import { average } from "@ndkit/stats";
 * average([[1, 5], [2, 10]], { axis: 1, weights: [3, 1] }).toArray(); // => [2, 4]
 */
export function average<
  const X extends Operand,
  const Axis extends AxisOption = undefined,
  Keep extends boolean = false,
  W extends Operand | null | undefined = undefined,
  Out extends NDArray = never,
>(
  x: X,
  options?: ReductionOptions<AverageOptions, X, Axis, Keep, never, Out> & Option<"weights", W>,
): Result<AverageDType<X, W>, Reduced<ShapeOf<X>, Axis, Keep>, Out> {
  checkArity(op, arguments, 2);
  checkOptions(op, options, OPTIONS);
  const { axis, keepdims, out, weights = null }: AverageOptions = options ?? {};
  const view = toView(op, x);
  const own = inexactDType(numericDType(op, view.dtype));
  // A list of weights does not widen the result, but is not rounded to its dtype either.
  const promoted = weights === null ? own : commonDType(op, [zerosView(own, []), toSource(op, weights)]);
  const inputs = weights === null ? [view] : [view, toView(op, weights)];
  return deliver(
    op,
    apply(averageOp, inputs, { axis, keepdims, promoted, out: readOut(op, out)?.dtype }),
    out,
  );
}
