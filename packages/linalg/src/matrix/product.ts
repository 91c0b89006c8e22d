// Products, in which the algorithms spend nearly all their time. The result must not overlap the factors.
import { productKernels } from "@ndkit/kernels";
import { currentBackend, multiplyInto, type Update, View } from "@ndkit/ndarray/internal";
import { clear } from "./entries.ts";
import { type Matrix, newMatrix } from "./matrix.ts";

/** The multiplications that a loop does in the time that it takes to reach each backend. */
const CALL_COST = { native: 300, wasm: 8000 };
/** WebAssembly works on copies, which pay only if each entry is used this many times. */
const MIN_WASM_REUSE = 4;

function suitsEngine(rows: number, depth: number, columns: number): boolean {
  const work = rows * depth * columns;
  if (work < CALL_COST.native) return false;
  if (currentBackend().info.name === "native") return true;
  return work >= CALL_COST.wasm && Math.min(rows, depth, columns) >= MIN_WASM_REUSE;
}

function planeOf(
  { memory, rows, columns, rowStride, columnStride }: Matrix,
  offset: number,
  flip: boolean,
): View {
  const shape = flip ? [columns, rows] : [rows, columns];
  const strides = flip ? [columnStride, rowStride] : [rowStride, columnStride];
  return new View("float64", memory.storage, { shape, strides, offset });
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
) {
  const { rows, columns } = c;
  const depth = a.columns;
  if (suitsEngine(rows, depth, columns)) {
    // The engine writes whole rows, or a single column.
    if (columns === 1 || (rows > 1 && c.columnStride === 1)) {
      multiplyInto(
        productKernels.float64,
        planeOf(c, cAt, false),
        planeOf(a, aAt, false),
        planeOf(b, bAt, false),
        update,
      );
    } else {
      multiplyInto(
        productKernels.float64,
        planeOf(c, cAt, true),
        planeOf(b, bAt, true),
        planeOf(a, aAt, true),
        update,
      );
    }
    return;
  }
  const result = c.memory.data;
  const left = a.memory.data;
  const right = b.memory.data;
  const leftStep = a.columnStride;
  const rightStep = b.rowStride;
  for (let j = 0; j < columns; j++, bAt += b.columnStride, cAt += c.columnStride) {
    for (let i = 0, start = aAt, at = cAt; i < rows; i++, start += a.rowStride, at += c.rowStride) {
      let sum = 0;
      for (let k = 0, p = start, q = bAt; k < depth; k++, p += leftStep, q += rightStep)
        sum += left[p] * right[q];
      result[at] = update === 0 ? sum : result[at] + update * sum;
    }
  }
}

/** Adds `direction × a × b` to `c`. Either factor may be real where `c` is complex. */
function accumulate(c: Matrix, a: Matrix, b: Matrix, direction: 1 | -1): void {
  if (a.columns === 0) return;
  multiplyPlanes(c, c.offset, a, a.offset, b, b.offset, direction);
  if (!c.isComplex) return;
  const [cImaginary, aImaginary, bImaginary] = [
    c.offset + c.imaginary,
    a.offset + a.imaginary,
    b.offset + b.imaginary,
  ];
  const signed = (sign: number) => (sign * direction) as Update;
  if (a.isComplex) multiplyPlanes(c, cImaginary, a, aImaginary, b, b.offset, signed(a.sign * c.sign));
  if (b.isComplex) multiplyPlanes(c, cImaginary, a, a.offset, b, bImaginary, signed(b.sign * c.sign));
  if (a.isComplex && b.isComplex)
    multiplyPlanes(c, c.offset, a, aImaginary, b, bImaginary, signed(-a.sign * b.sign));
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
