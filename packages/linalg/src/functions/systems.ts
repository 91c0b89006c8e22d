// Systems of equations: solving them, inverting, and least squares.

import { apply, broadcastView, castView, reshapeView, type View, type Vjp } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  commonDType,
  type DTypeOf,
  type Result,
  readInputs,
  type ShapeOf,
  toView,
} from "@ndkit/ndarray/internal";
import { checkArity, checkFlag, checkOptions, type NumericDType, realDType } from "@ndkit/primitives";
import { broadcastPair, type Dims, formatShape, ShapeError } from "@ndkit/shape";
import { fitLeastSquares } from "../algorithms/least-squares.ts";
import { hasFiniteDiagonal, substitute, type Triangle, zeroOnDiagonal } from "../algorithms/triangular.ts";
import { SingularMatrixError } from "../errors.ts";
import {
  adjoint,
  asColumn,
  asRow,
  chain,
  lower,
  minus,
  negated,
  plus,
  product,
  upper,
} from "../gradients/algebra.ts";
import { ofPseudoinverse } from "../gradients/spectra.ts";
import { clear, harmlessUnit, norm, scale, setIdentity } from "../matrix/entries.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { scratchRoutine } from "../matrix/scratch.ts";
import { copyOfMatrix, forEachMatrix, Results, Stack } from "../matrix/stack.ts";
import { Elimination } from "./elimination.ts";
import {
  checkFinite,
  checkMatrices,
  checkSquare,
  type FactorDType,
  factorDType,
  finiteStack,
  readTolerances,
  toleranceAt,
  withTolerance,
} from "./operands.ts";
import { ofSingularValues, pinvOp } from "./singular.ts";

interface System {
  /** As matrices, broadcast to the stack of the results. */
  readonly b: View;
  readonly stack: Dims;
  readonly dtype: NumericDType;
  /** The axis of the results for the columns of `b`: none, if it was a vector. */
  readonly columnAxes: Dims;
}

function readSystem(op: string, a: View, given: View, check: typeof checkSquare): System {
  const dtype = factorDType(op, commonDType(op, [a, given]));
  const rows = check(op, a).shape[a.ndim - 2];
  const b = given.ndim === 1 ? reshapeView(given, [given.size, 1]) : given;
  if (b.shape.at(-2) !== rows) {
    throw new ShapeError(
      `${op}: for a of shape ${formatShape(a.shape)}, b must have shape [${rows}] or […, ${rows}, columns], ` +
        `but has ${formatShape(given.shape)}`,
    );
  }
  const stack = broadcastPair(op, a.shape.slice(0, -2), b.shape.slice(0, -2));
  const columnAxes = given.ndim === 1 ? [] : b.shape.slice(-1);
  return {
    b: stack.length === 0 ? b : broadcastView(op, b, [...stack, ...b.shape.slice(-2)]),
    stack,
    dtype,
    columnAxes,
  };
}

/** The position in a stack of shape `own` that is broadcast to a position in one of shape `stack`. */
function broadcastSource(own: Dims, stack: Dims, index: number): number {
  let source = 0;
  for (let fromEnd = 1, stride = 1; fromEnd <= own.length; fromEnd++) {
    const length = stack[stack.length - fromEnd];
    const ownLength = own[own.length - fromEnd];
    if (ownLength > 1) source += (index % length) * stride;
    stride *= ownLength;
    index = Math.floor(index / length);
  }
  return source;
}

function checkPivots(triangle: Matrix): void {
  const zero = zeroOnDiagonal(triangle);
  if (zero >= 0)
    throw new SingularMatrixError(
      `is singular: the pivot of column ${zero} is 0; lstsq and pinv accept that`,
    );
}

/** The stack of solutions, which holds `b` to begin with. */
function startSolutions(op: string, { b, stack, dtype, columnAxes }: System): Results {
  const rows = b.shape[b.ndim - 2];
  return new Results(op, stack, rows, b.shape[b.ndim - 1], dtype, [rows, ...columnAxes]).load(b);
}

const areFinite = (x: Results) => x.isEmpty || norm(x.all) < Infinity;

/** Entries of the solutions that overflowed on the way are taken from a second try, in smaller units. */
function rescueSolutions(
  op: string,
  { b, dtype }: System,
  x: Results,
  solveInPlace: (index: number, b: Matrix) => void,
): void {
  forEachMatrix(op, [x], (i) => {
    const first = x.at(i);
    if (norm(first) < Infinity) return;
    const second = copyOfMatrix(b, i, dtype);
    const unit = Math.max(harmlessUnit(second), 2 ** 64);
    scale(second, 1 / unit);
    solveInPlace(i, second);
    scale(second, unit);
    for (let row = 0; row < x.rows; row++) {
      for (let column = 0; column < x.columns; column++)
        if (!(first.magnitude(row, column) < Infinity)) first.set(row, column, second.get(row, column));
    }
  });
}

/**
 * The rule of `x = a⁻¹ b`.
 *
 * @param restrict Keeps the part of `a` that is read.
 */
function systemRule<Params = undefined>(
  solveAdjoint: (a: View, g: View, params: Params) => View,
  restrict: (ofA: View, params: Params) => View,
): Vjp<Params> {
  return {
    save: ([a], [x], [ofA]) => [a, ofA.isWanted ? x : undefined],
    pull([g], [a, x], params, [, { descriptor }]) {
      const isVector = descriptor.shape.length === 1;
      const ofB = solveAdjoint(a, isVector ? asColumn(g) : g, params);
      const ofA = x && restrict(negated(product(ofB, adjoint(isVector ? asColumn(x) : x))), params);
      return [ofA, isVector ? reshapeView(ofB, g.shape) : ofB];
    },
  };
}

export function solveViews(a: View, b: View): View {
  return apply(solveOp, [a, b], undefined);
}

export function substituteViews(a: View, b: View, triangle: Triangle): View {
  return apply(solveTriangularOp, [a, b], triangle);
}

const solveOp = scratchRoutine(
  "solve",
  ([a, b]) => {
    const op = "solve";
    const system = readSystem(op, a, b, checkSquare);
    const factors = finiteStack(op, a, { dtype: system.dtype, order: "rows" });
    const elimination = new Elimination(op, factors, a, checkPivots);
    const solveOne = (i: number, x: Matrix) =>
      elimination.solve(broadcastSource(factors.shape, system.stack, i), x);
    const x = startSolutions(op, system);
    if (!elimination.solveTogether(x, false)) forEachMatrix(op, [x], (i) => solveOne(i, x.at(i)));
    if (!areFinite(x)) rescueSolutions(op, system, x, solveOne);
    return x.toView();
  },
  systemRule(
    (a, g) => solveViews(adjoint(a), g),
    (ofA) => ofA,
  ),
);

/**
 * The `x` of `a x = b`, by LU factorisation with partial pivoting. A 1-d `b` is one vector, and any other is a
 * matrix or a stack of them. Stacks broadcast, and each matrix of `a` is factorised only once.
 *
 * @throws {@link SingularMatrixError} if a pivot is exactly 0. Use {@link cond} to find a matrix that is nearly so.
 * @example
 * import { solve } from "@ndkit/linalg";
 * solve([[2, 1], [1, 3]], [4, 7]).toArray(); // => [1, 2]
 */
export function solve(a: Operand, b: Operand): NDArray {
  checkArity("solve", arguments, 2);
  return new NDArray(apply(solveOp, readInputs("solve", a, b, undefined), undefined));
}

/** The options of {@link solveTriangular}. */
export interface SolveTriangularOptions {
  /** Reads the lower triangle of `a`. By default the upper one is read. */
  readonly lower?: boolean;
  /** Takes the diagonal for ones, whatever it holds. */
  readonly unitDiagonal?: boolean;
}

const solveTriangularOp = scratchRoutine(
  "solveTriangular",
  ([a, b], triangle: Triangle) => {
    const op = "solveTriangular";
    const { isUpper, isUnit } = triangle;
    const system = readSystem(op, a, b, checkSquare);
    const triangles = Stack.forReading(a, system.dtype);
    const solveOne = (i: number, x: Matrix) =>
      substitute(triangles.at(broadcastSource(triangles.shape, system.stack, i)), x, triangle);
    const x = startSolutions(op, system);
    forEachMatrix(op, [x], (i) => solveOne(i, x.at(i)));
    // Checking the triangles first would take longer than solving. Every fault shows in x, but an infinite divisor.
    let isSound = !x.isEmpty && areFinite(x);
    for (let i = 0; isSound && i < triangles.count; i++)
      isSound = isUnit || hasFiniteDiagonal(triangles.at(i));
    if (isSound) return x.toView();
    checkFinite(op, a, triangles, (row, column) => (row === column ? !isUnit : row < column === isUpper));
    if (!isUnit) forEachMatrix(op, [triangles], (i) => checkPivots(triangles.at(i)));
    rescueSolutions(op, system, x, solveOne);
    return x.toView();
  },
  systemRule<Triangle>(
    (a, g, { isUpper, isUnit }) => substituteViews(adjoint(a), g, { isUpper: !isUpper, isUnit }),
    (ofA, { isUpper, isUnit }) => (isUpper ? upper(ofA, +isUnit) : lower(ofA, isUnit ? -1 : 0)),
  ),
);

/**
 * As {@link solve}, for a triangular `a`, in time proportional to its size. The other triangle is not read.
 *
 * @throws {@link SingularMatrixError} if there is a 0 on the diagonal.
 * @example
 * import { solveTriangular } from "@ndkit/linalg";
 * solveTriangular([[2, 0], [1, 3]], [4, 5], { lower: true }).toArray(); // => [2, 1]
 */
export function solveTriangular(a: Operand, b: Operand, options?: SolveTriangularOptions): NDArray {
  const op = "solveTriangular";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["lower", "unitDiagonal"]);
  const isUpper = !checkFlag(op, "lower", options?.lower);
  const isUnit = checkFlag(op, "unitDiagonal", options?.unitDiagonal);
  return new NDArray(apply(solveTriangularOp, readInputs(op, a, b, undefined), { isUpper, isUnit }));
}

const invOp = scratchRoutine(
  "inv",
  ([view], { op, allowsSingular }: { op: string; allowsSingular: boolean }) => {
    const a = finiteStack(op, checkSquare(op, view), { order: "rows" });
    const inverse = new Results(op, a.shape, a.rows, a.rows, a.dtype);
    const singular: number[] = [];
    const elimination = new Elimination(op, a, view, (factors, i) => {
      if (!allowsSingular) checkPivots(factors);
      else if (zeroOnDiagonal(factors) >= 0) singular.push(i);
    });
    if (!elimination.solveTogether(inverse, true)) {
      forEachMatrix(op, [a], (i) => {
        if (zeroOnDiagonal(a.at(i)) < 0) elimination.solve(i, setIdentity(inverse.at(i)));
      });
    }
    for (const i of singular) clear(inverse.at(i)).setReal(0, 0, Number.NaN);
    return inverse.toView();
  },
  {
    save: (_, results) => results,
    pull: ([g], [inverse]) => [negated(product(adjoint(inverse), g, adjoint(inverse)))],
  },
);

/** @param allowsSingular Whether a singular matrix gives one that holds NaN, in place of an error. */
export function invert(op: string, view: View, allowsSingular = false): View {
  return apply(invOp, [view], { op, allowsSingular });
}

/**
 * The inverse. To multiply by it, {@link solve} is quicker and more accurate.
 *
 * @throws {@link SingularMatrixError} if a pivot is exactly 0.
 * @example
 * import { inv } from "@ndkit/linalg";
 * inv([[2, 1], [1, 1]]).toArray(); // => [[1, -1], [-1, 2]]
 */
export function inv<const X extends Operand>(x: X): Result<FactorDType<DTypeOf<X>>, ShapeOf<X>> {
  checkArity("inv", arguments, 1);
  return new NDArray(invert("inv", toView("inv", x)));
}

/** The options of {@link lstsq}. */
export interface LstsqOptions {
  /** Singular values up to this fraction of the largest count as 0. The default is `max(rows, columns) × ε`. */
  readonly rcond?: Operand | null;
}

/** What {@link lstsq} gives. */
export interface LstsqResult {
  /** The `x`, with a column for each column of `b`, or a vector if `b` is one. */
  readonly solution: NDArray;
  /** The sum of the squared errors, for each column of `b`. */
  readonly residuals: NDArray;
  /** The rank of `a`, as int32. */
  readonly rank: NDArray;
  /** Those of `a`, descending. */
  readonly singularValues: NDArray;
}

/** The solution is `a⁺ b`. It minimises the residuals, so its own change does not move them. */
function pullFit(
  [ofSolution, ofResiduals, , ofValues]: readonly View[],
  [given, rhs, solution, rcond]: readonly View[],
): View[] {
  const isVector = rhs.ndim === 1;
  const [b, x, ofX, ofSquares] = [rhs, solution, ofSolution, ofResiduals].map((view) =>
    isVector ? asColumn(view) : view,
  );
  const a = broadcastView("lstsq", castView(given, x.dtype), [
    ...x.shape.slice(0, -2),
    ...given.shape.slice(-2),
  ]);
  const inverse = apply(pinvOp, rcond ? [a, rcond] : [a], undefined);
  const ofErrors = chain(asRow(plus(ofSquares, ofSquares)), minus(b, product(a, x)));
  const ofA = minus(ofPseudoinverse(product(ofX, adjoint(b)), a, inverse), product(ofErrors, adjoint(x)));
  const ofB = plus(product(adjoint(inverse), ofX), ofErrors);
  return [
    plus(ofA, ofSingularValues(ofValues, a)),
    isVector ? reshapeView(ofB, ofB.shape.slice(0, -1)) : ofB,
  ];
}

const lstsqOp = scratchRoutine(
  "lstsq",
  ([a, given, rcond]) => {
    const op = "lstsq";
    const { b, dtype, stack, columnAxes } = readSystem(op, a, given, checkMatrices);
    const [rows, columns] = a.shape.slice(-2);
    const count = Math.min(rows, columns);
    const left = finiteStack(op, broadcastView(op, a, [...stack, rows, columns]), { dtype });
    const right = Stack.of(b, dtype);
    const tolerances = readTolerances(op, "rcond", rcond, left);
    const solution = new Results(op, stack, columns, right.columns, dtype, [columns, ...columnAxes]);
    const residuals = new Results(op, stack, right.columns, 1, realDType(dtype), columnAxes);
    const values = new Results(op, stack, count, 1, realDType(dtype), [count]);
    const rank = new Results(op, stack, 1, 1, "int32", []);
    forEachMatrix(op, [rank], (i) => {
      const fit = { solution: solution.at(i), residuals: residuals.at(i), values: values.at(i) };
      rank.at(i).setReal(0, 0, fitLeastSquares(left.at(i), right.at(i), toleranceAt(tolerances, i), fit));
    });
    return [solution.toView(), residuals.toView(), rank.toView(), values.toView()];
  },
  { save: ([a, b, rcond], [solution]) => [a, b, solution, rcond], pull: pullFit },
);

/**
 * The `x` that minimises the length of `a x − b`, and the shortest if many do. `a` may have any shape and rank,
 * and `b` is as for {@link solve}.
 *
 * @throws {@link NonFiniteError} if `a` holds NaN or an infinity.
 * @example
 * import { lstsq } from "@ndkit/linalg";
 * const { solution, rank } = lstsq([[0, 1], [1, 1], [2, 1]], [1, 3, 5]);
 * solution.toArray().map(Math.round); // => [2, 1]
 * rank.item(); // => 2
 */
export function lstsq(a: Operand, b: Operand, options?: LstsqOptions): LstsqResult {
  const op = "lstsq";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["rcond"]);
  const inputs = withTolerance(op, readInputs(op, a, b, undefined), "rcond", options?.rcond);
  const [solution, residuals, rank, values] = apply(lstsqOp, inputs, undefined);
  return {
    solution: new NDArray(solution),
    residuals: new NDArray(residuals),
    rank: new NDArray(rank),
    singularValues: new NDArray(values),
  };
}
