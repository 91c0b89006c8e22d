// Reading and checking what the functions are given.
import { broadcastView, checkCanAllocate, copyView, host, unlikely, type View } from "@ndkit/engine";
import type { Operand } from "@ndkit/ndarray";
import { numericDType, toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  type DType,
  describe,
  dtypeInfo,
  floatFormats,
  isComplexDType,
  isInexact,
  LimitError,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { formatShape, type Inexact, type Promote, ShapeError } from "@ndkit/shape";
import { NonFiniteError } from "../errors.ts";
import { norm } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { type StridedBatch, shared } from "../matrix/procedures.ts";
import { columnOf } from "../matrix/scratch.ts";
import { forEachMatrix, type Layout, layoutOf, type Order, Results, Stack } from "../matrix/stack.ts";

/** The dtype of a factorisation's results: float64 for integers, and float32 for the 16-bit floats. */
export function factorDType(op: string, dtype: DType): NumericDType {
  if (!isInexact(numericDType(op, dtype))) return "float64";
  return dtypeInfo[dtype].itemSize < 4 ? "float32" : (dtype as NumericDType);
}

/** {@link factorDType}, for the compiler. */
export type FactorDType<D> = Promote<Inexact<D>, "float32">;

/** The gap between 1 and the next number, in the precision of a factorisation's dtype. */
function epsilonOf(dtype: NumericDType): number {
  return 2 ** -floatFormats[realDType(dtype) as "float32" | "float64"].fractionBits;
}

/** @throws {@link ShapeError} if `view` has fewer than two axes. */
export function checkMatrices(op: string, view: View): View {
  if (view.ndim >= 2) return view;
  throw new ShapeError(
    `${op}: expected a matrix or a stack of them, received shape ${formatShape(view.shape)}`,
  );
}

/** @throws {@link ShapeError} unless `view` is a square matrix or a stack of them. */
export function checkSquare(op: string, view: View): View {
  if (view.ndim >= 2 && view.shape[view.ndim - 1] === view.shape[view.ndim - 2]) return view;
  throw new ShapeError(
    `${op}: expected a square matrix or a stack of them, received shape ${formatShape(view.shape)}`,
  );
}

/** A test of whether an algorithm reads an entry. */
type Region = (row: number, column: number) => boolean;

export const lowerTriangle: Region = (row, column) => row >= column;
export const upperTriangle: Region = (row, column) => row <= column;

/**
 * Returns `stack`, which is a copy of `view`.
 *
 * @throws {@link NonFiniteError} if an entry that will be read is NaN or infinite.
 */
export function checkFinite<S extends Stack>(op: string, view: View, stack: S, region?: Region): S {
  if (!isInexact(view.dtype) || !unlikely(view, "isNotFinite")) return stack;
  forEachMatrix(op, [stack], (index) => {
    const a = stack.at(index);
    for (let i = 0; i < a.rows; i++) {
      for (let j = 0; j < a.columns; j++) {
        const { re, im } = a.get(i, j);
        if ((Number.isFinite(re) && Number.isFinite(im)) || region?.(i, j) === false) continue;
        throw new NonFiniteError(`must be finite, but has ${Number.isFinite(re) ? im : re} at [${i}, ${j}]`);
      }
    }
  });
  return stack;
}

/** A checked copy of the matrices for a factorisation to use up. */
export function finiteStack(
  op: string,
  view: View,
  {
    dtype = factorDType(op, view.dtype),
    region,
    order,
  }: { dtype?: NumericDType; region?: Region; order?: Order } = {},
): Stack {
  return checkFinite(op, view, Stack.of(view, dtype, order), region);
}

/** The lengths of the matrices that a factorisation is given, and the dtype of its results. */
export const factorLayout = (op: string, view: View): Layout => layoutOf(view, factorDType(op, view.dtype));

/** The two ways to do one factorisation. */
interface Factorization {
  /** Takes a whole real stack, which it only reads, and gives a column that is 0 for each matrix that it has done. */
  readonly drive: ((a: Stack) => Matrix) | false;
  /** Takes a finite copy of any other matrix, and may use it up. */
  readonly factorize: (a: Matrix, index: number) => void;
  readonly region?: Region;
  readonly order?: Order;
}

/** Factorises each matrix of `view`, unless all the `results` are empty. */
export function factorizeEach(
  op: string,
  view: View,
  results: readonly Stack[],
  { drive, factorize, region, order }: Factorization,
): void {
  const dtype = factorDType(op, view.dtype);
  const suits = drive !== false && view.size > 0 && !isComplexDType(dtype);
  const undone = suits ? drive(Stack.forReading(view, dtype)) : undefined;
  if (undone && norm(undone) === 0) return;
  const a = finiteStack(op, view, { dtype, region, order });
  forEachMatrix(op, results, (i) => {
    if (undone?.real(i, 0) !== 0) factorize(a.at(i), i);
  });
}

/**
 * A square factor for each matrix of `a`. One on the longer side can be vastly larger than the matrix, and is seldom
 * what was wanted.
 *
 * @param remedy The option that does without it.
 * @throws {@link LimitError} if memory cannot hold the factors, with their copy in `dtype`.
 */
export function squareFactors(
  op: string,
  a: Layout,
  side: number,
  dtype: NumericDType,
  remedy: string,
): Results {
  const { shape, count, rows, columns } = a;
  const working = isComplexDType(dtype) ? 16 : 8;
  const bytes = count * side * side * (working + (dtype === "float64" ? 0 : dtypeInfo[dtype].itemSize));
  try {
    checkCanAllocate(op, bytes);
    return new Results(op, shape, side, side, dtype);
  } catch (cause) {
    if (!(cause instanceof LimitError) || side === Math.min(rows, columns)) throw cause;
    throw new LimitError(
      `${op}: the ${side} × ${side} factor of shape ${formatShape([...shape, rows, columns])} needs ${bytes} bytes, ` +
        `which is more than memory can hold; use { ${remedy} }`,
      { cause },
    );
  }
}

function badTolerance(op: string, name: string, value: unknown): ArgumentError {
  return new ArgumentError(
    `${op}: ${name} must be a real number that is not negative, received ${describe(value)}`,
  );
}

/** A routine's inputs, followed by a relative tolerance if one was given. */
export function withTolerance(
  op: string,
  inputs: View[],
  name: string,
  given: Operand | null | undefined,
): View[] {
  if (given === undefined || given === null) return inputs;
  const view = toView(op, given);
  if (["float", "signed", "unsigned"].includes(dtypeInfo[view.dtype].kind)) return [...inputs, view];
  throw badTolerance(op, name, given);
}

/**
 * The relative tolerance of each matrix in a stack. By default it is `max(rows, columns) × ε`.
 *
 * @param given It broadcasts to the stack's shape.
 */
export function readTolerances(op: string, name: string, given: View | undefined, a: Layout): StridedBatch {
  if (given === undefined) return shared(columnOf([Math.max(a.rows, a.columns) * epsilonOf(a.dtype)]));
  const tolerances = host.read(copyView(broadcastView(op, given, a.shape), "float64"), "float64");
  for (const tolerance of tolerances) if (!(tolerance >= 0)) throw badTolerance(op, name, tolerance);
  return { first: columnOf(tolerances).block(0, 0, 1), matrixStride: 1 };
}

export const toleranceAt = ({ first, matrixStride }: StridedBatch, index: number) =>
  first.real(index * matrixStride, 0);
