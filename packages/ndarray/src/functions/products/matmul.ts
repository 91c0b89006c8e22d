import { productKernels, workingDType } from "@ndkit/kernels";
import { checkOptions, DTypeError, dtypeInfo, type NumericDType } from "@ndkit/primitives";
import {
  broadcastPair,
  checkLimits,
  type Dims,
  formatShape,
  newaxis,
  ShapeError,
  sliceLayout,
} from "@ndkit/shape";
import { castView, copyInto } from "../../engine/compute.ts";
import { dispatch } from "../../engine/dispatch.ts";
import { allocate, denseLayout, numericDType, type View } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import { scalarView } from "../../values/exact.ts";
import { commonDType, type Operand, readyFor, toSource } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";

const op = "matmul";

export interface MatmulOptions {
  /** An array of the result's shape to hold it. It may overlap the operands. */
  readonly out?: NDArray;
}

/** The dtype in which a product is computed, and its kernel. Signed and unsigned products have the same bits. */
function chooseKernel(dtype: NumericDType) {
  const working = workingDType(dtype);
  if (working === "float32" || working === "float64") return { working, kernel: productKernels[working] };
  const { kind, itemSize } = dtypeInfo[dtype];
  if (kind === "complex") throw new DTypeError(`${op}: is not defined for ${dtype}`);
  if (itemSize === 8) return { working, kernel: productKernels.int64 };
  return { working: itemSize === 4 ? working : "int32", kernel: productKernels.int32 };
}

/** Multiplies stacks of matrices whose shapes are known to agree. */
function multiplyStacks(a: View, b: View, stack: Dims, dtype: NumericDType): View {
  const { working, kernel } = chooseKernel(dtype);
  const output = allocate(working, checkLimits(op, [...stack, a.shape[a.ndim - 2], b.shape[b.ndim - 1]]));
  if (a.size === 0 || b.size === 0) {
    copyInto(output, scalarView(op, working, 0));
  } else {
    const stacked = (view: View) =>
      castView(view, working).broadcastTo(op, [...stack, ...view.shape.slice(-2)]);
    dispatch({ type: "matmul", kernel, a: stacked(a), b: stacked(b), output });
  }
  return castView(output, dtype);
}

/**
 * The matrix product of the last two axes; any others broadcast. A 1-d operand is a row on the left and a
 * column on the right. Transposed and other strided operands are read where they lie.
 *
 * @throws {@link ShapeError} if an operand is 0-d or the inner lengths differ.
 * @example
 * import { matmul } from "@ndkit/ndarray";
 * matmul([[1, 2], [3, 4]], [1, 10]).toArray(); // => [21, 43]
 */
export function matmul(a: Operand, b: Operand, options?: MatmulOptions): NDArray {
  checkOptions(op, options, ["out"]);
  const sources = [toSource(op, a), toSource(op, b)];
  const dtype = numericDType(op, commonDType(op, sources));
  const [left, right] = sources.map((source) => readyFor(op, source, dtype));
  const refuse = (why: string) =>
    new ShapeError(
      `${op}: cannot multiply ${formatShape(left.shape)} by ${formatShape(right.shape)}: ${why}`,
    );
  if (left.ndim === 0 || right.ndim === 0) throw refuse("an operand is 0-d; use multiply");
  const columns = left.shape[left.ndim - 1];
  const rows = right.shape[Math.max(right.ndim - 2, 0)];
  if (columns !== rows) throw refuse(`a has ${columns} columns but b has ${rows} rows`);
  const stack = broadcastPair(op, left.shape.slice(0, -2), right.shape.slice(0, -2));

  const product = multiplyStacks(
    left.ndim === 1 ? left.withLayout(sliceLayout(op, left, [newaxis])) : left,
    right.ndim === 1 ? right.withLayout(sliceLayout(op, right, ["...", newaxis])) : right,
    stack,
    dtype,
  );
  const shape = [...stack, ...left.shape.slice(-2, -1), ...(right.ndim === 1 ? [] : right.shape.slice(-1))];
  return deliver(op, product.withLayout(denseLayout(shape)), options?.out);
}
