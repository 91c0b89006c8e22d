// Procedures that visit each entry once. A plane is the real or the imaginary parts of a matrix.
import { type Block, copyBlock, type Int, mulAdd } from "./block.ts";
import { isSafeSquare, rescuingFactor } from "./scalar.ts";

export function setEntry(a: Block, row: Int, column: Int, value: number): void {
  a.data[a.indexOf(row, column)] = value;
}

/** Whether a loop over all entries does best to go down the columns. */
function runsDown(a: Block): boolean {
  return a.columns === 1 || (a.rows !== 1 && a.rowStride <= a.columnStride);
}

function downwards(a: Block): Block {
  return runsDown(a) ? a : a.transpose;
}

/** The width of the first panel, if the others have a power of two. They then begin where vectors do. */
export function firstPanelWidth(columns: Int, width: Int): Int {
  return ((columns - 1) & (width - 1)) + 1;
}

/** Some of the columns of a working space, at its foot, where vectors are aligned. */
export function partOf(work: Block, left: Int, rows: Int, columns: Int): Block {
  return work.block(work.rows - rows, left, rows, columns);
}

export function copyPlane(target: Block, source: Block): void {
  if (runsDown(target)) copyBlock(target, source);
  else copyBlock(target.transpose, source.transpose);
}

function clearRun(data: Float64Array, start: Int, step: Int, count: Int): void {
  // @vector
  for (let i = 0; i < count; i++) data[start + i * step] = 0;
}

export function clearPlane(plane: Block): void {
  const a = downwards(plane);
  for (let j = 0; j < a.columns; j++) clearRun(a.data, a.indexOf(0, j), a.rowStride, a.rows);
}

export function setIdentityPlane(a: Block): void {
  clearPlane(a);
  for (let i = 0; i < a.rows && i < a.columns; i++) setEntry(a, i, i, 1);
}

/** Clears the entries above the diagonal. */
export function clearAbove(a: Block): void {
  const { data, rows, columns } = a;
  if (runsDown(a))
    for (let j = 1; j < columns; j++) clearRun(data, a.indexOf(0, j), a.rowStride, Math.min(j, rows));
  else for (let i = 0; i < rows; i++) clearRun(data, a.indexOf(i, i + 1), a.columnStride, columns - i - 1);
}

const MIRRORED_COLUMNS = 8;

/** Copies the entries below the diagonal of a square plane to their places above it. */
export function mirrorPlane(a: Block): void {
  for (let left = 0; left < a.rows; left += MIRRORED_COLUMNS) {
    const width = Math.min(MIRRORED_COLUMNS, a.rows - left);
    if (left > 0) copyPlane(a.block(0, left, left, width), a.transpose.block(0, left, left, width));
    for (let j = left; j < left + width; j++) for (let i = left; i < j; i++) setEntry(a, i, j, a.real(j, i));
  }
}

export function scalePlane(plane: Block, factor: number): void {
  const a = downwards(plane);
  const { data, rows, rowStride: step } = a;
  for (let j = 0; j < a.columns; j++) {
    const column = a.indexOf(0, j);
    // @vector
    for (let i = 0; i < rows; i++) data[column + i * step] *= factor;
  }
}

function squaresOfRun(data: Float64Array, start: Int, step: Int, count: Int, factor: number): number {
  let sum = 0;
  // @vector 2
  for (let i = 0; i < count; i++) {
    const entry = data[start + i * step] * factor;
    sum = mulAdd(entry, entry, sum);
  }
  return sum;
}

function sumOfSquares(a: Block, factor: number): number {
  const { data, rows, rowStride: step, imaginary } = a;
  let sum = 0;
  for (let j = 0; j < a.columns; j++) {
    sum += squaresOfRun(data, a.indexOf(0, j), step, rows, factor);
    if (imaginary !== 0) sum += squaresOfRun(data, a.indexOf(0, j) + imaginary, step, rows, factor);
  }
  return sum;
}

/** Of a real or complex block, with no overflow or underflow on the way. */
export function frobeniusNorm(block: Block): number {
  const a = downwards(block);
  const sum = sumOfSquares(a, 1);
  if (isSafeSquare(sum)) return Math.sqrt(sum);
  const factor = rescuingFactor(sum);
  return Math.sqrt(sumOfSquares(a, factor)) / factor;
}

/** It has vectors along the rows. */
export function swapPlaneRows(a: Block, first: Int, second: Int): void {
  if (first === second) return;
  const { data, columns, columnStride: step } = a;
  const x = a.indexOf(first, 0);
  const y = a.indexOf(second, 0);
  // @vector
  for (let j = 0; j < columns; j++) {
    const kept = data[x + j * step];
    data[x + j * step] = data[y + j * step];
    data[y + j * step] = kept;
  }
}

/** Makes column `j` of the target a copy of the source's column whose number is entry `j` of `order`. */
export function gatherPlane(target: Block, source: Block, order: Block): void {
  const { rows } = target;
  for (let j = 0; j < order.rows; j++)
    copyBlock(target.block(0, j, rows, 1), source.block(0, order.real(j, 0) | 0, rows, 1));
}

/** One call's share of some work is a span: a column that holds where it begins, and where the next does. */
export function startOf(span: Block): Int {
  return span.real(0, 0) | 0;
}

export function endOf(span: Block): Int {
  return span.real(1, 0) | 0;
}
