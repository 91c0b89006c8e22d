import {
  apply,
  broadcastView,
  castView,
  composite,
  permute,
  productDType,
  reduce,
  type View,
} from "@ndkit/engine";
import type { DType } from "@ndkit/primitives";
import {
  allAxes,
  broadcastPair,
  formatShape,
  normalizeAxis,
  type Promote,
  ShapeError,
  type Unknown,
} from "@ndkit/shape";
import type { NDArray } from "../../ndarray.ts";
import type { KindOf, Or, Result, Typed } from "../../typing.ts";
import { deliver } from "../../values/deliver.ts";
import type { Operand } from "../../values/operands.ts";
import { type Params, paramsOf } from "../../values/options.ts";
import { accumulate, type ProductOptions, readInputs } from "./factors.ts";

const op = "vecdot";

/** The options of {@link vecdot}. */
export interface VecdotOptions extends ProductOptions {
  /** The axis of each operand along which its vectors lie. The default is the last. */
  readonly axis?: number;
  /** An array of the result's shape to hold it. */
  readonly out?: NDArray;
}

/** The same items, with axis `from` moved to `to`. */
function moveAxis(view: View, from: number, to: number): View {
  return permute(view, allAxes(view.ndim).toSpliced(from, 1).toSpliced(to, 0, from));
}

const vecdotOp = composite(op, ([left, right], params?: Params<VecdotOptions>) => {
  const { axis = -1 } = params ?? {};
  const axes = [left, right].map(({ ndim }) => normalizeAxis(op, axis, ndim));
  const count = left.shape[axes[0]];
  if (count !== right.shape[axes[1]]) {
    throw new ShapeError(
      `${op}: axis ${axis} must have the same length in ${formatShape(left.shape)} and ${formatShape(right.shape)}`,
    );
  }
  const shape = broadcastPair(op, left.shape.toSpliced(axes[0], 1), right.shape.toSpliced(axes[1], 1));
  // The vectors could lie along any axis. Keeping that of `a` reads its items in order.
  const place = axes[0] + shape.length + 1 - left.ndim;
  const lineUp = (factor: View, from: number) =>
    moveAxis(
      broadcastView(op, moveAxis(factor, from, factor.ndim - 1), [...shape, count]),
      shape.length,
      place,
    );
  return accumulate(op, [left, right], params, (a, b, dtype) =>
    castView(
      reduce("dot", productDType(dtype), [lineUp(a, axes[0]), lineUp(b, axes[1])], [place], shape),
      dtype,
    ),
  );
});

/**
 * The dot products of the vectors along one axis, with those of `a` conjugated. The other axes broadcast.
 * The products are summed in a tree, as by {@link sum}, and are never all in memory.
 *
 * @throws {@link ShapeError} if the vectors differ in length.
 * @example
 * import { vecdot } from "@ndkit/ndarray";
 * vecdot([[1, 2], [3, 4]], [10, 1]).toArray(); // => [12, 34]
 */
export function vecdot<
  const A extends Operand,
  const B extends Operand,
  D extends DType = never,
  Out extends NDArray = never,
>(
  a: A,
  b: B,
  options?: Typed<VecdotOptions, D, Out>,
): Result<Or<D, Promote<KindOf<A>, KindOf<B>>>, Unknown, Out> {
  const params = paramsOf<VecdotOptions>(op, options, ["axis", "dtype", "out"]);
  return deliver(op, apply(vecdotOp, readInputs(op, a, b, params?.dtype), params), options?.out);
}
