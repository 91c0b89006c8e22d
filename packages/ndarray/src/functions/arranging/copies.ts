// New arrays with the items of one array, repeated or in another order.

import {
  along,
  apply,
  broadcastView,
  composite,
  concatViews,
  copyView,
  gatherAlong,
  host,
  positionDType,
  reshapeView,
  routine,
  type View,
  windowOf,
} from "@ndkit/engine";
import { checkArity, checkOptions } from "@ndkit/primitives";
import {
  broadcastPair,
  checkLimits,
  checkShape,
  type Dims,
  normalizeAxis,
  type Reshaped,
  type ShapeLike,
  span,
  type Unknown,
} from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like, ShapeOf } from "../../typing.ts";
import { axisOrFlat } from "../../values/axes.ts";
import { readIntegers } from "../../values/indices.ts";
import { type Operand, toView } from "../../values/operands.ts";
import type { AxesOptions } from "./axes.ts";

/** The options of {@link repeat}. */
export interface RepeatOptions {
  /** By default `x` is read as one row-major list. */
  readonly axis?: number | null;
}

/** A copy in `shape`, of the items that `view` shows when walked with these lengths and strides. */
function copyWalk(op: string, view: View, lengths: Dims, strides: Dims, shape: Dims): View {
  checkLimits(op, shape);
  return reshapeView(copyView(windowOf(view, lengths, strides)), shape);
}

const flattenOp = composite("flatten", ([view]) =>
  copyWalk("flatten", view, view.shape, view.strides, [view.size]),
);

/**
 * A new vector of the items, in row-major order. `reshape(x, -1)` gives a view where it can.
 *
 * @example
 * import { flatten } from "@ndkit/ndarray";
 * flatten([[1, 2], [3, 4]]).toArray(); // => [1, 2, 3, 4]
 */
export function flatten<const X extends Operand>(x: X): Like<X, Reshaped<ShapeOf<X>, [-1]>> {
  checkArity("flatten", arguments, 1);
  return new NDArray(apply(flattenOp, [toView("flatten", x)], undefined));
}

/** Each position, as many times as its count says. */
const repeatedPositions = routine("repeat", (_, counts: Float64Array) => {
  let total = 0;
  for (let i = 0; i < counts.length; i++) total += counts[i];
  const dtype = positionDType(counts.length);
  const picks = host.allocate(dtype, checkLimits("repeat", [total]));
  const positions = host.write(picks, dtype);
  for (let i = 0, at = 0; i < counts.length; i++) {
    for (const end = Math.min(at + counts[i], total); at < end; at++) positions[at] = i;
  }
  return picks;
});

const repeatOp = composite("repeat", ([whole], params: { repeats: Operand; axis: RepeatOptions["axis"] }) => {
  const op = "repeat";
  const { view, axis } = axisOrFlat(op, whole, params.axis);
  const { shape, strides } = view;
  const given = toView(op, params.repeats);
  const stretched = broadcastView(op, given, [shape[axis]]);
  const counts = readIntegers(op, "repeats", given.size === 1 ? given : stretched, 0);
  if (counts.length !== 1) return gatherAlong(op, view, axis, apply(repeatedPositions, [], counts));
  const lengths = shape.toSpliced(axis + 1, 0, counts[0]);
  return copyWalk(
    op,
    view,
    lengths,
    strides.toSpliced(axis + 1, 0, 0),
    shape.with(axis, shape[axis] * counts[0]),
  );
});

/**
 * A new array with each item, or each sub-array along an axis, repeated where it stands. `repeats` is one count
 * for all, or a count for each.
 *
 * @example
 * import { repeat } from "@ndkit/ndarray";
 * repeat([1, 2], 2).toArray(); // => [1, 1, 2, 2]
 * repeat([[1, 2], [3, 4]], [0, 2], { axis: 0 }).toArray(); // => [[3, 4], [3, 4]]
 */
export function repeat<const X extends Operand>(
  x: X,
  repeats: Operand,
  options?: RepeatOptions,
): Like<X, Unknown> {
  const op = "repeat";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["axis"]);
  return new NDArray(apply(repeatOp, [toView(op, x)], { repeats, axis: options?.axis }));
}

const tileOp = composite("tile", ([given], repetitions: ShapeLike) => {
  const op = "tile";
  const counts = [...checkShape(op, repetitions)];
  while (counts.length < given.ndim) counts.unshift(1);
  const view = reshapeView(
    given,
    counts.map((_, axis) => given.shape[axis + given.ndim - counts.length] ?? 1),
  );
  return copyWalk(
    op,
    view,
    view.shape.flatMap((length, axis) => [counts[axis], length]),
    view.strides.flatMap((stride) => [0, stride]),
    view.shape.map((length, axis) => counts[axis] * length),
  );
});

/**
 * A new array with all of `x` repeated along each axis. `repetitions` lines up with the shape from the right.
 *
 * @example
 * import { tile } from "@ndkit/ndarray";
 * tile([1, 2], [2, 2]).toArray(); // => [[1, 2, 1, 2], [1, 2, 1, 2]]
 */
export function tile<const X extends Operand>(x: X, repetitions: ShapeLike): Like<X, Unknown> {
  checkArity("tile", arguments, 2);
  return new NDArray(apply(tileOp, [toView("tile", x)], repetitions));
}

const rollOp = composite(
  "roll",
  ([whole], { shift, axis: given }: { shift: Operand; axis: AxesOptions["axis"] }) => {
    const op = "roll";
    const view = given == null ? reshapeView(whole, [whole.size]) : whole;
    const axes = Array.from(Array.isArray(given) ? given : [given ?? 0], (axis) =>
      normalizeAxis(op, axis, view.ndim),
    );
    const moves = toView(op, shift);
    const count = broadcastPair(op, moves.shape, [axes.length]).slice(-1);
    const shifts = view.shape.map(() => 0);
    for (const [i, places] of readIntegers(op, "shift", broadcastView(op, moves, count)).entries()) {
      const axis = axes[i % axes.length];
      // An axis may be named twice. A shift that stays negative cuts it in the same place.
      shifts[axis] = (shifts[axis] + (places % view.shape[axis])) % view.shape[axis];
    }
    // Each axis that moves cuts the array in two, and the two parts change places.
    const rolled = shifts.reduce((items: View, places, axis) => {
      if (!places) return items;
      return concatViews(
        op,
        [along(items, axis, span(-places)), along(items, axis, span(0, -places))],
        axis,
        view.dtype,
      );
    }, view);
    return reshapeView(rolled === view ? copyView(view) : rolled, whole.shape);
  },
);

/**
 * A new array with the items moved `shift` places on along each axis named. Those that pass the end come back
 * at the start. Without an axis, they move through `x` in row-major order.
 *
 * @example
 * import { roll } from "@ndkit/ndarray";
 * roll([1, 2, 3, 4], 1).toArray(); // => [4, 1, 2, 3]
 * roll([[1, 2, 3], [4, 5, 6]], [1, -1], { axis: [0, 1] }).toArray(); // => [[5, 6, 4], [2, 3, 1]]
 */
export function roll<const X extends Operand>(x: X, shift: Operand, options?: AxesOptions): Like<X> {
  const op = "roll";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["axis"]);
  return new NDArray(apply(rollOp, [toView(op, x)], { shift, axis: options?.axis }));
}
