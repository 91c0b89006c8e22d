// Operations that visit each entry of a matrix once.
import { copyInto } from "@ndkit/engine";
import { isNative, type Matrix } from "./matrix.ts";
import { conjugate, isSafeSquare, over, powerOfTwoNear, type Scalar } from "./scalar.ts";
import { newMatrix, withScratch } from "./scratch.ts";

/** From this many entries in a row, the typed array's own methods beat a loop. */
const LONG_RUN = 48;
/** From this many entries, the addon transposes them sooner than a loop does. */
const LARGE_BLOCK = 2048;

/** The matrix or its transpose, whichever is read in order by going down its columns. */
const downwards = (a: Matrix) => (a.runsDown ? a : a.transpose);

function clearPlane(
  { memory: { data }, rows, columns, rowStride, columnStride }: Matrix,
  start: number,
): void {
  for (let j = 0; j < columns; j++, start += columnStride) {
    if (rowStride === 1 && rows >= LONG_RUN) data.fill(0, start, start + rows);
    else for (let i = 0, at = start; i < rows; i++, at += rowStride) data[at] = 0;
  }
}

export function clear(matrix: Matrix): Matrix {
  const a = downwards(matrix);
  clearPlane(a, a.offset);
  if (a.isComplex) clearPlane(a, a.offset + a.imaginary);
  return matrix;
}

export function setIdentity(a: Matrix): Matrix {
  clear(a);
  for (let i = 0; i < a.rows && i < a.columns; i++) a.setReal(i, i, 1);
  return a;
}

/** Clears the entries above the diagonal. */
export function keepLower(a: Matrix): void {
  if (a.runsDown) for (let j = 1; j < a.columns; j++) clear(a.block(0, j, Math.min(j, a.rows), 1));
  else for (let i = 0; i < a.rows && i + 1 < a.columns; i++) clear(a.row(i, i + 1));
}

function copyPlane(target: Matrix, to: number, source: Matrix, from: number, sign: number): void {
  const [output, input] = [target.memory.data, source.memory.data];
  const { rows, columns, rowStride: targetStep } = target;
  const sourceStep = source.rowStride;
  if (sourceStep !== 1 && sign === 1 && columns > 1 && rows * columns >= LARGE_BLOCK && isNative()) {
    copyInto(target.viewAt(to), source.viewAt(from));
    return;
  }
  const isRun = targetStep === 1 && sourceStep === 1 && sign === 1 && rows >= LONG_RUN;
  for (let j = 0; j < columns; j++, to += target.columnStride, from += source.columnStride) {
    if (isRun) output.set(input.subarray(from, from + rows), to);
    else for (let i = 0; i < rows; i++) output[to + i * targetStep] = sign * input[from + i * sourceStep];
  }
}

/** The source may be real where the target is complex. */
export function copy(target: Matrix, source: Matrix): Matrix {
  const to = downwards(target);
  const from = to === target ? source : source.transpose;
  copyPlane(to, to.offset, from, from.offset, 1);
  if (from.isComplex)
    copyPlane(to, to.offset + to.imaginary, from, from.offset + from.imaginary, to.sign * from.sign);
  else if (to.isComplex) clearPlane(to, to.offset + to.imaginary);
  return target;
}

/** A column-major copy. */
export function copyOf(a: Matrix, isComplex = a.isComplex): Matrix {
  return copy(newMatrix(a.rows, a.columns, isComplex), a);
}

/** Makes a square matrix Hermitian, from its lower triangle. */
export function mirrorLower(a: Matrix): void {
  for (let j = 0; j < a.columns; j++) {
    a.setReal(j, j, a.real(j, j));
    copy(a.row(j, j + 1), a.column(j, j + 1).adjoint);
  }
}

export function scale(matrix: Matrix, factor: number): void {
  const { memory, offset, rows, columns, rowStride, columnStride, imaginary } = downwards(matrix);
  const { data } = memory;
  for (let j = 0, start = offset; j < columns; j++, start += columnStride) {
    for (let i = 0, at = start; i < rows; i++, at += rowStride) data[at] *= factor;
    if (imaginary === 0) continue;
    for (let i = 0, at = start + imaginary; i < rows; i++, at += rowStride) data[at] *= factor;
  }
}

export function multiplyBy(a: Matrix, factor: Scalar): void {
  if (factor.im === 0 || !a.isComplex) {
    scale(a, factor.re);
    return;
  }
  const { data } = a.memory;
  const { re, im } = a.sign < 0 ? conjugate(factor) : factor;
  for (let j = 0; j < a.columns; j++) {
    for (let i = 0, at = a.indexOf(0, j); i < a.rows; i++, at += a.rowStride) {
      const real = data[at];
      data[at] = real * re - data[at + a.imaginary] * im;
      data[at + a.imaginary] = real * im + data[at + a.imaginary] * re;
    }
  }
}

/**
 * Divides a row or a column. Multiplying by the reciprocal would be quicker, but `x * (1 / x)` is not always 1,
 * and equal rows would then not cancel.
 */
export function divideBy(vector: Matrix, divisor: Scalar): void {
  const a = downwards(vector);
  if (divisor.im !== 0) {
    for (let i = 0; i < a.rows; i++) a.set(i, 0, over(a.get(i, 0), divisor));
    return;
  }
  const { memory, rows, rowStride, imaginary } = a;
  const { data } = memory;
  const { re } = divisor;
  for (let i = 0, at = a.offset; i < rows; i++, at += rowStride) data[at] /= re;
  if (imaginary !== 0)
    for (let i = 0, at = a.offset + imaginary; i < rows; i++, at += rowStride) data[at] /= re;
}

/** The row of a column's first entry that is largest by `|re| + |im|`. */
export function rowOfLargest({ memory: { data }, offset, rows, rowStride, imaginary }: Matrix): number {
  let row = 0;
  let largest = 0;
  for (let i = 0, at = offset; i < rows; i++, at += rowStride) {
    const size = Math.abs(data[at]) + (imaginary === 0 ? 0 : Math.abs(data[at + imaginary]));
    if (size > largest) {
      largest = size;
      row = i;
    }
  }
  return row;
}

function squaresOfRun(data: Float64Array, at: number, step: number, count: number, factor: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++, at += step) {
    const entry = data[at] * factor;
    sum += entry * entry;
  }
  return sum;
}

function sumOfSquares(matrix: Matrix, factor: number): number {
  const { memory, offset, rows, columns, rowStride, columnStride, imaginary } = downwards(matrix);
  let sum = 0;
  for (let j = 0, start = offset; j < columns; j++, start += columnStride) {
    sum += squaresOfRun(memory.data, start, rowStride, rows, factor);
    if (imaginary !== 0) sum += squaresOfRun(memory.data, start + imaginary, rowStride, rows, factor);
  }
  return sum;
}

/** The Frobenius norm, with no overflow or underflow on the way. */
export function norm(a: Matrix): number {
  const sum = sumOfSquares(a, 1);
  if (isSafeSquare(sum)) return Math.sqrt(sum);
  const factor = sum < 1 ? 2 ** 600 : 2 ** -600;
  return Math.sqrt(sumOfSquares(a, factor)) / factor;
}

/**
 * Once a matrix has been through {@link normalize}, an entry below this can be taken for 0, and the square of
 * any other is safe.
 */
export const NEGLIGIBLE = 1e-140;

/** Divides a very large or very small matrix by a power of two near its norm. Returns the divisor, or 1. */
export function normalize(a: Matrix): number {
  const size = norm(a);
  if (size === 0 || (size > 2 ** -64 && size < 2 ** 64)) return 1;
  const unit = powerOfTwoNear(size);
  scale(a, 1 / unit);
  return unit;
}

/**
 * As {@link normalize}, but only if sums of the entries could overflow, and by so little that small entries
 * keep their digits.
 */
export function makeHeadroom(a: Matrix): number {
  if (!(norm(a) > 2 ** 1000)) return 1;
  scale(a, 2 ** -64);
  return 2 ** 64;
}

/** A power of two near the least entry that is not 0, and at least 1. Dividing by it makes no entry underflow. */
export function harmlessUnit(a: Matrix): number {
  let least = Infinity;
  for (let i = 0; i < a.rows; i++)
    for (let j = 0; j < a.columns; j++) least = Math.min(least, a.magnitude(i, j) || least);
  return Math.max(powerOfTwoNear(least), 1);
}

function swapRuns(data: Float64Array, first: number, second: number, step: number, count: number): void {
  if (step === 1 && count >= 3 * LONG_RUN) {
    withScratch(() => {
      const { memory, offset } = newMatrix(count, 1);
      memory.data.set(data.subarray(first, first + count), offset);
      data.copyWithin(first, second, second + count);
      data.set(memory.data.subarray(offset, offset + count), second);
    });
    return;
  }
  for (let i = 0, x = first, y = second; i < count; i++, x += step, y += step) {
    const kept = data[x];
    data[x] = data[y];
    data[y] = kept;
  }
}

export function swapRows(a: Matrix, first: number, second: number): void {
  if (first === second) return;
  const x = a.indexOf(first, 0);
  const y = a.indexOf(second, 0);
  swapRuns(a.memory.data, x, y, a.columnStride, a.columns);
  if (a.isComplex) swapRuns(a.memory.data, x + a.imaginary, y + a.imaginary, a.columnStride, a.columns);
}

/** Makes column `j` of the target a copy of column `order[j]` of the source. */
export function gatherColumns(target: Matrix, source: Matrix, order: readonly number[]): Matrix {
  for (let j = 0; j < order.length; j++) copy(target.column(j), source.column(order[j]));
  return target;
}
