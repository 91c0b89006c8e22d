// Products that are quicker in another form, chosen by their shapes: as one product, as a reduction, or transposed.
import { limits } from "@ndkit/kernels";
import { isComplexDType, type NumericDType } from "@ndkit/primitives";
import { checkLimits, type Dims, sizeOf } from "@ndkit/shape";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { castView, copyView } from "./map.ts";
import { broadcastView, reshapeView, transposed } from "./movement.ts";
import { reduce } from "./reduce.ts";

const op = "matmul";

/** A product with a column shares out its rows. A few long ones are better summed as a reduction, which cuts each. */
const MAX_DOT_ROWS = 4;
const MIN_DOT_DEPTH = 1024;
const MIN_TRANSPOSED_LENGTH = 64;
/** A smaller matrix stays in the cache while a stack goes past it. */
const MIN_SHARED_ITEMS = 2 ** 16;
/** Fewer would not pay for copying a stack whose rows are unevenly spaced. */
const MIN_SHARED_COLUMNS = 64;

/** A product of stacks of matrices, neither of them empty. */
interface Product {
  readonly a: View;
  readonly b: View;
  /** Those of the result. */
  readonly shape: Dims;
  readonly dtype: NumericDType;
  /** The dtype in which its terms are summed. */
  readonly accumulator: NumericDType;
}

type Gemm = (a: View, b: View, dtype: NumericDType) => View;

/**
 * Whether a few rows meet a large matrix, on a device that has no thin products. One row then becomes a reduction, however
 * the matrix lies. Several give the same sums either way, but spare packing a matrix whose columns lie in order.
 */
function isBetterTransposed(a: View, b: View): boolean {
  const [[rows, depth], columns] = [a.shape.slice(-2), b.shape[b.ndim - 1]];
  if (Math.min(depth, columns) < MIN_TRANSPOSED_LENGTH) return false;
  return rows === 1 || (rows <= limits.MAX_THIN_VECTORS && b.strides[b.ndim - 2] === 1);
}

/** Whether `a` is a stack of a few rows each, all of which meet one large matrix. */
function sharesMatrix(a: View, b: View): boolean {
  const isThinStack = sizeOf(a.shape.slice(0, -2)) > 1 && a.shape[a.ndim - 2] <= limits.MAX_THIN_VECTORS;
  const isLarge = b.size >= MIN_SHARED_ITEMS && b.shape[b.ndim - 1] >= MIN_SHARED_COLUMNS;
  return isThinStack && isLarge && sizeOf(b.shape.slice(0, -2)) === 1;
}

/** The product of all such a stack's rows at once, which reads the matrix once. */
function multiplyAllRows(a: View, b: View, dtype: NumericDType, gemm: Gemm): View {
  const [depth, columns] = b.shape.slice(-2);
  return gemm(
    reshapeView(a, checkLimits(op, [a.size / depth, depth])),
    reshapeView(b, [depth, columns]),
    dtype,
  );
}

/** A product with a column, as a dot product for each row. */
function reduceRows({ a, b, shape, dtype, accumulator }: Product): View {
  const rows = broadcastView(op, a, [...shape.slice(0, -2), ...a.shape.slice(-2)]);
  const row = broadcastView(op, transposed(b), rows.shape);
  return castView(reduce("dot", accumulator, [rows, row], [rows.ndim - 1], shape), dtype);
}

/** The result, if the product has a better form. `gemm` makes the products that such a form needs. */
export function rewriteGemm(product: Product, gemm: Gemm): View | undefined {
  const { a, b, shape, dtype } = product;
  const trace = currentTrace();
  const isByColumn = shape.at(-1) === 1;
  // Only a product of these very factors lets their zeros win.
  const isOrdinary = trace.zerosWinIn(a, b) === undefined;
  if (isOrdinary && sharesMatrix(a, b)) return reshapeView(multiplyAllRows(a, b, dtype, gemm), shape);
  if (isOrdinary && isByColumn && sharesMatrix(transposed(b), a))
    return reshapeView(multiplyAllRows(transposed(b), transposed(a), dtype, gemm), shape);
  if (isComplexDType(dtype)) return undefined;
  const { multipliesColumns } = trace.device;
  const isFewDots = isOrdinary && a.shape[a.ndim - 2] <= MAX_DOT_ROWS && a.shape[a.ndim - 1] >= MIN_DOT_DEPTH;
  if (isByColumn && (isFewDots || !multipliesColumns)) return reduceRows(product);
  if (multipliesColumns || !isBetterTransposed(a, b)) return undefined;
  const flipped = gemm(transposed(b), transposed(a), dtype);
  return shape.at(-2) === 1 ? reshapeView(flipped, shape) : copyView(transposed(flipped));
}
