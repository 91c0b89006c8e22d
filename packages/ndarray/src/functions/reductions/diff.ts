import { elementwiseKernel, workingDType } from "@ndkit/kernels";
import { checkInteger, checkOptions } from "@ndkit/primitives";
import { normalizeAxis, span } from "@ndkit/shape";
import { map } from "../../engine/compute.ts";
import { allocate } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import { numericDType } from "../../values/checks.ts";
import { commonDType, type Operand, readyFor, toSource, toView } from "../../values/operands.ts";
import { joinAlong } from "../arranging/pieces.ts";

const op = "diff";

/** The options of {@link diff}. */
export interface DiffOptions {
  /** The default is the last. */
  readonly axis?: number;
  /** How many times to take differences. The default is 1. */
  readonly n?: number;
  /** Items to put before `x` first: one value for all places, or an array that differs from `x` only along the axis. */
  readonly prepend?: Operand;
  /** Items to put after `x` first, in the same way. */
  readonly append?: Operand;
}

/**
 * Each item less the one before it along an axis. The dtype stays, so unsigned differences wrap, and bools
 * give whether the two differ. Beside integers, a `number` in `prepend` or `append` must be whole.
 *
 * @example
 * import { diff } from "@ndkit/ndarray";
 * diff([1, 4, 9, 16], { prepend: 0 }).toArray(); // => [1, 3, 5, 7]
 * diff([1, 4, 9, 16], { n: 2 }).toArray(); // => [2, 2]
 */
export function diff(x: Operand, options?: DiffOptions): NDArray {
  checkOptions(op, options, ["axis", "n", "prepend", "append"]);
  const { axis: given = -1, n = 1, prepend, append } = options ?? {};
  const view = toView(op, x);
  const axis = normalizeAxis(op, given, view.ndim);
  checkInteger(op, "n", n, 0);
  const read = (end?: Operand) => (end === undefined ? [] : [toSource(op, end)]);
  const sources = [...read(prepend), view, ...read(append)];
  const dtype = numericDType(op, commonDType(op, sources, true));
  const kernel = elementwiseKernel(dtype === "bool" ? "notEqual" : "subtract", workingDType(dtype));

  const pieces = sources.map((source) => {
    const piece = readyFor(op, source, dtype);
    return piece.ndim === 0 ? piece.broadcastTo(op, view.shape.with(axis, 1)) : piece;
  });
  let items = pieces.length > 1 || n === 0 ? joinAlong(op, pieces, axis, dtype, view) : view;
  const left = Math.max(items.shape[axis] - n, 0);
  if (left === 0 || items.size === 0) return new NDArray(allocate(dtype, view.shape.with(axis, left)));
  for (let round = 0; round < n; round++) {
    const pairs = [items.along(axis, span(1)), items.along(axis, span(0, -1))];
    const previous = items;
    items = map(kernel, pairs, allocate(dtype, pairs[0].shape));
    if (previous !== view) previous.storage.dispose();
  }
  return new NDArray(items);
}
