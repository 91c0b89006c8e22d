import { apply, composite, gather, positionsUpTo, type View } from "@ndkit/engine";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { allAxes, formatShape, normalizeAxis, ShapeError, type Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like } from "../../typing.ts";
import { axisOrFlat, lyingAlong } from "../../values/axes.ts";
import { checkPositions, readPicks, readPositions } from "../../values/indices.ts";
import { type Operand, toView } from "../../values/operands.ts";

/** The options of {@link take} and {@link takeAlongAxis}. */
export interface TakeOptions {
  /** The axis to pick along. `null` reads `x` as one row-major list. That is the default of `take`, and -1 is that of `takeAlongAxis`. */
  readonly axis?: number | null;
}

const precheckFor =
  (op: string) =>
  ([whole, indices]: readonly View[], given: TakeOptions["axis"]) => {
    const isFlat = given == null || whole.ndim === 0;
    const axis = isFlat ? 0 : normalizeAxis(op, given, whole.ndim);
    checkPositions(op, indices, isFlat ? whole.size : whole.shape[axis], axis);
  };

const takeOp = composite(
  "take",
  ([whole, indices], given: TakeOptions["axis"]) => {
    const { view, axis } = axisOrFlat("take", whole, given);
    const { positions, picking } = readPicks(view, [indices], {
      op: "take",
      axes: [axis],
      place: axis,
      givenAxes: [axis],
    });
    return gather(view, positions, picking);
  },
  { precheck: precheckFor("take") },
);

/**
 * A new array of the items, rows or slabs at `indices`, whose shape replaces that axis. A negative index
 * counts from the end. Without an axis, `x` is read as one row-major list.
 *
 * @throws {@link IndexError} for a fractional index or one out of range.
 * @example
 * import { take } from "@ndkit/ndarray";
 * take([[1, 2], [3, 4], [5, 6]], [-1, 0], { axis: 0 }).toArray(); // => [[5, 6], [1, 2]]
 */
export function take<const X extends Operand>(
  x: X,
  indices: Operand,
  options?: TakeOptions,
): Like<X, Unknown> {
  const op = "take";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["axis"]);
  return new NDArray(apply(takeOp, [toView(op, x), toView(op, indices)], options?.axis));
}

const takeAlongOp = composite(
  "takeAlongAxis",
  ([whole, picks], given: TakeOptions["axis"]) => {
    const op = "takeAlongAxis";
    const { view, axis } = axisOrFlat(op, whole, given);
    const clashes = (length: number, i: number) =>
      i !== axis && length !== 1 && ![1, length].includes(picks.shape[i]);
    if (picks.ndim !== view.ndim || view.shape.some(clashes)) {
      throw new ShapeError(
        `${op}: expected indices that broadcast with ${formatShape(view.shape)} except along axis ${axis}, ` +
          `and have as many axes, received ${formatShape(picks.shape)}`,
      );
    }
    const positions = view.shape.map((length, i) =>
      i === axis ? readPositions(op, picks, length, axis) : lyingAlong(positionsUpTo(length), i, view.ndim),
    );
    return gather(view, positions, { op, axes: allAxes(view.ndim), place: 0 });
  },
  { precheck: precheckFor("takeAlongAxis") },
);

/**
 * A new array that picks from each line of `x` along `axis`, the last by default, with the matching line of
 * `indices`. The two have as many axes, and broadcast along the others. It suits the result of `argsort`.
 *
 * @throws {@link IndexError} for a fractional index or one out of range.
 * @example
 * import { takeAlongAxis } from "@ndkit/ndarray";
 * takeAlongAxis([[10, 30, 20], [60, 40, 50]], [[1], [0]]).toArray(); // => [[30], [60]]
 */
export function takeAlongAxis<const X extends Operand>(
  x: X,
  indices: Operand,
  options?: TakeOptions,
): Like<X, Unknown> {
  const op = "takeAlongAxis";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["axis"]);
  const { axis: wanted = -1 } = options ?? {};
  return new NDArray(apply(takeAlongOp, [toView(op, x), toView(op, indices)], wanted));
}
