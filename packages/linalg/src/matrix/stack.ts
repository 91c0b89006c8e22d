// Stacks of matrices: how a routine's inputs become the algorithms' matrices, and how those become its results.
import {
  bitcast,
  castView,
  contiguous,
  copyInto,
  host,
  reshapeView,
  sliceView,
  type View,
  windowOf,
} from "@ndkit/engine";
import { isComplexDType, type NumericDType, realDType } from "@ndkit/primitives";
import { checkLimits, type Dims, formatShape, rowMajorStrides, sizeOf } from "@ndkit/shape";
import { LinAlgError } from "../errors.ts";
import { clear, copy } from "./entries.ts";
import { Matrix } from "./matrix.ts";
import type { StridedBatch } from "./procedures.ts";
import { memoryOf, newMatrix, withScratch } from "./scratch.ts";

/** The real (0) or imaginary (1) parts of a complex array. Any other array is its own real part. */
function partOf(view: View, part: number): View {
  if (!isComplexDType(view.dtype)) return view;
  const first = bitcast(windowOf(view, [1], [1]), realDType(view.dtype));
  const strides = view.strides.map((stride) => 2 * stride);
  return windowOf(first, view.shape, strides, part);
}

/** Up to this many items are moved more quickly by a loop than by the engine. */
const MAX_LOOPED_ITEMS = 256;

/** V8 may hold a shape's lengths as doubles, and one of those in a `Matrix` would slow every later one. */
const asInteger = Math.trunc;

/** The first matrix of a row-major float64 or complex128 array. */
function rowMajorOver(view: View, data: Float64Array, rows: number, columns: number): Matrix {
  const parts = view.dtype === "float64" ? 1 : 2;
  return new Matrix(
    { view, data },
    asInteger(parts * view.offset),
    rows,
    columns,
    parts * columns,
    parts,
    parts - 1,
  );
}

/** Whether each matrix is column-major or row-major. */
export type Order = "columns" | "rows";

/** The lengths of a stack of matrices. */
export interface Layout {
  /** The axes before those of the matrices. */
  readonly shape: Dims;
  readonly count: number;
  readonly rows: number;
  readonly columns: number;
  /** The dtype that the matrices stand for. */
  readonly dtype: NumericDType;
}

/** Of the matrices in the last two axes of `view`. */
export function layoutOf({ shape: whole, ndim }: View, dtype: NumericDType): Layout {
  const shape = whole.slice(0, -2);
  const count = asInteger(sizeOf(shape));
  return { shape, count, rows: asInteger(whole[ndim - 2]), columns: asInteger(whole[ndim - 1]), dtype };
}

/** Matrices of doubles. Single precision is widened on the way in, and rounded once on the way out. */
export class Stack implements Layout, StridedBatch {
  declare readonly shape: Dims;
  declare readonly count: number;
  declare readonly rows: number;
  declare readonly columns: number;
  declare readonly dtype: NumericDType;
  declare readonly first: Matrix;
  declare readonly matrixStride: number;

  protected constructor(shape: Dims, dtype: NumericDType, first: Matrix, matrixStride: number) {
    this.shape = shape;
    this.count = asInteger(sizeOf(shape));
    this.rows = first.rows;
    this.columns = first.columns;
    this.dtype = dtype;
    this.first = first;
    this.matrixStride = asInteger(matrixStride);
  }

  /** A copy, in scratch memory, of the matrices in the last two axes of `view`. */
  static of(view: View, dtype: NumericDType, order: Order = "columns"): Stack {
    const { shape, count, rows, columns } = layoutOf(view, dtype);
    const length = order === "columns" ? rows : columns;
    const lines = order === "columns" ? columns : rows;
    const all = newMatrix(length, asInteger(lines * count), isComplexDType(dtype));
    const first = all.block(0, 0, length, lines);
    const stack = new Stack(
      shape,
      dtype,
      order === "columns" ? first : first.transpose,
      lines * all.columnStride,
    );
    return stack.load(view);
  }

  /** As {@link of}, row-major, for a routine that only reads. It is the array itself, if that lies as a copy would. */
  static forReading(view: View, dtype: NumericDType): Stack {
    if (view.dtype !== "float64" || dtype !== "float64" || !view.descriptor.isContiguous || view.size === 0)
      return Stack.of(view, dtype, "rows");
    const { shape, rows, columns } = layoutOf(view, dtype);
    const first = rowMajorOver(view, host.read(view, "float64"), rows, columns);
    return new Stack(shape, dtype, first, rows * columns);
  }

  get isEmpty(): boolean {
    return this.count * this.rows * this.columns === 0;
  }

  at(index: number): Matrix {
    return this.first.movedBy(index * this.matrixStride);
  }

  /** The real (0) or imaginary (1) parts of all the entries. */
  protected plane(part: number): View {
    const { memory, offset, rowStride, columnStride, imaginary } = this.first;
    const stackStrides = rowMajorStrides(this.shape).map((stride) => stride * this.matrixStride);
    const shape = [...this.shape, this.rows, this.columns];
    return windowOf(
      memory.view,
      shape,
      [...stackStrides, rowStride, columnStride],
      offset + part * imaginary,
    );
  }

  /** Sets the entries to the items of `view`, which has the stack's shape and then that of a matrix. */
  load(view: View): this {
    if (view.size === 0) return this;
    const isComplex = isComplexDType(view.dtype);
    const isPlainMatrix = this.count === 1 && view.dtype === "float64" && view.descriptor.isContiguous;
    if (view.size > MAX_LOOPED_ITEMS && !isPlainMatrix) {
      if (this.first.isComplex && !isComplex) for (let i = 0; i < this.count; i++) clear(this.at(i));
      copyInto(this.plane(0), partOf(view, 0));
      if (isComplex) copyInto(this.plane(1), partOf(view, 1));
      return this;
    }
    const doubles = contiguous(castView(view, isComplex ? "complex128" : "float64"));
    const source = rowMajorOver(doubles, host.read(doubles, "float64"), this.rows, this.columns);
    for (let i = 0; i < this.count; i++) copy(this.at(i), source.movedBy(i * this.rows * source.rowStride));
    return this;
  }
}

/** A row-major stack that a routine is going to return. Its entries are uninitialised. */
export class Results extends Stack {
  readonly #shape: Dims;
  /** The array itself, if the algorithms can write straight to it. */
  readonly #view: View | undefined;

  /** @param lastAxes The axes that stand for each matrix: fewer, for vectors and scalars. */
  constructor(
    op: string,
    shape: Dims,
    rows: number,
    columns: number,
    dtype: NumericDType,
    lastAxes: Dims = [rows, columns],
  ) {
    const whole = checkLimits(op, shape.length === 0 ? lastAxes : [...shape, ...lastAxes]);
    const height = asInteger(rows);
    const width = asInteger(columns);
    const view = dtype === "float64" ? host.allocate(dtype, whole) : undefined;
    const all = view
      ? new Matrix(memoryOf(view), 0, height, width, width, 1, 0)
      : newMatrix(width, asInteger(rows * sizeOf(shape)), isComplexDType(dtype), width).transpose;
    super(shape, dtype, all.block(0, 0, height), rows * columns);
    this.#shape = whole;
    this.#view = view;
  }

  /** The matrices, one under another. */
  get all(): Matrix {
    return this.at(0).block(0, 0, this.count * this.rows);
  }

  toView(): View {
    if (this.#view !== undefined) return this.#view;
    const { count, rows, columns, dtype } = this;
    const isComplex = isComplexDType(dtype);
    if (count * rows * columns > MAX_LOOPED_ITEMS) {
      const result = host.allocate(dtype, this.#shape);
      const matrices = reshapeView(result, [...this.shape, rows, columns]);
      copyInto(partOf(matrices, 0), this.plane(0));
      if (isComplex) copyInto(partOf(matrices, 1), this.plane(1));
      return result;
    }
    const doubles = host.allocate(isComplex ? "complex128" : "float64", this.#shape);
    const target = rowMajorOver(doubles, host.write(doubles, "float64"), rows, columns);
    if (!this.isEmpty)
      for (let i = 0; i < count; i++) copy(target.movedBy(i * rows * target.rowStride), this.at(i));
    return castView(doubles, dtype);
  }
}

/** Where the matrix at a row-major position lies in a stack. */
function placeOf(shape: Dims, index: number): number[] {
  return rowMajorStrides(shape).map((stride, axis) => Math.floor(index / stride) % shape[axis]);
}

/** A scratch copy of just one of the matrices of `view`, for a second try at it. */
export function copyOfMatrix(view: View, index: number, dtype: NumericDType): Matrix {
  return Stack.of(sliceView("slice", view, placeOf(view.shape.slice(0, -2), index)), dtype, "rows").at(0);
}

/**
 * Calls `work` with the position of each matrix of stacks of one shape, unless they are all empty.
 * The algorithms say only what is wrong with a matrix, so their errors get their subject here.
 */
export function forEachMatrix(op: string, stacks: readonly Stack[], work: (index: number) => void): void {
  if (stacks.every(({ isEmpty }) => isEmpty)) return;
  const { shape, count } = stacks[0];
  let index = 0;
  const workOnNext = () => work(index);
  try {
    for (; index < count; index++) withScratch(workOnNext);
  } catch (error) {
    if (!(error instanceof LinAlgError)) throw error;
    const place = shape.length === 0 ? "" : ` at ${formatShape(placeOf(shape, index))}`;
    throw new (error.constructor as typeof LinAlgError)(`${op}: the matrix${place} ${error.message}`);
  }
}
