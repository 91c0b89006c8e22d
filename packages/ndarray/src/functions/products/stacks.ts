// Products of stacks of matrices in every dtype, from the four kernels that there are.
import { elementwiseKernel, productKernels, workingDType } from "@ndkit/kernels";
import { dtypeInfo, isComplexDType, isInexact, type NumericDType, realDType } from "@ndkit/primitives";
import { checkLimits, type Dims, span } from "@ndkit/shape";
import { asParts, castView, copyInto, copyView, map, multiplyInto } from "../../engine/compute.ts";
import { allocate, denseLayout, type View } from "../../engine/view.ts";
import { numericDType } from "../../values/checks.ts";
import { fillWith } from "../../values/constants.ts";
import { commonDType, type Operand, readyFor, toSource } from "../../values/operands.ts";

/** The operands of a product, and their common dtype, to which they can be cast. */
export function readFactors(op: string, a: Operand, b: Operand): [View, View, NumericDType] {
  const sources = [toSource(op, a), toSource(op, b)];
  const dtype = numericDType(op, commonDType(op, sources));
  return [readyFor(op, sources[0], dtype), readyFor(op, sources[1], dtype), dtype];
}

/** The dtype of the kernels that multiply `dtype`. Integers wrap, so a wider or signed one has the same low bits. */
export function productDType(dtype: NumericDType): NumericDType {
  if (isInexact(dtype)) return workingDType(dtype);
  return dtypeInfo[dtype].itemSize === 8 ? "int64" : "int32";
}

/**
 * Follows each row with i times that row, and reads the whole as reals. The parts of a row of complex items,
 * times this matrix, are then the parts of its complex product, with no multiplication wasted.
 */
function realForm(op: string, b: View, dtype: NumericDType): View {
  const [rows, columns] = b.shape.slice(-2);
  const shape = checkLimits(op, [...b.shape.slice(0, -2), 2 * rows, 2 * columns]);
  const pairs = allocate(dtype, b.shape.with(-1, 2 * columns));
  copyInto(pairs.along(b.ndim - 1, span(0, columns)), b);
  map(elementwiseKernel("quarterTurn", dtype), [b], pairs.along(b.ndim - 1, span(columns)));
  return asParts(pairs).withLayout(denseLayout(shape));
}

/** Multiplies stacks of matrices whose shapes are known to agree. The result is new and row-major. */
export function multiplyStacks(op: string, a: View, b: View, stack: Dims, dtype: NumericDType): View {
  const lifted = productDType(dtype);
  const kernel = productKernels[realDType(lifted) as keyof typeof productKernels];
  // Unsigned items of the kernel's size go in as they are.
  const working = dtypeInfo[lifted].itemSize === dtypeInfo[dtype].itemSize ? dtype : lifted;
  const output = allocate(working, checkLimits(op, [...stack, a.shape[a.ndim - 2], b.shape[b.ndim - 1]]));
  if (a.size === 0 || b.size === 0) return castView(fillWith(op, output, 0), dtype);
  const isComplex = isComplexDType(working);
  const left = isComplex && a.strides[a.ndim - 1] !== 1 ? copyView(a, working) : castView(a, working);
  const right = isComplex ? realForm(op, b, working) : castView(b, working);
  const stacked = (view: View) => view.broadcastTo(op, [...stack, ...view.shape.slice(-2)]);
  multiplyInto(kernel, asParts(output), stacked(asParts(left)), stacked(right), 0);
  return castView(output, dtype);
}
