// What the reductions share: reading their arguments, and running a row of the kernel tables.
import {
  type FoldName,
  type FoldRow,
  foldKernel,
  foldRows,
  type SummandName,
  scanKernels,
  summandKernels,
  workingDType,
} from "@ndkit/kernels";
import {
  checkDType,
  checkFlag,
  checkOptions,
  type DType,
  dtypeInfo,
  isInexact,
  LimitError,
  type NumericDType,
} from "@ndkit/primitives";
import { type Dims, MAX_AXIS_LENGTH, normalizeAxes, normalizeAxis, sizeOf } from "@ndkit/shape";
import { aroundAxes, scan } from "../../engine/compute.ts";
import { reduce, reducedShape } from "../../engine/reduce.ts";
import { allocate, denseLayout, type View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import { numericDType } from "../../values/checks.ts";
import { fillWith } from "../../values/constants.ts";
import { type Operand, toView } from "../../values/operands.ts";

/** The options of every reduction, such as {@link max}. */
export interface ReduceOptions {
  /** The axis or axes to reduce. The default is all of them. */
  readonly axis?: number | readonly number[] | null;
  /** Keeps each reduced axis, with length 1, so that the result broadcasts against the input. */
  readonly keepdims?: boolean;
  /** An array of the result's shape to hold it. */
  readonly out?: NDArray;
}

/** The options of {@link sum}, {@link prod} and {@link mean}. */
export interface SumOptions extends ReduceOptions {
  /** The dtype to compute in, and of the result. */
  readonly dtype?: DType;
}

/** The axes of a reduction, checked. */
export interface Reduction {
  readonly op: string;
  readonly view: View;
  readonly axes: readonly number[];
  /** How many items go into each result. */
  readonly count: number;
  /** The shape of the result. */
  readonly shape: Dims;
}

export function readReduction(
  op: string,
  x: Operand,
  options: ReduceOptions | undefined,
  extra: string[] = [],
  takesLists = true,
): Reduction {
  checkOptions(op, options, ["axis", "keepdims", "out", ...extra]);
  const view = toView(op, x);
  const given = options?.axis ?? null;
  const axes =
    takesLists || given === null
      ? normalizeAxes(op, given, view.ndim).sort((a, b) => a - b)
      : [normalizeAxis(op, given as number, view.ndim)];
  const shape = checkFlag(op, "keepdims", options?.keepdims)
    ? reducedShape(view.shape, axes)
    : view.shape.filter((_, axis) => !axes.includes(axis));
  return { op, view, axes, count: sizeOf(axes.map((axis) => view.shape[axis])), shape };
}

/** The dtype of a sum or a product: the one asked for, or else that of `view`, with integers widened. */
export function totalDType(op: string, view: View, requested: unknown): NumericDType {
  const own = numericDType(op, view.dtype);
  if (requested !== undefined) return numericDType(op, checkDType(op, requested));
  if (isInexact(own)) return own;
  return dtypeInfo[own].kind === "unsigned" ? "uint64" : "int64";
}

/** @throws {@link LimitError} if an index or a count might not fit in an int32. */
export function checkCountable({ op, count }: Reduction): void {
  if (count <= MAX_AXIS_LENGTH) return;
  throw new LimitError(`${op}: an int32 cannot count through ${count} items; give an axis`);
}

/** Integer totals wrap, so the int64 kernels serve them all. */
export function scanKernelsFor(name: FoldName, dtype: NumericDType) {
  return scanKernels(name, isInexact(dtype) ? workingDType(dtype) : "int64");
}

/** Folds the items as `dtype`, but may leave the result in a wider one. Without an identity there must be items. */
export function fold(name: FoldName, { op, view, axes, count, shape }: Reduction, dtype: NumericDType): View {
  const { identity, inOrder }: FoldRow = foldRows[name];
  if (count === 0 && identity !== undefined)
    return fillWith(op, allocate(workingDType(dtype), shape), identity);
  if (inOrder) {
    const { last } = scanKernelsFor(name, dtype);
    const input = aroundAxes(view, axes);
    return scan(last, input, allocate(last.outputs[0], input.shape.with(1, 1))).withLayout(
      denseLayout(shape),
    );
  }
  const kernel = foldKernel(name, workingDType(dtype));
  return reduce(kernel, kernel, view, axes, shape)[0];
}

/** Sums a term of each item, and of those at the same place in `others`, which are all cast to `working`. */
export function sumTerms(
  name: SummandName,
  { op, view, axes, count, shape }: Reduction,
  working: NumericDType,
  others?: View[],
): View {
  const { first, merge } = summandKernels(name, working);
  if (count === 0) return fillWith(op, allocate(merge.outputs[0], shape), 0);
  return reduce(first, merge, view, axes, shape, others)[0];
}
