import { apply, type View, type Vjp } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkChoice,
  checkOptions,
  type NumericDType,
  promoteTypes,
  realDType,
} from "@ndkit/primitives";
import { driveGeneral, driveSymmetric, suitsDriver } from "../algorithms/drivers.ts";
import { decomposeGeneral } from "../algorithms/general.ts";
import { decomposeHermitian } from "../algorithms/hermitian.ts";
import { adjoint, asColumn, chain } from "../gradients/algebra.ts";
import { fromDiagonal, ofGeneral, ofHermitian } from "../gradients/spectra.ts";
import { scratchRoutine } from "../matrix/scratch.ts";
import { Results } from "../matrix/stack.ts";
import { checkSquare, factorizeEach, factorLayout, lowerTriangle, upperTriangle } from "./operands.ts";
import { solveViews } from "./systems.ts";

/** What {@link eig} and {@link eigh} give. */
export interface EigResult {
  /** Along the last axis: real and ascending from `eigh`, and complex from `eig`. */
  readonly eigenvalues: NDArray;
  /** As columns of length 1, in the order of the eigenvalues. */
  readonly eigenvectors: NDArray;
}

/** The options of {@link eigh} and {@link eigvalsh}. */
export interface EighOptions {
  /** The triangle that is read: `"L"` for the lower, which is the default, or `"U"`. */
  readonly uplo?: "L" | "U";
}

const toResult = ([values, vectors]: readonly View[]): EigResult => ({
  eigenvalues: new NDArray(values),
  eigenvectors: new NDArray(vectors),
});

function readsUpper(op: string, options: EighOptions | undefined): boolean {
  checkOptions(op, options, ["uplo"]);
  return checkChoice(op, "uplo", options?.uplo ?? "L", ["L", "U"]) === "U";
}

const hermitianRule: Vjp<boolean> = {
  save: (_, results) => results,
  pull: (cotangents, results) => [ofHermitian(cotangents, results)],
};

const hermitianValuesRule: Vjp<boolean> = {
  save: (inputs) => inputs,
  pull([g], inputs, isUpper) {
    const [, vectors] = apply(eighOp, inputs, isUpper);
    return [fromDiagonal(vectors, g, adjoint(vectors))];
  },
};

function defineHermitian(op: string, wantsVectors: boolean) {
  return scratchRoutine(
    op,
    ([view], isUpper: boolean) => {
      const a = factorLayout(op, checkSquare(op, view));
      const { shape, rows, dtype } = a;
      const values = new Results(op, shape, rows, 1, realDType(dtype), [rows]);
      const vectors = wantsVectors ? new Results(op, shape, rows, rows, dtype) : undefined;
      factorizeEach(op, view, [values], {
        drive: suitsDriver(a) && ((stack) => driveSymmetric(stack, isUpper, values, vectors)),
        factorize: (x, i) => decomposeHermitian(isUpper ? x.adjoint : x, values.at(i), vectors?.at(i)),
        region: isUpper ? upperTriangle : lowerTriangle,
        order: isUpper ? "rows" : "columns",
      });
      return vectors ? [values.toView(), vectors.toView()] : [values.toView()];
    },
    wantsVectors ? hermitianRule : hermitianValuesRule,
  );
}

const eighOp = defineHermitian("eigh", true);
const eigvalshOp = defineHermitian("eigvalsh", false);

/**
 * The real eigenvalues, ascending, and the orthonormal eigenvectors of a symmetric or Hermitian matrix.
 * Only one triangle is read, and the other is taken to mirror it.
 *
 * @throws {@link NonFiniteError} if that triangle holds NaN or an infinity.
 * @example
 * import { eigh } from "@ndkit/linalg";
 * const { eigenvalues, eigenvectors } = eigh([[5, 0], [0, 2]]);
 * eigenvalues.toArray(); // => [2, 5]
 * eigenvectors.toArray(); // => [[0, 1], [1, 0]]
 */
export function eigh(x: Operand, options?: EighOptions): EigResult {
  checkArity("eigh", arguments, 2);
  const isUpper = readsUpper("eigh", options);
  return toResult(apply(eighOp, [toView("eigh", x)], isUpper));
}

/**
 * The eigenvalues of {@link eigh} alone, in less time.
 *
 * @example
 * import { eigvalsh } from "@ndkit/linalg";
 * eigvalsh([[2, 1], [1, 2]]).toArray(); // => [1, 3]
 */
export function eigvalsh(x: Operand, options?: EighOptions): NDArray {
  checkArity("eigvalsh", arguments, 2);
  const isUpper = readsUpper("eigvalsh", options);
  return new NDArray(apply(eigvalshOp, [toView("eigvalsh", x)], isUpper)[0]);
}

const generalRule: Vjp<undefined> = {
  save: (_, results) => results,
  pull: (cotangents, results) => [solveViews(adjoint(results[1]), ofGeneral(cotangents, results))],
};

const generalValuesRule: Vjp<undefined> = {
  save: (inputs) => inputs,
  pull([g], inputs) {
    const left = adjoint(apply(eigOp, inputs, undefined)[1]);
    return [solveViews(left, chain(asColumn(g), left))];
  },
};

function defineGeneral(op: string, wantsVectors: boolean) {
  return scratchRoutine(
    op,
    ([view]) => {
      const a = factorLayout(op, checkSquare(op, view));
      const { shape, rows } = a;
      const dtype = promoteTypes(op, a.dtype, "complex64") as NumericDType;
      const values = new Results(op, shape, rows, 1, dtype, [rows]);
      const vectors = wantsVectors ? new Results(op, shape, rows, rows, dtype) : undefined;
      factorizeEach(op, view, [values], {
        drive: suitsDriver(a) && ((stack) => driveGeneral(stack, values, vectors)),
        factorize: (x, i) => decomposeGeneral(x, values.at(i), vectors?.at(i)),
      });
      return vectors ? [values.toView(), vectors.toView()] : [values.toView()];
    },
    wantsVectors ? generalRule : generalValuesRule,
  );
}

const eigOp = defineGeneral("eig", true);
const eigvalsOp = defineGeneral("eigvals", false);

/**
 * The eigenvalues, in no particular order, and the right eigenvectors of any square matrix. Both are always
 * complex. The largest entry of each vector is real and positive. A real matrix has eigenvalues that are
 * exactly real or in conjugate pairs, and so are their vectors.
 *
 * @throws {@link NonFiniteError} if the matrix holds NaN or an infinity.
 * @example
 * import { eig } from "@ndkit/linalg";
 * import { real } from "@ndkit/ndarray";
 * const { eigenvalues, eigenvectors } = eig([[2, 1], [0, 3]]);
 * real(eigenvalues).toArray(); // => [2, 3]
 * eigenvectors.dtype; // => "complex128"
 */
export function eig(x: Operand): EigResult {
  checkArity("eig", arguments, 1);
  return toResult(apply(eigOp, [toView("eig", x)], undefined));
}

/**
 * The eigenvalues of {@link eig} alone, in less time.
 *
 * @example
 * import { eigvals } from "@ndkit/linalg";
 * import { imag } from "@ndkit/ndarray";
 * imag(eigvals([[0, -1], [1, 0]])).toArray(); // => [1, -1]
 */
export function eigvals(x: Operand): NDArray {
  checkArity("eigvals", arguments, 1);
  return new NDArray(apply(eigvalsOp, [toView("eigvals", x)], undefined)[0]);
}
