import { apply, composite, gemm, reshapeView, sliceView } from "@ndkit/engine";
import type { DType } from "@ndkit/primitives";
import {
  formatShape,
  type MatrixProduct,
  newaxis,
  type Promote,
  ShapeError,
  type Unless,
} from "@ndkit/shape";
import type { NDArray } from "../../ndarray.ts";
import type { KindOf, Or, Result, ShapeOf, Typed } from "../../typing.ts";
import { deliver } from "../../values/deliver.ts";
import type { Operand } from "../../values/operands.ts";
import { type Params, paramsOf } from "../../values/options.ts";
import { accumulate, type ProductOptions, readInputs } from "./factors.ts";

const op = "matmul";

/** The options of {@link matmul}. */
export interface MatmulOptions extends ProductOptions {
  /** An array of the result's shape to hold it. It may overlap the operands. */
  readonly out?: NDArray;
}

const matmulOp = composite(op, ([left, right], params?: Params<MatmulOptions>) => {
  const refuse = (why: string) =>
    new ShapeError(
      `${op}: cannot multiply ${formatShape(left.shape)} by ${formatShape(right.shape)}: ${why}`,
    );
  if (left.ndim === 0 || right.ndim === 0) throw refuse("an operand is 0-d; use multiply");
  const columns = left.shape[left.ndim - 1];
  const rows = right.shape[Math.max(right.ndim - 2, 0)];
  if (columns !== rows) throw refuse(`a has ${columns} columns but b has ${rows} rows`);
  const matrices = [
    left.ndim === 1 ? sliceView(op, left, [newaxis]) : left,
    right.ndim === 1 ? sliceView(op, right, ["...", newaxis]) : right,
  ];
  const product = accumulate(op, matrices, params, gemm);
  const stack = product.shape.slice(0, -2);
  return reshapeView(product, [
    ...stack,
    ...left.shape.slice(-2, -1),
    ...(right.ndim === 1 ? [] : right.shape.slice(-1)),
  ]);
});

/**
 * The matrix product of the last two axes; any others broadcast. A 1-d operand is a row on the left and a
 * column on the right. Transposed and other strided real operands are read where they lie.
 *
 * @throws {@link ShapeError} if an operand is 0-d or the inner lengths differ, and {@link PrecisionError} if an
 * int32 result overflows.
 * @example
 * import { matmul } from "@ndkit/ndarray";
 * matmul([[1, 2], [3, 4]], [1, 10]).toArray(); // => [21, 43]
 */
export function matmul<
  const A extends Operand,
  const B extends Operand,
  D extends DType = never,
  Out extends NDArray = never,
>(
  a: A,
  b: B & Unless<MatrixProduct<ShapeOf<A>, ShapeOf<B>>>,
  options?: Typed<MatmulOptions, D, Out>,
): Result<Or<D, Promote<KindOf<A>, KindOf<B>>>, MatrixProduct<ShapeOf<A>, ShapeOf<B>>, Out> {
  const params = paramsOf<MatmulOptions>(op, options, ["dtype", "out"]);
  return deliver(op, apply(matmulOp, readInputs(op, a, b, params?.dtype), params), options?.out);
}
