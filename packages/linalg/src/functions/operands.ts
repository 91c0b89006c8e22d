// Reading and checking what the functions are given.
import { broadcastView, copyView, type View } from "@ndkit/engine";
import type { Operand } from "@ndkit/ndarray";
import { numericDType, toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  type DType,
  describe,
  dtypeInfo,
  floatFormats,
  isInexact,
  type NumericDType,
  realDType,
} from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";
import { NonFiniteError } from "../errors.ts";
import { forEachMatrix, type Order, Stack } from "../matrix/stack.ts";

/** The dtype of a factorisation's results: float64 for integers, and float32 for the 16-bit floats. */
export function factorDType(op: string, dtype: DType): NumericDType {
  if (!isInexact(numericDType(op, dtype))) return "float64";
  return dtypeInfo[dtype].itemSize < 4 ? "float32" : (dtype as NumericDType);
}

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
  if (view.ndim >= 2 && view.shape.at(-1) === view.shape.at(-2)) return view;
  throw new ShapeError(
    `${op}: expected a square matrix or a stack of them, received shape ${formatShape(view.shape)}`,
  );
}

export const readMatrices = (op: string, x: Operand) => checkMatrices(op, toView(op, x));
export const readSquare = (op: string, x: Operand) => checkSquare(op, toView(op, x));

/** A test of whether an algorithm reads an entry. */
type Region = (row: number, column: number) => boolean;

export const lowerTriangle: Region = (row, column) => row >= column;
export const upperTriangle: Region = (row, column) => row <= column;

/**
 * A copy of the matrices for a factorisation to use up.
 *
 * @throws {@link NonFiniteError} if an entry that will be read is NaN or infinite.
 */
export function finiteStack(
  op: string,
  view: View,
  {
    dtype = factorDType(op, view.dtype),
    region,
    order,
  }: { dtype?: NumericDType; region?: Region; order?: Order } = {},
): Stack {
  const stack = Stack.of(op, view, dtype, order);
  if (stack.isFinite()) return stack;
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

/**
 * The relative tolerance of each matrix in a stack. By default it is `max(rows, columns) × ε`.
 *
 * @param given A number, or an array that broadcasts to the stack's shape.
 */
export function readTolerances(
  op: string,
  name: string,
  given: Operand | null | undefined,
  a: Stack,
): (index: number) => number {
  if (given === undefined || given === null) {
    const standard = Math.max(a.rows, a.columns) * epsilonOf(a.dtype);
    return () => standard;
  }
  const refuse = (value: unknown) =>
    new ArgumentError(
      `${op}: ${name} must be a real number that is not negative, received ${describe(value)}`,
    );
  const view = toView(op, given);
  if (!["float", "signed", "unsigned"].includes(dtypeInfo[view.dtype].kind)) throw refuse(given);
  const tolerances = copyView(broadcastView(op, view, a.shape), "float64").storage.write("float64");
  for (const tolerance of tolerances) if (!(tolerance >= 0)) throw refuse(tolerance);
  return (index) => tolerances[index];
}
