// Stacks of matrices: how arrays become the algorithms' matrices, and results become arrays.

import { allocate, copyInto, denseLayout, View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { dtypeInfo, type NumericDType, realDType } from "@ndkit/primitives";
import { checkLimits, type Dims, formatShape, rowMajorStrides, sizeOf } from "@ndkit/shape";
import { LinAlgError } from "../errors.ts";
import { clear, norm } from "./entries.ts";
import { Matrix, type Memory } from "./matrix.ts";
import { setProduct } from "./product.ts";
import { newMatrix, newMemory, skewed, withTemporaries } from "./temporaries.ts";

export const isComplexDType = (dtype: NumericDType) => dtypeInfo[dtype].kind === "complex";

/** The real (0) or imaginary (1) parts of a complex array. Any other array is its own real part. */
function partOf(view: View, part: number): View {
  const { dtype, storage, shape, strides, offset } = view;
  if (realDType(dtype) === dtype) return view;
  return View.over(realDType(dtype), storage, {
    shape,
    strides: strides.map((stride) => 2 * stride),
    offset: 2 * offset + part,
  });
}

/**
 * How each matrix lies. `columns` and `rows` are for working in, and may leave gaps. `dense` is row-major with
 * none, so that a float64 result needs no copy.
 */
export type Order = "columns" | "rows" | "dense";

const LINES_AT_ONCE = 4096;

/** V8 may hold a shape's lengths as doubles, and one of those in a `Matrix` would slow every later one. */
const asInteger = Math.trunc;

/** Matrices of doubles. Single precision is widened on the way in, and rounded once on the way out. */
export class Stack {
  /** The axes before those of the matrices. */
  readonly shape: Dims;
  readonly rows: number;
  readonly columns: number;
  /** The dtype that the matrices stand for. */
  readonly dtype: NumericDType;
  readonly #order: Order;
  readonly #memory: Memory;
  readonly #rowStride: number;
  readonly #columnStride: number;
  readonly #matrixStride: number;
  readonly #imaginary: number;

  /** Its entries are stale. */
  constructor(
    op: string,
    shape: Dims,
    rows: number,
    columns: number,
    dtype: NumericDType,
    order: Order = "dense",
  ) {
    checkLimits(op, [...shape, rows, columns]);
    this.shape = shape;
    this.rows = asInteger(rows);
    this.columns = asInteger(columns);
    this.dtype = dtype;
    this.#order = order;
    this.#rowStride = order === "columns" ? 1 : order === "rows" ? skewed(this.columns) : this.columns;
    this.#columnStride = order === "columns" ? skewed(this.rows) : 1;
    this.#matrixStride = asInteger(
      order === "columns" ? columns * this.#columnStride : rows * this.#rowStride,
    );
    const plane = asInteger(sizeOf(shape) * this.#matrixStride);
    this.#imaginary = isComplexDType(dtype) ? plane : 0;
    this.#memory = newMemory(plane + this.#imaginary);
  }

  /** A copy of the matrices in the last two axes of `view`. */
  static of(op: string, view: View, dtype: NumericDType, order: Order = "columns"): Stack {
    const [rows, columns] = view.shape.slice(-2);
    const stack = new Stack(op, view.shape.slice(0, -2), rows, columns, dtype, order);
    const isComplex = realDType(view.dtype) !== view.dtype;
    if (isComplexDType(dtype) && !isComplex) stack.#memory.data.fill(0);
    copyInto(stack.#plane(0), partOf(view, 0));
    if (isComplex) copyInto(stack.#plane(1), partOf(view, 1));
    return stack;
  }

  get count(): number {
    return sizeOf(this.shape);
  }

  get isEmpty(): boolean {
    return this.#memory.data.length === 0;
  }

  at(index: number): Matrix {
    const { rows, columns } = this;
    return new Matrix(
      this.#memory,
      index * this.#matrixStride,
      rows,
      columns,
      this.#rowStride,
      this.#columnStride,
      this.#imaginary,
    );
  }

  #plane(part: number): View {
    const stackStrides = rowMajorStrides(this.shape).map((stride) => stride * this.#matrixStride);
    return View.over("float64", this.#memory.storage, {
      shape: [...this.shape, this.rows, this.columns],
      strides: [...stackStrides, this.#rowStride, this.#columnStride],
      offset: part * this.#imaginary,
    });
  }

  /** Multiplies every entry by 0, which gives NaN for just those that are not finite. */
  isFinite(): boolean {
    if (this.isEmpty) return true;
    const [length, stride] =
      this.#order === "columns" ? [this.rows, this.#columnStride] : [this.columns, this.#rowStride];
    const lines = asInteger(this.#memory.data.length / stride);
    let total = 0;
    withTemporaries(() => {
      const zeros = clear(newMatrix(length, 1));
      const sums = newMatrix(Math.min(lines, LINES_AT_ONCE), 1);
      for (let line = 0; line < lines; line += sums.rows) {
        const some = new Matrix(
          this.#memory,
          line * stride,
          Math.min(sums.rows, lines - line),
          length,
          stride,
          1,
          0,
        );
        total += norm(setProduct(sums.block(0, 0, some.rows), some, zeros));
      }
    });
    return total === 0;
  }

  /**
   * Ends the stack, and gives its entries as a row-major array.
   *
   * @param lastAxes The axes that stand for each matrix: fewer, for vectors and scalars.
   */
  toArray(lastAxes: Dims = [this.rows, this.columns]): NDArray {
    const layout = denseLayout([...this.shape, ...lastAxes]);
    const real = this.#plane(0);
    if (this.dtype === "float64" && this.#rowStride === this.columns && this.#columnStride === 1) {
      return new NDArray(real.withLayout(layout));
    }
    const result = allocate(this.dtype, real.shape);
    copyInto(partOf(result, 0), real);
    if (this.#imaginary !== 0) copyInto(partOf(result, 1), this.#plane(1));
    this.dispose();
    return new NDArray(result.withLayout(layout));
  }

  dispose(): void {
    this.#memory.storage.dispose();
  }
}

/** Where the matrix at a row-major position lies in a stack. */
function placeOf(shape: Dims, index: number): number[] {
  return rowMajorStrides(shape).map((stride, axis) => Math.floor(index / stride) % shape[axis]);
}

/**
 * Calls `work` with the position of each matrix of stacks of one shape, unless they are all empty.
 * The algorithms say only what is wrong with a matrix, so their errors get their subject here.
 */
export function forEachMatrix(op: string, stacks: readonly Stack[], work: (index: number) => void): void {
  if (stacks.every(({ isEmpty }) => isEmpty)) return;
  const [{ shape, count }] = stacks;
  let index = 0;
  const workOnNext = () => work(index);
  try {
    for (; index < count; index++) withTemporaries(workOnNext);
  } catch (error) {
    if (!(error instanceof LinAlgError)) throw error;
    const place = shape.length === 0 ? "" : ` at ${formatShape(placeOf(shape, index))}`;
    throw new (error.constructor as typeof LinAlgError)(`${op}: the matrix${place} ${error.message}`);
  }
}
