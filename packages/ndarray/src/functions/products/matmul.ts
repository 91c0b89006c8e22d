import { checkOptions } from "@ndkit/primitives";
import {
  broadcastPair,
  formatShape,
  type MatrixProduct,
  newaxis,
  type Promote,
  ShapeError,
  sliceLayout,
  type Unless,
} from "@ndkit/shape";
import { denseLayout } from "../../engine/view.ts";
import type { NDArray } from "../../ndarray.ts";
import type { KindOf, Result, ShapeOf, Typed } from "../../typing.ts";
import type { Operand } from "../../values/operands.ts";
import { deliver } from "../../values/output.ts";
import { multiplyStacks, readFactors } from "./stacks.ts";

const op = "matmul";

/** The options of {@link matmul}. */
export interface MatmulOptions {
  /** An array of the result's shape to hold it. It may overlap the operands. */
  readonly out?: NDArray;
}

/**
 * The matrix product of the last two axes; any others broadcast. A 1-d operand is a row on the left and a
 * column on the right. Transposed and other strided real operands are read where they lie.
 *
 * @throws {@link ShapeError} if an operand is 0-d or the inner lengths differ.
 * @example
 * import { matmul } from "@ndkit/ndarray";
 * matmul([[1, 2], [3, 4]], [1, 10]).toArray(); // => [21, 43]
 */
export function matmul<const A extends Operand, const B extends Operand, Out extends NDArray = never>(
  a: A,
  b: B & Unless<MatrixProduct<ShapeOf<A>, ShapeOf<B>>>,
  options?: Typed<MatmulOptions, never, Out>,
): Result<Promote<KindOf<A>, KindOf<B>>, MatrixProduct<ShapeOf<A>, ShapeOf<B>>, Out> {
  checkOptions(op, options, ["out"]);
  const [left, right, dtype] = readFactors(op, a, b);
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
    op,
    left.ndim === 1 ? left.withLayout(sliceLayout(op, left, [newaxis])) : left,
    right.ndim === 1 ? right.withLayout(sliceLayout(op, right, ["...", newaxis])) : right,
    stack,
    dtype,
  );
  const shape = [...stack, ...left.shape.slice(-2, -1), ...(right.ndim === 1 ? [] : right.shape.slice(-1))];
  return deliver(op, product.withLayout(denseLayout(shape)), options?.out);
}
