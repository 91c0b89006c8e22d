// New arrays with the items of one array, repeated or in another order.

import { checkOptions } from "@ndkit/primitives";
import {
  broadcastPair,
  checkLimits,
  checkShape,
  type Dims,
  normalizeAxis,
  type Reshaped,
  span,
  type Unknown,
} from "@ndkit/shape";
import { copyInto, reshapeView } from "../../engine/compute.ts";
import { gatherAlong } from "../../engine/gather.ts";
import { positionDType, positionsOf } from "../../engine/selection.ts";
import { allocate, denseLayout, type View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import type { Like, ShapeOf } from "../../typing.ts";
import { axisOrFlat, readIntegers } from "../../values/indices.ts";
import { type Operand, toView } from "../../values/operands.ts";
import type { AxesOptions } from "./axes.ts";

/** The options of {@link repeat}. */
export interface RepeatOptions {
  /** By default `x` is read as one row-major list. */
  readonly axis?: number | null;
}

/** A copy in `shape`, of the items that `view` shows when walked with these lengths and strides. */
function copyWalk(op: string, view: View, lengths: Dims, strides: Dims, shape: Dims): NDArray {
  const result = allocate(view.dtype, checkLimits(op, shape));
  copyInto(
    result.withLayout(denseLayout(lengths)),
    view.withLayout({ shape: lengths, strides, offset: view.offset }),
  );
  return new NDArray(result);
}

/**
 * A new vector of the items, in row-major order. `reshape(x, -1)` gives a view where it can.
 *
 * @example
 * import { flatten } from "@ndkit/ndarray";
 * flatten([[1, 2], [3, 4]]).toArray(); // => [1, 2, 3, 4]
 */
export function flatten<const X extends Operand>(x: X): Like<X, Reshaped<ShapeOf<X>, [-1]>> {
  const view = toView("flatten", x);
  return copyWalk("flatten", view, view.shape, view.strides, [view.size]);
}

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
  checkOptions(op, options, ["axis"]);
  const { view, axis } = axisOrFlat(op, toView(op, x), options?.axis);
  const { shape, strides } = view;
  const given = toView(op, repeats);
  const stretched = given.broadcastTo(op, [shape[axis]]);
  const counts = readIntegers(op, "repeats", given.size === 1 ? given : stretched, 0);
  if (counts.length === 1) {
    const lengths = shape.toSpliced(axis + 1, 0, counts[0]);
    return copyWalk(
      op,
      view,
      lengths,
      strides.toSpliced(axis + 1, 0, 0),
      shape.with(axis, shape[axis] * counts[0]),
    );
  }
  const total = counts.reduce((sum, count) => sum + count, 0);
  const picks = allocate(positionDType(counts.length), checkLimits(op, [total]));
  const positions = positionsOf(picks);
  for (let i = 0, at = 0; i < counts.length; i++) {
    for (const end = at + counts[i]; at < end; at++) positions[at] = i;
  }
  return new NDArray(gatherAlong(op, view, axis, picks));
}

/**
 * A new array with all of `x` repeated along each axis. `repetitions` lines up with the shape from the right.
 *
 * @example
 * import { tile } from "@ndkit/ndarray";
 * tile([1, 2], [2, 2]).toArray(); // => [[1, 2, 1, 2], [1, 2, 1, 2]]
 */
export function tile<const X extends Operand>(x: X, repetitions: number | Dims): Like<X, Unknown> {
  const op = "tile";
  const given = toView(op, x);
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
}

/** Each axis that moves cuts the array in two, and the two parts change places. */
function copyRolled(target: View, source: View, shifts: readonly number[], axis = 0): void {
  const shift = shifts[axis];
  if (axis === shifts.length) copyInto(target, source);
  else if (shift === 0) copyRolled(target, source, shifts, axis + 1);
  else {
    copyRolled(target.along(axis, span(shift)), source.along(axis, span(0, -shift)), shifts, axis + 1);
    copyRolled(target.along(axis, span(0, shift)), source.along(axis, span(-shift)), shifts, axis + 1);
  }
}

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
  checkOptions(op, options, ["axis"]);
  const whole = toView(op, x);
  const given = options?.axis;
  const view = given == null ? reshapeView(whole, [whole.size]) : whole;
  const axes = Array.from(Array.isArray(given) ? given : [given ?? 0], (axis) =>
    normalizeAxis(op, axis, view.ndim),
  );
  const moves = toView(op, shift);
  const count = broadcastPair(op, moves.shape, [axes.length]).slice(-1);
  const shifts = view.shape.map(() => 0);
  for (const [i, places] of readIntegers(op, "shift", moves.broadcastTo(op, count)).entries()) {
    const axis = axes[i % axes.length];
    // An axis may be named twice. A shift that stays negative cuts it in the same place.
    shifts[axis] = (shifts[axis] + (places % view.shape[axis])) % view.shape[axis];
  }
  const result = allocate(view.dtype, view.shape);
  if (result.size > 0) copyRolled(result, view, shifts);
  return new NDArray(reshapeView(result, whole.shape));
}
