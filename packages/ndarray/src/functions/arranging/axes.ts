// Views that add, drop, move or reverse axes.

import { along, apply, composite, permute, reshapeView, swapAxes } from "@ndkit/engine";
import { checkOptions, describe } from "@ndkit/primitives";
import {
  AxisError,
  allAxes,
  checkAxisCount,
  formatShape,
  normalizeAxes,
  normalizeAxis,
  otherAxes,
  ShapeError,
  type Swapped,
  span,
  type Unknown,
  type Unless,
} from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like, ShapeOf } from "../../typing.ts";
import { type Operand, toView } from "../../values/operands.ts";

/** One axis, or a list of them. A negative one counts from the end. */
export type Axes = number | readonly number[];

/** The options of {@link expandDims}, {@link squeeze}, {@link flip} and {@link roll}. */
export interface AxesOptions {
  /** The axis or axes to work on. Each function says what it does without any. */
  readonly axis?: Axes | null;
}

/** The standard lets `axis` be given by position or by name here. */
function readAxes(op: string, given: Axes | AxesOptions | undefined): Axes | undefined {
  if (typeof given === "number" || Array.isArray(given)) return given;
  checkOptions(op, given, ["axis"]);
  return (given as AxesOptions | undefined)?.axis ?? undefined;
}

const expandOp = composite("expandDims", ([view], given: Axes) => {
  const op = "expandDims";
  const ndim = view.ndim + (Array.isArray(given) ? given.length : 1);
  checkAxisCount(op, ndim);
  const added = normalizeAxes(op, given, ndim);
  let next = 0;
  const shape = allAxes(ndim).map((i) => (added.includes(i) ? 1 : view.shape[next++]));
  return reshapeView(view, shape);
});

/**
 * A view with a new axis of length 1 at each `axis`, 0 by default. They count the axes of the result.
 *
 * @example
 * import { expandDims } from "@ndkit/ndarray";
 * expandDims([1, 2, 3], [0, -1]).shape; // => [1, 3, 1]
 */
export function expandDims<const X extends Operand>(x: X, axis?: Axes | AxesOptions): Like<X, Unknown> {
  const op = "expandDims";
  return new NDArray(apply(expandOp, [toView(op, x)], readAxes(op, axis) ?? 0));
}

const squeezeOp = composite("squeeze", ([view], given: Axes | undefined) => {
  const op = "squeeze";
  const axes = normalizeAxes(op, given, view.ndim);
  if (given !== undefined && axes.some((i) => view.shape[i] !== 1)) {
    throw new ShapeError(
      `${op}: expected length 1 along axis ${describe(given)}, received ${formatShape(view.shape)}`,
    );
  }
  const shape = view.shape.filter((length, i) => length !== 1 || !axes.includes(i));
  return reshapeView(view, shape);
});

/**
 * A view without the axes named, or by default without all those of length 1.
 *
 * @throws {@link ShapeError} if one of them has another length.
 * @example
 * import { squeeze } from "@ndkit/ndarray";
 * squeeze([[[1], [2]]], 0).shape; // => [2, 1]
 */
export function squeeze<const X extends Operand>(x: X, axis?: Axes | AxesOptions): Like<X, Unknown> {
  const op = "squeeze";
  return new NDArray(apply(squeezeOp, [toView(op, x)], readAxes(op, axis)));
}

const flipOp = composite("flip", ([view], given: AxesOptions["axis"]) =>
  normalizeAxes("flip", given, view.ndim).reduce(
    (flipped, axis) => along(flipped, axis, span(null, null, -1)),
    view,
  ),
);

/**
 * A view with the items in reverse order along the axes named, or by default along all.
 *
 * @example
 * import { flip } from "@ndkit/ndarray";
 * flip([[1, 2], [3, 4]], { axis: 1 }).toArray(); // => [[2, 1], [4, 3]]
 */
export function flip<const X extends Operand>(x: X, options?: AxesOptions): Like<X> {
  const op = "flip";
  checkOptions(op, options, ["axis"]);
  return new NDArray(apply(flipOp, [toView(op, x)], options?.axis));
}

const moveOp = composite(
  "moveaxis",
  ([view], { source, destination }: { source: Axes; destination: Axes }) => {
    const op = "moveaxis";
    const [from, to] = [source, destination].map((axes) =>
      Array.isArray(axes)
        ? normalizeAxes(op, axes, view.ndim)
        : [normalizeAxis(op, axes as number, view.ndim)],
    );
    if (from.length !== to.length) {
      throw new AxisError(
        `${op}: expected a destination for each of ${describe(from)}, received ${describe(destination)}`,
      );
    }
    const others = otherAxes(view.ndim, from);
    let next = 0;
    return permute(
      view,
      allAxes(view.ndim).map((axis) => from[to.indexOf(axis)] ?? others[next++]),
    );
  },
);

/**
 * A view with each `source` axis moved to its `destination`. The others keep their order.
 *
 * @example
 * import { moveaxis, zeros } from "@ndkit/ndarray";
 * moveaxis(zeros([480, 640, 3]), -1, 0).shape; // => [3, 480, 640]
 */
export function moveaxis<const X extends Operand>(x: X, source: Axes, destination: Axes): Like<X, Unknown> {
  return new NDArray(apply(moveOp, [toView("moveaxis", x)], { source, destination }));
}

/**
 * A view with two axes swapped.
 *
 * @example
 * import { swapaxes, zeros } from "@ndkit/ndarray";
 * swapaxes(zeros([2, 3, 4]), 0, -1).shape; // => [4, 3, 2]
 */
export function swapaxes<const X extends Operand, I extends number, J extends number>(
  x: X,
  axis1: I,
  axis2: J & Unless<Swapped<ShapeOf<X>, I, J>>,
): Like<X, Swapped<ShapeOf<X>, I, J>> {
  const op = "swapaxes";
  const view = toView(op, x);
  return new NDArray(
    swapAxes(view, normalizeAxis(op, axis1, view.ndim), normalizeAxis(op, axis2, view.ndim)),
  );
}
