import {
  accepts,
  elementwiseKernel,
  elementwiseRows,
  type FoldName,
  type FoldRow,
  foldKernel,
  foldRows,
  type SearchName,
  searchKernels,
  workingDType,
} from "@ndkit/kernels";
import {
  checkDType,
  checkFlag,
  checkOptions,
  type DType,
  DTypeError,
  dtypeInfo,
  isInexact,
  LimitError,
  type NumericDType,
} from "@ndkit/primitives";
import {
  type Dims,
  formatShape,
  MAX_AXIS_LENGTH,
  normalizeAxes,
  normalizeAxis,
  ShapeError,
  sizeOf,
} from "@ndkit/shape";
import { castView, copyInto, map, reduce } from "../../engine/compute.ts";
import { allocate, numericDType, type View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import { convertExactly, scalarView } from "../../values/exact.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";

export interface ReduceOptions {
  /** The axis or axes to reduce. The default is all of them. */
  readonly axis?: number | readonly number[] | null;
  /** Keeps each reduced axis, with length 1, so that the result broadcasts against the input. */
  readonly keepdims?: boolean;
  /** An array of the result's shape to hold it. */
  readonly out?: NDArray;
}

export interface SumOptions extends ReduceOptions {
  /** The dtype to compute in, and of the result. */
  readonly dtype?: DType;
}

export interface SearchOptions extends Omit<ReduceOptions, "axis"> {
  /** The axis to search along. By default the index counts through all items, in row-major order. */
  readonly axis?: number | null;
}

/** The axes of a reduction, checked. */
interface Reduction {
  readonly op: string;
  readonly view: View;
  readonly axes: readonly number[];
  /** How many items go into each result. */
  readonly count: number;
  readonly shape: Dims;
}

function readReduction(
  op: string,
  x: Operand,
  options: ReduceOptions | undefined,
  extra: string[] = [],
): Reduction {
  checkOptions(op, options, ["axis", "keepdims", "out", ...extra]);
  const view = toView(op, x);
  const axes = normalizeAxes(op, options?.axis, view.ndim).sort((a, b) => a - b);
  const shape = checkFlag(op, "keepdims", options?.keepdims)
    ? view.shape.map((length, axis) => (axes.includes(axis) ? 1 : length))
    : view.shape.filter((_, axis) => !axes.includes(axis));
  return { op, view, axes, count: sizeOf(axes.map((axis) => view.shape[axis])), shape };
}

function nothingToReduce({ op, view, axes }: Reduction): ShapeError {
  return new ShapeError(
    `${op}: there are no items along axes ${formatShape(axes)} of ${formatShape(view.shape)}`,
  );
}

/** Folds in `dtype`, but leaves the result in that dtype's working one. */
function fold(name: FoldName, reduction: Reduction, dtype: DType): View {
  const { op, view, axes, count, shape } = reduction;
  const { folds, identity }: FoldRow = foldRows[name];
  if (!accepts(elementwiseRows[folds], dtype)) throw new DTypeError(`${op}: is not defined for ${dtype}`);
  const working = workingDType(dtype);
  if (count === 0) {
    if (identity === undefined) throw nothingToReduce(reduction);
    return copyInto(allocate(working, shape), scalarView(op, working, identity));
  }
  const kernel = foldKernel(name, working);
  return reduce(kernel, kernel, convertExactly(op, view, dtype), axes, shape)[0];
}

function applyFold(op: FoldName, x: Operand, options?: SumOptions): NDArray {
  const { widens }: FoldRow = foldRows[op];
  const reduction = readReduction(op, x, options, widens ? ["dtype"] : []);
  let { dtype } = reduction.view;
  if (options?.dtype !== undefined) dtype = checkDType(op, options.dtype);
  else if (widens && !isInexact(numericDType(op, dtype))) {
    dtype = dtypeInfo[dtype].kind === "unsigned" ? "uint64" : "int64";
  }
  return deliver(op, castView(fold(op, reduction, dtype), dtype), options?.out);
}

function applySearch(op: SearchName, x: Operand, options?: SearchOptions): NDArray {
  const reduction = readReduction(op, x, options);
  const { view, axes, count, shape } = reduction;
  if (Array.isArray(options?.axis)) normalizeAxis(op, options.axis as unknown as number, view.ndim);
  if (!accepts(elementwiseRows.maximum, view.dtype))
    throw new DTypeError(`${op}: is not defined for ${view.dtype}`);
  if (count === 0) throw nothingToReduce(reduction);
  if (count > MAX_AXIS_LENGTH) {
    throw new LimitError(`${op}: an int32 index cannot count through ${count} items; give an axis`);
  }
  const { first, merge } = searchKernels(op, workingDType(view.dtype));
  return deliver(op, reduce(first, merge, view, axes, shape)[1], options?.out);
}

/**
 * The sum of the items. Bools and integers are summed as 64-bit integers. Floats are summed in a tree,
 * along every axis, so that the error grows only with the logarithm of the count.
 *
 * @example
 * import { sum } from "@ndkit/ndarray";
 * sum([[1, 2], [3, 4]], { axis: 0 }).toArray(); // => [4, 6]
 */
export function sum(x: Operand, options?: SumOptions): NDArray {
  return applyFold("sum", x, options);
}

/** The arithmetic mean: float64 for bools and integers, and NaN for no items. */
export function mean(x: Operand, options?: SumOptions): NDArray {
  const op = "mean";
  const reduction = readReduction(op, x, options, ["dtype"]);
  const natural = isInexact(numericDType(op, reduction.view.dtype)) ? reduction.view.dtype : "float64";
  const dtype = options?.dtype === undefined ? natural : checkDType(op, options.dtype);
  if (!isInexact(dtype))
    throw new DTypeError(`${op}: dtype must be a float or complex dtype, received ${dtype}`);
  const total = fold("sum", reduction, dtype);
  const count = scalarView(op, total.dtype, reduction.count);
  map(elementwiseKernel("divide", total.dtype as NumericDType), [total, count], total);
  return deliver(op, castView(total, dtype), options?.out);
}

/**
 * The greatest item, or NaN if there is one.
 *
 * @throws {@link ShapeError} if there are no items to compare.
 */
export function max(x: Operand, options?: ReduceOptions): NDArray {
  return applyFold("max", x, options);
}

/** The least item, with the same rules as {@link max}. */
export function min(x: Operand, options?: ReduceOptions): NDArray {
  return applyFold("min", x, options);
}

/**
 * The int32 index of the first greatest item, or of the first NaN.
 *
 * @example
 * import { argmax } from "@ndkit/ndarray";
 * argmax([[1, 9, 9], [7, 2, 3]], { axis: 1 }).toArray(); // => [1, 0]
 */
export function argmax(x: Operand, options?: SearchOptions): NDArray {
  return applySearch("argmax", x, options);
}

/** The int32 index of the first least item, or of the first NaN. */
export function argmin(x: Operand, options?: SearchOptions): NDArray {
  return applySearch("argmin", x, options);
}
