// The matrix that every algorithm works on: a strided window on doubles.
//
// A complex matrix keeps its real and imaginary parts in separate planes. Its products are then real products
// of those planes, conjugation is only a sign, and a real matrix pays for none of it. The algorithms are
// written over the few operations of this folder, which alone tell real from complex.
import { hostDevice, type Plane, type View } from "@ndkit/engine";
import type { Block } from "@ndkit/kernels/dense";
import { type Entry, hypot, scalar } from "./scalar.ts";

/** Doubles that both the engine and loops written here can reach. */
export interface Memory {
  readonly view: View;
  readonly data: Float64Array;
}

export const isNative = () => hostDevice().info.name === "native";

export class Matrix implements Block {
  // These are only declared, since a field that begins as undefined makes V8 treat it as any value.
  declare readonly memory: Memory;
  declare readonly offset: number;
  declare readonly rows: number;
  declare readonly columns: number;
  declare readonly rowStride: number;
  declare readonly columnStride: number;
  /** How far an imaginary part lies past its real part, or 0 if the matrix is real. */
  declare readonly imaginary: number;
  /** -1 if the window shows the conjugate of what is stored, and otherwise 1. */
  declare readonly sign: number;

  constructor(
    memory: Memory,
    offset: number,
    rows: number,
    columns: number,
    rowStride: number,
    columnStride: number,
    imaginary: number,
    sign = 1,
  ) {
    this.memory = memory;
    this.offset = offset;
    this.rows = rows;
    this.columns = columns;
    this.rowStride = rowStride;
    this.columnStride = columnStride;
    this.imaginary = imaginary;
    this.sign = sign;
  }

  get data(): Float64Array {
    return this.memory.data;
  }

  get isComplex(): boolean {
    return this.imaginary !== 0;
  }

  /** Whether a loop over all entries does best to go down the columns. */
  get runsDown(): boolean {
    return this.columns === 1 || (this.rows !== 1 && this.rowStride <= this.columnStride);
  }

  get transpose(): Matrix {
    const { memory, offset, rows, columns, rowStride, columnStride, imaginary, sign } = this;
    return new Matrix(memory, offset, columns, rows, columnStride, rowStride, imaginary, sign);
  }

  /** The conjugate transpose. */
  get adjoint(): Matrix {
    const { memory, offset, rows, columns, rowStride, columnStride, imaginary, sign } = this;
    return new Matrix(memory, offset, columns, rows, columnStride, rowStride, imaginary, -sign);
  }

  /** Where the real part of an entry lies in memory. */
  indexOf(row: number, column: number): number {
    return this.offset + row * this.rowStride + column * this.columnStride;
  }

  /** A window on part of this matrix. By default it reaches to the last row and column. */
  block(top: number, left: number, rows = this.rows - top, columns = this.columns - left): Matrix {
    const { memory, rowStride, columnStride, imaginary, sign } = this;
    return new Matrix(
      memory,
      this.indexOf(top, left),
      rows,
      columns,
      rowStride,
      columnStride,
      imaginary,
      sign,
    );
  }

  /** The same window, `distance` further on in memory. */
  movedBy(distance: number): Matrix {
    const { memory, offset, rows, columns, rowStride, columnStride, imaginary, sign } = this;
    return new Matrix(memory, offset + distance, rows, columns, rowStride, columnStride, imaginary, sign);
  }

  /** The real parts, as a factor of `host.multiply`. */
  get plane(): Plane {
    const { memory, offset, rowStride, columnStride } = this;
    return { storage: memory.view.storage, offset, strides: [rowStride, columnStride] };
  }

  column(column: number, top = 0): Matrix {
    return this.block(top, column, this.rows - top, 1);
  }

  row(row: number, left = 0): Matrix {
    return this.block(row, left, 1, this.columns - left);
  }

  real(row: number, column: number): number {
    return this.memory.data[this.indexOf(row, column)];
  }

  get(row: number, column: number): Entry {
    const { data } = this.memory;
    const at = this.indexOf(row, column);
    return scalar(data[at], this.isComplex ? this.sign * data[at + this.imaginary] : 0);
  }

  magnitude(row: number, column: number): number {
    const { data } = this.memory;
    const at = this.indexOf(row, column);
    return this.isComplex ? hypot(data[at], data[at + this.imaginary]) : Math.abs(data[at]);
  }

  setReal(row: number, column: number, value: number): void {
    const at = this.indexOf(row, column);
    if (this.isComplex) this.memory.data[at + this.imaginary] = 0;
    this.memory.data[at] = value;
  }

  set(row: number, column: number, { re, im }: Entry): void {
    const at = this.indexOf(row, column);
    if (this.isComplex) this.memory.data[at + this.imaginary] = this.sign * im;
    this.memory.data[at] = re;
  }
}
