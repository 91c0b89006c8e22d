import { elementwiseKernel, workingDType } from "@ndkit/kernels";
import { checkInteger, checkOptions, type NumericDType } from "@ndkit/primitives";
import { checkLimits, formatShape, normalizeAxis, ShapeError, sameShape, span } from "@ndkit/shape";
import { copyInto, map } from "../../engine/compute.ts";
import { allocate, numericDType, type View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import { commonDType, type Operand, readyFor, type Source, toSource, toView } from "../../values/operands.ts";

const op = "diff";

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

/** A new array of the sources, one after another along `axis`. All must fit `x`, which is among them. */
function join(sources: Source[], x: View, axis: number, dtype: NumericDType): View {
  const lengths = sources.map(({ shape }) => {
    if (shape.length === 0) return 1;
    if (sameShape(shape, x.shape.with(axis, shape[axis] ?? 0))) return shape[axis];
    throw new ShapeError(
      `${op}: cannot join ${formatShape(shape)} to ${formatShape(x.shape)}: only axis ${axis} may differ`,
    );
  });
  const total = lengths.reduce((a, b) => a + b);
  const joined = allocate(dtype, checkLimits(op, x.shape.with(axis, total)));
  let start = 0;
  for (const [i, source] of sources.entries()) {
    copyInto(joined.along(axis, span(start, start + lengths[i])), readyFor(op, source, dtype));
    start += lengths[i];
  }
  return joined;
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

  let items = sources.length > 1 || n === 0 ? join(sources, view, axis, dtype) : view;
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
