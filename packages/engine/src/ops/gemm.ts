// Products of stacks of matrices in every dtype, from the four kernels that there are.
import { elementwiseKernel, limits, type ProductKernel, productKernels, workingDType } from "@ndkit/kernels";
import {
  dtypeInfo,
  isComplexDType,
  isInexact,
  isInteger,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { broadcastPair, checkLimits, mergeAxes, sizeOf, span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { castView, copyView, emitMap } from "./map.ts";
import { along, asParts, broadcastView, reshapeView, transposed } from "./movement.ts";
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

/** The dtype of the kernels that multiply `dtype`. Integers wrap, so a wider or signed one has the same low bits. */
export function productDType(dtype: NumericDType): NumericDType {
  if (isInexact(dtype)) return workingDType(dtype);
  return dtypeInfo[dtype].itemSize === 8 ? "int64" : "int32";
}

/**
 * Follows each row with i times that row, and reads the whole as reals. The parts of a row of complex items,
 * times this matrix, are then the parts of its complex product, with no multiplication wasted.
 */
function realForm(b: View, dtype: NumericDType): View {
  const [rows, columns] = b.shape.slice(-2);
  const shape = checkLimits(op, [...b.shape.slice(0, -2), 2 * rows, 2 * columns]);
  const pairs = currentTrace().allocate(dtype, b.shape.with(-1, 2 * columns));
  emitMap(undefined, [b], along(pairs, b.ndim - 1, span(0, columns)));
  emitMap(elementwiseKernel("quarterTurn", dtype), [b], along(pairs, b.ndim - 1, span(columns)));
  return reshapeView(asParts(pairs), shape);
}

function emitProduct(kernel: ProductKernel, a: View, b: View, output: View): void {
  const views = [a, b, output];
  const stack = mergeAxes(
    output.shape.slice(0, -2),
    views.map(({ strides }) => strides),
  );
  const [left, right, result] = views.map(({ strides }, i) => [...stack.strides[i], ...strides.slice(-2)]);
  const [[rows, depth], [, columns]] = [a.shape.slice(-2), b.shape.slice(-2)];
  const trace = currentTrace();
  const strides = [left, right, result] as const;
  // Integers of the kernel's size go in as they are, whatever their sign.
  const storedOf = ({ dtype }: View) => {
    const fits =
      isInteger(dtype) && isInteger(kernel.type) && productDType(dtype as NumericDType) === kernel.type;
    return fits && dtypeInfo[dtype].itemSize >= 4 ? kernel.type : (dtype as NumericDType);
  };
  const dtypes = [storedOf(a), storedOf(b)] as const;
  trace.emit(
    trace.device.gemm({
      kernel,
      dtypes,
      stack: stack.shape,
      rows,
      depth,
      columns,
      strides,
      update: 0,
      zerosWinIn: trace.zerosWinIn(a, b),
    }),
    views,
    [output],
  );
}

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
function multiplyAllRows(a: View, b: View, dtype: NumericDType): View {
  const [depth, columns] = b.shape.slice(-2);
  return gemm(
    reshapeView(a, checkLimits(op, [a.size / depth, depth])),
    reshapeView(b, [depth, columns]),
    dtype,
  );
}

/** Its inputs are stacks of matrices whose shapes agree, which are cast to `dtype`. Integers wrap. */
export const gemmOp = primitive("gemm", ([a, b], dtype: NumericDType) => {
  const trace = currentTrace();
  const stack = broadcastPair(op, a.shape.slice(0, -2), b.shape.slice(0, -2));
  const shape = checkLimits(op, [...stack, a.shape[a.ndim - 2], b.shape[b.ndim - 1]]);
  if (a.size === 0 || b.size === 0) return trace.allocate(dtype, shape, true);
  // Only a product of these very factors lets their zeros win.
  const mayRewrite = trace.zerosWinIn(a, b) === undefined;
  if (mayRewrite) {
    if (sharesMatrix(a, b)) return reshapeView(multiplyAllRows(a, b, dtype), shape);
    if (shape.at(-1) === 1 && sharesMatrix(transposed(b), a))
      return reshapeView(multiplyAllRows(transposed(b), transposed(a), dtype), shape);
  }
  const lifted = productDType(dtype);
  const stacked = (view: View) => broadcastView(op, view, [...stack, ...view.shape.slice(-2)]);
  const isComplex = isComplexDType(dtype);
  const isFewDots = mayRewrite && a.shape[a.ndim - 2] <= MAX_DOT_ROWS && a.shape[a.ndim - 1] >= MIN_DOT_DEPTH;
  if (shape.at(-1) === 1 && !isComplex && (isFewDots || !trace.device.multipliesColumns)) {
    const rows = stacked(a);
    const row = broadcastView(op, transposed(b), rows.shape);
    return castView(reduce("dot", lifted, [rows, row], [rows.ndim - 1], shape), dtype);
  }
  if (!isComplex && !trace.device.multipliesColumns && isBetterTransposed(a, b)) {
    const product = gemm(transposed(b), transposed(a), dtype);
    return shape.at(-2) === 1 ? reshapeView(product, shape) : copyView(transposed(product));
  }
  const working = dtypeInfo[lifted].itemSize === dtypeInfo[dtype].itemSize ? dtype : lifted;
  // A job casts real items to its kernel's type by itself.
  const isLoadable = (view: View) =>
    !isComplex && !isComplexDType(view.dtype) && (working === lifted || !isInexact(view.dtype));
  const readable = (view: View) => (isLoadable(view) ? view : castView(view, working));
  const left = isComplex && a.strides[a.ndim - 1] !== 1 ? copyView(a, working) : readable(a);
  const right = isComplex ? realForm(b, working) : readable(b);
  const output = trace.allocate(working, shape);
  const kernel = productKernels[realDType(lifted) as keyof typeof productKernels];
  emitProduct(kernel, stacked(asParts(left)), stacked(right), asParts(output));
  return castView(output, dtype);
});

/** A new row-major array of the products. */
export function gemm(a: View, b: View, dtype: NumericDType): View {
  return apply(gemmOp, [a, b], dtype);
}
