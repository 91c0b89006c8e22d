// Products, in which the algorithms spend nearly all their time. The result must not overlap the factors.

import { host, type Update } from "@ndkit/engine";
import { productKernels } from "@ndkit/kernels";
import { clear } from "./entries.ts";
import { isNative, type Matrix } from "./matrix.ts";
import { newMatrix } from "./scratch.ts";

/** The multiplications that a loop does in the time that it takes to reach each backend. */
const CALL_COST = { native: 800, wasm: 8000 };
/** WebAssembly works on copies, which pay only if each entry is used this many times. */
const MIN_WASM_REUSE = 4;

function suitsEngine(rows: number, depth: number, columns: number): boolean {
  const work = rows * depth * columns;
  if (work < CALL_COST.native) return false;
  if (isNative()) return true;
  return work >= CALL_COST.wasm && Math.min(rows, depth, columns) >= MIN_WASM_REUSE;
}

function store(result: Float64Array, at: number, sum: number, update: Update): void {
  result[at] = update === 0 ? sum : result[at] + update * sum;
}

/** Four rows are taken at once, which share their loads and do not wait for each other's sums. */
function multiplyInLoops(
  c: Matrix,
  cAt: number,
  a: Matrix,
  aAt: number,
  b: Matrix,
  bAt: number,
  update: Update,
): void {
  const result = c.memory.data;
  const left = a.memory.data;
  const right = b.memory.data;
  const { rows, columns, rowStride: resultStep } = c;
  const { columns: depth, rowStride: down, columnStride: leftStep } = a;
  const rightStep = b.rowStride;
  for (let j = 0; j < columns; j++, bAt += b.columnStride, cAt += c.columnStride) {
    let i = 0;
    for (; i + 4 <= rows; i += 4) {
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let k = 0, p = aAt + i * down, q = bAt; k < depth; k++, p += leftStep, q += rightStep) {
        const factor = right[q];
        first += left[p] * factor;
        second += left[p + down] * factor;
        third += left[p + 2 * down] * factor;
        fourth += left[p + 3 * down] * factor;
      }
      const at = cAt + i * resultStep;
      store(result, at, first, update);
      store(result, at + resultStep, second, update);
      store(result, at + 2 * resultStep, third, update);
      store(result, at + 3 * resultStep, fourth, update);
    }
    for (; i < rows; i++) {
      let sum = 0;
      for (let k = 0, p = aAt + i * down, q = bAt; k < depth; k++, p += leftStep, q += rightStep)
        sum += left[p] * right[q];
      store(result, cAt + i * resultStep, sum, update);
    }
  }
}

/** The product of one plane of `a` and one of `b`, which start at the given places, into one of `c`. */
function multiplyPlanes(
  c: Matrix,
  cAt: number,
  a: Matrix,
  aAt: number,
  b: Matrix,
  bAt: number,
  update: Update,
): void {
  const { rows, columns } = c;
  const usesEngine = suitsEngine(rows, a.columns, columns);
  // The engine writes whole rows or a single column, and the loops want many rows.
  const flips = usesEngine ? columns > 1 && (rows === 1 || c.columnStride !== 1) : rows < 4 && columns >= 4;
  if (flips) multiplyPlanes(c.transpose, cAt, b.transpose, bAt, a.transpose, aAt, update);
  else if (usesEngine)
    host.multiply(
      productKernels.float64,
      [rows, a.columns, columns],
      [a.planeAt(aAt), b.planeAt(bAt), c.planeAt(cAt)],
      update,
    );
  else multiplyInLoops(c, cAt, a, aAt, b, bAt, update);
}

/** Adds `direction × a × b` to `c`. Either factor may be real where `c` is complex. */
function accumulate(c: Matrix, a: Matrix, b: Matrix, direction: 1 | -1): void {
  if (a.columns === 0) return;
  multiplyPlanes(c, c.offset, a, a.offset, b, b.offset, direction);
  if (!c.isComplex) return;
  const cImaginary = c.offset + c.imaginary;
  const aImaginary = a.offset + a.imaginary;
  const bImaginary = b.offset + b.imaginary;
  if (a.isComplex)
    multiplyPlanes(c, cImaginary, a, aImaginary, b, b.offset, (direction * a.sign * c.sign) as Update);
  if (b.isComplex)
    multiplyPlanes(c, cImaginary, a, a.offset, b, bImaginary, (direction * b.sign * c.sign) as Update);
  if (a.isComplex && b.isComplex)
    multiplyPlanes(c, c.offset, a, aImaginary, b, bImaginary, (-direction * a.sign * b.sign) as Update);
}

/** `c -= a × b` */
export function subtractProduct(c: Matrix, a: Matrix, b: Matrix): void {
  accumulate(c, a, b, -1);
}

/** `c = a × b` */
export function setProduct(c: Matrix, a: Matrix, b: Matrix): Matrix {
  if (c.isComplex) accumulate(clear(c), a, b, 1);
  else multiplyPlanes(c, c.offset, a, a.offset, b, b.offset, 0);
  return c;
}

/** `a × b`, as a new matrix that lies in memory as `b` does. */
export function productOf(a: Matrix, b: Matrix): Matrix {
  const isComplex = a.isComplex || b.isComplex;
  const c = b.runsDown
    ? newMatrix(a.rows, b.columns, isComplex)
    : newMatrix(b.columns, a.rows, isComplex).transpose;
  return setProduct(c, a, b);
}
