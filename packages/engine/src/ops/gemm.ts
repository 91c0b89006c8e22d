// Products of stacks of matrices in every dtype, from the four kernels that there are.
import { elementwiseKernel, type GemmKernel, productKernels, workingDType } from "@ndkit/kernels";
import {
  dtypeInfo,
  isComplexDType,
  isInexact,
  isInteger,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { broadcastPair, checkLimits, mergeAxes, span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { rewriteGemm } from "./gemm-rewrites.ts";
import { castView, copyView, emitMap } from "./map.ts";
import { along, asParts, broadcastView, reshapeView } from "./movement.ts";

const op = "matmul";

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

function emitProduct(kernel: GemmKernel, a: View, b: View, output: View): void {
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

/** Its inputs are stacks of matrices whose shapes agree, which are cast to `dtype`. Integers wrap. */
export const gemmOp = primitive("gemm", ([a, b], dtype: NumericDType) => {
  const trace = currentTrace();
  const stack = broadcastPair(op, a.shape.slice(0, -2), b.shape.slice(0, -2));
  const shape = checkLimits(op, [...stack, a.shape[a.ndim - 2], b.shape[b.ndim - 1]]);
  if (a.size === 0 || b.size === 0) return trace.allocate(dtype, shape, true);
  const lifted = productDType(dtype);
  const rewritten = rewriteGemm({ a, b, shape, dtype, accumulator: lifted }, gemm);
  if (rewritten !== undefined) return rewritten;
  const stacked = (view: View) => broadcastView(op, view, [...stack, ...view.shape.slice(-2)]);
  const isComplex = isComplexDType(dtype);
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
