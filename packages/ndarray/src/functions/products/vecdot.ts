import { checkOptions } from "@ndkit/primitives";
import {
  allAxes,
  broadcastPair,
  formatShape,
  normalizeAxis,
  type Promote,
  ShapeError,
  type Unknown,
} from "@ndkit/shape";
import { castView } from "../../engine/compute.ts";
import type { View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import type { KindOf, Result, Typed } from "../../typing.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { sumTerms } from "../reductions/reduction.ts";
import { productDType, readFactors } from "./stacks.ts";

const op = "vecdot";

/** The options of {@link vecdot}. */
export interface VecdotOptions {
  /** The axis of each operand along which its vectors lie. The default is the last. */
  readonly axis?: number;
  /** An array of the result's shape to hold it. */
  readonly out?: NDArray;
}

/** The same items, with axis `from` moved to `to`. */
function moveAxis(view: View, from: number, to: number): View {
  return view.permute(allAxes(view.ndim).toSpliced(from, 1).toSpliced(to, 0, from));
}

/**
 * The dot products of the vectors along one axis, with those of `a` conjugated. The other axes broadcast.
 * The products are summed in a tree, as by {@link sum}, and are never all in memory.
 *
 * @throws {@link ShapeError} if the vectors differ in length.
 * @example
 * import { vecdot } from "@ndkit/ndarray";
 * vecdot([[1, 2], [3, 4]], [10, 1]).toArray(); // => [12, 34]
 */
export function vecdot<const A extends Operand, const B extends Operand, Out extends NDArray = never>(
  a: A,
  b: B,
  options?: Typed<VecdotOptions, never, Out>,
): Result<Promote<KindOf<A>, KindOf<B>>, Unknown, Out> {
  checkOptions(op, options, ["axis", "out"]);
  const [left, right, dtype] = readFactors(op, a, b);
  const { axis = -1, out } = options ?? {};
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
  const [view, other] = [left, right].map((factor, i) => {
    const stretched = moveAxis(factor, axes[i], factor.ndim - 1).broadcastTo(op, [...shape, count]);
    return moveAxis(stretched, shape.length, place);
  });
  const sums = sumTerms("dot", { op, view, axes: [place], count, shape }, productDType(dtype), [other]);
  return deliver(op, castView(sums, dtype), out);
}
