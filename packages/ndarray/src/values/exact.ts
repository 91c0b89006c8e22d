// Comparing and converting without silent loss.
import {
  type ElementwiseName,
  elementwiseKernel,
  foldKernel,
  type OrderedDType,
  orderKernel,
  searchKernels,
  workingDType,
} from "@ndkit/kernels";
import {
  canCastSafely,
  type DType,
  DTypeError,
  dtypeInfo,
  isComplexDType,
  isInexact,
  isInteger,
  isNumeric,
  type NumericDType,
  promoteTypes,
} from "@ndkit/primitives";
import { allAxes } from "@ndkit/shape";
import { castView, copyView, map } from "../engine/compute.ts";
import { reduce } from "../engine/reduce.ts";
import { allocate, type View } from "../engine/view.ts";
import { scalarView } from "./constants.ts";
import { doesNotFit, itemReader } from "./items.ts";

export function isWideInteger(dtype: DType): dtype is "int64" | "uint64" {
  return dtype === "int64" || dtype === "uint64";
}

function orderedDTypeOf({ dtype }: View): OrderedDType {
  const { kind } = dtypeInfo[dtype];
  if (kind === "float") return "float64";
  if (kind === "complex") return "complex128";
  return kind === "signed" ? "int64" : "uint64";
}

/**
 * Applies a comparison to the operands' true values, even where their common dtype would round them.
 *
 * @param aRest What was left out of `a`, if its values were rounded to float64. `bRest` is the same for `b`.
 */
export function compareExactly(
  op: ElementwiseName,
  a: View,
  b: View,
  output: View,
  aRest?: View,
  bRest?: View,
): View {
  const common = promoteTypes(op, a.dtype, b.dtype) as NumericDType;
  const rounds = isInexact(common) && (isWideInteger(a.dtype) || isWideInteger(b.dtype));
  if (!rounds && !aRest && !bRest) return map(elementwiseKernel(op, workingDType(common)), [a, b], output);
  const order = map(
    orderKernel(orderedDTypeOf(a), orderedDTypeOf(b)),
    [a, b],
    allocate(common, output.shape),
  );
  if (aRest) map(elementwiseKernel("add", common), [order, aRest], order);
  return map(elementwiseKernel(op, common), [order, bRest ?? scalarView(op, common, 0)], output);
}

/** The greatest and the least item of a real array that has some. */
export function extremesOf(view: View): (number | bigint)[] {
  return (["max", "min"] as const).map((name) => {
    const kernel = foldKernel(name, workingDType(view.dtype as NumericDType));
    return itemReader(reduce(kernel, kernel, view, allAxes(view.ndim), [])[0])(0) as number | bigint;
  });
}

/** The first item of `view`, in row-major order, that passes a comparison with `other`. */
export function findItem(view: View, comparison: ElementwiseName, other: View): unknown {
  if (view.size === 0) return undefined;
  const passes = compareExactly(comparison, view, other, allocate("bool", view.shape));
  const { first, merge } = searchKernels("argmax", "bool");
  const [found, index] = reduce(first, merge, passes, allAxes(view.ndim), []);
  if (!itemReader(found)(0)) return undefined;
  // Positions wrap at 32 bits.
  return itemReader(copyView(view))((itemReader(index)(0) as number) >>> 0);
}

/** @throws {@link DTypeError} if the cast would drop imaginary parts, or is to or from text. */
export function checkCastable(op: string, from: DType, to: DType): void {
  if (from !== to && !(isNumeric(from) && isNumeric(to))) {
    throw new DTypeError(`${op}: cannot convert ${from} to ${to}; convert the items of toArray() instead`);
  }
  if (!isComplexDType(from) || isComplexDType(to) || to === "bool") return;
  throw new DTypeError(`${op}: casting ${from} to ${to} would drop the imaginary parts; take real(x) first`);
}

/**
 * `view` itself if `dtype` holds all that its own dtype does, and otherwise a copy in `dtype`.
 *
 * @throws if `dtype` is an integer dtype that cannot hold an item exactly.
 */
export function convertExactly(op: string, view: View, dtype: DType): View {
  if (canCastSafely(view.dtype, dtype)) return view;
  checkCastable(op, view.dtype, dtype);
  const converted = copyView(view, dtype);
  const changed = isInteger(dtype) ? findItem(view, "notEqual", converted) : undefined;
  if (changed !== undefined) throw doesNotFit(op, changed, dtype);
  return converted;
}

/** As {@link convertExactly}, but the result always has that dtype. */
export function castExactly(op: string, view: View, dtype: DType): View {
  return castView(convertExactly(op, view, dtype), dtype);
}
