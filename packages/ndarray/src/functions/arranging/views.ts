// Functions that show the same memory in another arrangement.

import { broadcastView, copyView, permute, reshapeView } from "@ndkit/engine";
import { ArgumentError, checkArity, checkFlag, checkOptions, describe } from "@ndkit/primitives";
import {
  AxisError,
  type Broadcast,
  checkShape,
  commonShape,
  type Dims,
  formatShape,
  type Lengths,
  normalizeAxes,
  type Permuted,
  type Reshaped,
  reshapeStrides,
  resolveShape,
  type ShapeLike,
  type Swapped,
  type Unless,
} from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like, ShapeOf } from "../../typing.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { reversedAxes, swapLastAxes } from "../indexing/access.ts";

/** The options of {@link reshape}. */
export interface ReshapeOptions {
  /** `true` always copies, and `false` throws where a copy would be needed. By default, it copies only then. */
  readonly copy?: boolean | null;
}

/**
 * The same items, in row-major order, under another shape. One length may be -1. The result is a view
 * where the strides allow, and otherwise a copy.
 *
 * @throws {@link ShapeError} if the number of items would change.
 * @example
 * import { reshape } from "@ndkit/ndarray";
 * reshape([1, 2, 3, 4], [-1, 2]).toArray(); // => [[1, 2], [3, 4]]
 */
export function reshape<const X extends Operand, const S extends ShapeLike>(
  x: X,
  shape: S & Unless<Reshaped<ShapeOf<X>, Lengths<S>>>,
  options?: ReshapeOptions,
): Like<X, Reshaped<ShapeOf<X>, Lengths<S>>> {
  const op = "reshape";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["copy"]);
  const view = toView(op, x);
  const target = resolveShape(op, view.shape, shape);
  const copy = options?.copy ?? undefined;
  if (checkFlag(op, "copy", copy)) return new NDArray(reshapeView(copyView(view), target));
  if (copy === false && reshapeStrides(view, target) === undefined) {
    throw new ArgumentError(
      `${op}: copy is false, but this view of shape ${formatShape(view.shape)} takes one to become ${formatShape(target)}`,
    );
  }
  return new NDArray(reshapeView(view, target));
}

/**
 * A view whose axis `i` is axis `axes[i]` of `x`. By default the axes are reversed.
 *
 * @throws {@link AxisError} unless `axes` names each axis once.
 */
export function permuteDims<const X extends Operand, const Axes extends Dims | undefined = undefined>(
  x: X,
  axes?: Axes & Unless<Permuted<ShapeOf<X>, Axes>>,
): Like<X, Permuted<ShapeOf<X>, Axes>> {
  const op = "permuteDims";
  checkArity(op, arguments, 2);
  const view = toView(op, x);
  const order = axes === undefined ? reversedAxes(view) : normalizeAxes(op, axes, view.ndim);
  if (order.length !== view.ndim || axes === null) {
    throw new AxisError(`${op}: expected each of the ${view.ndim} axes once, received ${describe(axes)}`);
  }
  return new NDArray(permute(view, order));
}

/**
 * A view with the last two axes swapped.
 *
 * @throws {@link ShapeError} if there are fewer than two.
 */
export function matrixTranspose<const X extends Operand>(x: X): Like<X, Swapped<ShapeOf<X>, -1, -2>> {
  const op = "matrixTranspose";
  checkArity(op, arguments, 1);
  return new NDArray(swapLastAxes(op, toView(op, x)));
}

/**
 * A view that repeats `x` to fill `shape`. It is read-only, unless `x` has that shape already.
 *
 * @throws {@link ShapeError} if `x` does not stretch to that shape.
 */
export function broadcastTo<const X extends Operand, const S extends ShapeLike>(
  x: X,
  shape: S & Unless<Broadcast<ShapeOf<X>, Lengths<S>>>,
): Like<X, Lengths<S>> {
  const op = "broadcastTo";
  checkArity(op, arguments, 2);
  return new NDArray(broadcastView(op, toView(op, x), checkShape(op, shape)));
}

/**
 * The shape that these shapes broadcast to.
 *
 * @example
 * import { broadcastShapes } from "@ndkit/ndarray";
 * broadcastShapes([2, 1], [3], []); // => [2, 3]
 */
export function broadcastShapes(...shapes: ShapeLike[]): number[] {
  const op = "broadcastShapes";
  const checked = shapes.map((shape) => checkShape(op, shape));
  return [...commonShape(op, checked)];
}

/**
 * A view of each array in the shape that they all broadcast to. One that had to stretch is read-only.
 *
 * @example
 * import { broadcastArrays } from "@ndkit/ndarray";
 * broadcastArrays([[1], [2]], [3, 4]).map((x) => x.toArray()); // => [[[1, 1], [2, 2]], [[3, 4], [3, 4]]]
 */
export function broadcastArrays(...arrays: Operand[]): NDArray[] {
  const op = "broadcastArrays";
  if (arrays.length === 1 && Array.isArray(arrays[0]) && arrays[0][0] instanceof NDArray) {
    throw new ArgumentError(
      `${op}: expected each array as an argument of its own, received a list; write ${op}(...arrays)`,
    );
  }
  const views = arrays.map((x) => toView(op, x));
  const shapes = views.map(({ shape }) => shape);
  const shape = commonShape(op, shapes);
  return views.map((view) => new NDArray(broadcastView(op, view, shape)));
}
