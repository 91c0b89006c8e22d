// Comparing and converting without silent loss.
import {
  apply,
  castView,
  composite,
  contiguous,
  copyView,
  isTracing,
  Mapping,
  map,
  mapRow,
  reduce,
  search,
  unlikely,
  type View,
} from "@ndkit/engine";
import { cached, type ElementwiseName, type MapKernel, type OrderedDType, orderKernel } from "@ndkit/kernels";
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
import { DESCRIBE } from "@ndkit/primitives/internal";
import { allAxes, broadcastPair } from "@ndkit/shape";
import { isWideInteger } from "./dtypes.ts";
import { doesNotFit, itemAt, onlyItem, scalarView } from "./items.ts";

function orderedDTypeOf({ dtype }: View): OrderedDType {
  const { kind } = dtypeInfo[dtype];
  if (kind === "float") return "float64";
  if (kind === "complex") return "complex128";
  return kind === "signed" ? "int64" : "uint64";
}

/** Whether the common dtype of two arrays would round the integers of one. */
export function roundsIntegers(a: DType, b: DType, common: DType): boolean {
  return isInexact(common) && (isWideInteger(a) || isWideInteger(b));
}

const ordering = cached((kernel: MapKernel, dtype: DType) => new Mapping(kernel.name, kernel, dtype));

/**
 * Applies a comparison to the operands' true values, even where their common dtype would round them.
 *
 * @param aRest What was left out of `a`, if its values were rounded to float64. `bRest` is the same for `b`.
 */
export function compareExactly(op: ElementwiseName, a: View, b: View, aRest?: View, bRest?: View): View {
  const common = promoteTypes(op, a.dtype, b.dtype) as NumericDType;
  if (!roundsIntegers(a.dtype, b.dtype, common) && !aRest && !bRest) return mapRow(op, common, a, b);
  broadcastPair(op, a.shape, b.shape);
  const order = map(ordering(orderKernel(orderedDTypeOf(a), orderedDTypeOf(b)), common), [a, b]);
  return mapRow(
    op,
    common,
    aRest ? mapRow("add", common, order, aRest) : order,
    bRest ?? scalarView(op, common, 0),
  );
}

/** The greatest and the least item of a real array that has some. */
export function extremesOf(view: View): (number | bigint)[] {
  const dtype = view.dtype as NumericDType;
  return (["max", "min"] as const).map(
    (name) => onlyItem(name, reduce(name, dtype, [view], allAxes(view.ndim), [])) as number | bigint,
  );
}

/** Stands in an error for an item that was on another device. */
const SOME_ITEM = { toString: () => "some item", [DESCRIBE]: () => "some item" };

/** The first item of `view`, in row-major order, at which a mask of its shape is true. There must be one. */
export function firstWhere(view: View, mask: View): unknown {
  if (isTracing()) return SOME_ITEM;
  const [, index] = search("argmax", mask, allAxes(view.ndim), []);
  const items = contiguous(view);
  // Positions wrap at 32 bits.
  return itemAt(items, items.offset + ((onlyItem("argmax", index) as number) >>> 0));
}

/** @throws {@link DTypeError} if the cast would drop imaginary parts, or is to or from text. */
export function checkCastable(op: string, from: DType, to: DType): void {
  if (from !== to && !(isNumeric(from) && isNumeric(to))) {
    throw new DTypeError(`${op}: cannot convert ${from} to ${to}; convert the items of toArray() instead`);
  }
  if (!isComplexDType(from) || isComplexDType(to) || to === "bool") return;
  throw new DTypeError(`${op}: casting ${from} to ${to} would drop the imaginary parts; take real(x) first`);
}

const exactCast = composite("convertExactly", ([view], { op, dtype }: { op: string; dtype: DType }) => {
  checkCastable(op, view.dtype, dtype);
  const converted = copyView(view, dtype);
  if (!isInteger(dtype)) return converted;
  const changed = compareExactly("notEqual", view, converted);
  if (unlikely(changed)) throw doesNotFit(op, firstWhere(view, changed), dtype);
  return converted;
});

/**
 * `view` itself if `dtype` holds all that its own dtype does, and otherwise a copy in `dtype`.
 *
 * @throws if `dtype` is an integer dtype that cannot hold an item exactly.
 */
export function convertExactly(op: string, view: View, dtype: DType): View {
  return view.dtype === dtype || canCastSafely(view.dtype, dtype)
    ? view
    : apply(exactCast, [view], { op, dtype });
}

/** As {@link convertExactly}, but the result always has that dtype. */
export function castExactly(op: string, view: View, dtype: DType): View {
  return castView(convertExactly(op, view, dtype), dtype);
}
