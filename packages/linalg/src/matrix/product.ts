// Products, in which the algorithms spend nearly all their time. The result must not overlap the factors.

import { host, type Update } from "@ndkit/engine";
import { productKernels } from "@ndkit/kernels";
import * as dense from "@ndkit/kernels/dense";
import { clear } from "./entries.ts";
import { isNative, type Matrix } from "./matrix.ts";
import { procedure } from "./procedures.ts";
import { newMatrix } from "./scratch.ts";

const multiply = procedure("multiply");

/** The multiplications that JavaScript does in the time that it takes to reach the addon. */
const MAX_PLAIN_WORK = 300;
/** From this many, the engine's packing and threads pay for their setting up. */
const MIN_ENGINE_WORK = 8000;
/** The engine works on copies, which pay only if each entry is used this many times, or if threads share the work. */
const MIN_REUSE = 4;
const MIN_SHARED_WORK = 2 ** 16;

/** The product of the real parts of `a` and `b`, into those of `c`. */
function multiplyPlanes(c: Matrix, a: Matrix, b: Matrix, update: Update): void {
  const { rows, columns } = c;
  const depth = a.columns;
  const work = rows * depth * columns;
  const isThin = Math.min(rows, depth, columns) < MIN_REUSE && !(work >= MIN_SHARED_WORK && isNative());
  if (work <= MAX_PLAIN_WORK) dense.multiply(c, a, b, update);
  else if (work < MIN_ENGINE_WORK || isThin) multiply(c, a, b, update);
  // The engine writes whole rows or a single column.
  else if (columns > 1 && (rows === 1 || c.columnStride !== 1))
    multiplyPlanes(c.transpose, b.transpose, a.transpose, update);
  else host.multiply(productKernels.float64, [rows, depth, columns], [a.plane, b.plane, c.plane], update);
}

/** Adds `direction × a × b` to `c`. Either factor may be real where `c` is complex. */
function accumulate(c: Matrix, a: Matrix, b: Matrix, direction: 1 | -1): void {
  if (a.columns === 0) return;
  multiplyPlanes(c, a, b, direction);
  if (!c.isComplex) return;
  const cImaginary = c.movedBy(c.imaginary);
  const aImaginary = a.movedBy(a.imaginary);
  const bImaginary = b.movedBy(b.imaginary);
  if (a.isComplex) multiplyPlanes(cImaginary, aImaginary, b, (direction * a.sign * c.sign) as Update);
  if (b.isComplex) multiplyPlanes(cImaginary, a, bImaginary, (direction * b.sign * c.sign) as Update);
  if (a.isComplex && b.isComplex)
    multiplyPlanes(c, aImaginary, bImaginary, (-direction * a.sign * b.sign) as Update);
}

/** `c -= a × b` */
export function subtractProduct(c: Matrix, a: Matrix, b: Matrix): void {
  accumulate(c, a, b, -1);
}

/** `c = a × b` */
export function setProduct(c: Matrix, a: Matrix, b: Matrix): Matrix {
  if (c.isComplex) accumulate(clear(c), a, b, 1);
  else multiplyPlanes(c, a, b, 0);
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
