// Operations that visit each entry of a matrix once.
import * as dense from "@ndkit/kernels/dense";
import type { Matrix } from "./matrix.ts";
import { isTiny, procedure } from "./procedures.ts";
import { conjugate, type Entry, over } from "./scalar.ts";
import { columnOf, newMatrix } from "./scratch.ts";

const clearAbove = procedure("clearAbove");
const clearPlane = procedure("clearPlane");
const copyPlane = procedure("copyPlane");
const frobeniusNorm = procedure("frobeniusNorm");
const gatherPlane = procedure("gatherPlane");
const mirrorPlane = procedure("mirrorPlane");
const scalePlane = procedure("scalePlane");
const swapPlaneRows = procedure("swapPlaneRows");

/** The matrix or its transpose, whichever is read in order by going down its columns. */
const downwards = (a: Matrix) => (a.runsDown ? a : a.transpose);

/** The imaginary parts as they are stored, for a procedure that takes one plane. */
const imaginaryPlane = (a: Matrix) => a.movedBy(a.imaginary);

export function clear(a: Matrix): Matrix {
  const run = isTiny(a) ? dense.clearPlane : clearPlane;
  run(a);
  if (a.isComplex) run(imaginaryPlane(a));
  return a;
}

export function setIdentity(a: Matrix): Matrix {
  clear(a);
  for (let i = 0; i < a.rows && i < a.columns; i++) a.setReal(i, i, 1);
  return a;
}

/** Clears the entries above the diagonal. */
export function keepLower(a: Matrix): void {
  const run = isTiny(a) ? dense.clearAbove : clearAbove;
  run(a);
  if (a.isComplex) run(imaginaryPlane(a));
}

function scaleOnePlane(plane: Matrix, factor: number): void {
  if (isTiny(plane)) dense.scalePlane(plane, factor);
  else scalePlane(plane, factor);
}

/** Moves each plane of the source to that of the target. The source may be real where the target is complex. */
function transfer(target: Matrix, source: Matrix, move: (to: Matrix, from: Matrix) => void): Matrix {
  move(target, source);
  if (!target.isComplex) return target;
  const plane = imaginaryPlane(target);
  if (source.isComplex) move(plane, imaginaryPlane(source));
  else (isTiny(plane) ? dense.clearPlane : clearPlane)(plane);
  if (source.isComplex && target.sign !== source.sign) scaleOnePlane(plane, -1);
  return target;
}

/** The source may be real where the target is complex. */
export function copy(target: Matrix, source: Matrix): Matrix {
  return transfer(target, source, isTiny(target) ? dense.copyPlane : copyPlane);
}

/** A column-major copy. */
export function copyOf(a: Matrix, isComplex = a.isComplex): Matrix {
  return copy(newMatrix(a.rows, a.columns, isComplex), a);
}

/** Makes a square matrix Hermitian, from its lower triangle. */
export function mirrorLower(a: Matrix): void {
  const run = isTiny(a) ? dense.mirrorPlane : mirrorPlane;
  run(a);
  if (!a.isComplex) return;
  const plane = imaginaryPlane(a);
  run(plane);
  for (let j = 0; j < a.columns; j++) {
    a.setReal(j, j, a.real(j, j));
    scaleOnePlane(plane.block(0, j, j, 1), -1);
  }
}

export function scale(a: Matrix, factor: number): void {
  if (factor === 1) return;
  scaleOnePlane(a, factor);
  if (a.isComplex) scaleOnePlane(imaginaryPlane(a), factor);
}

export function multiplyBy(a: Matrix, factor: Entry): void {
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
export function divideBy(vector: Matrix, divisor: Entry): void {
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

/** The Frobenius norm, with no overflow or underflow on the way. */
export function norm(a: Matrix): number {
  return isTiny(a) ? dense.frobeniusNorm(a) : frobeniusNorm(a);
}

/** Divides a very large or very small matrix by a power of two near its norm. Returns the divisor, or 1. */
export function normalize(a: Matrix): number {
  const size = norm(a);
  if (dense.isUsualNorm(size)) return 1;
  const unit = dense.powerOfTwoNear(size);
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
  return Math.max(dense.powerOfTwoNear(least), 1);
}

export function swapRows(a: Matrix, first: number, second: number): void {
  if (first === second) return;
  const run = isTiny(a.row(first)) ? dense.swapPlaneRows : swapPlaneRows;
  run(a, first, second);
  if (a.isComplex) run(imaginaryPlane(a), first, second);
}

/** Makes column `j` of the target a copy of column `order[j]` of the source. */
export function gatherColumns(target: Matrix, source: Matrix, order: readonly number[]): Matrix {
  const run = isTiny(target) ? dense.gatherPlane : gatherPlane;
  const places = columnOf(order);
  return transfer(target, source, (to, from) => run(to, from, places));
}
