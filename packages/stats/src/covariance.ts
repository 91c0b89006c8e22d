import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { commonDType, isRecord, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkFlag, checkOptions, type DType, promoteTypes } from "@ndkit/primitives";
import { formatShape, newaxis, ShapeError, span } from "@ndkit/shape";
import {
  type CorrectionOptions,
  checkShapeIs,
  doublesOf,
  isComplex,
  readCorrection,
  readInexactDType,
  readNumbers,
  readReals,
  workingDType,
} from "./arguments.ts";
import { outOfRange, rescaled, unitsOf } from "./scaling.ts";

/** The options of {@link corrcoef}. */
export interface CorrcoefOptions {
  /** More variables, with the same observations. It may also be passed after `x`. */
  readonly y?: Operand | null;
  /** Whether each row is a variable, which is the default, or each column, as in a table. */
  readonly rowvar?: boolean;
  /** The dtype to compute in, and of the result. The default is float64 or complex128. */
  readonly dtype?: DType;
}

/** The options of {@link cov}. */
export interface CovOptions extends CorrcoefOptions, CorrectionOptions {
  /** Another way to say `correction: 0`. */
  readonly bias?: boolean;
  /** How many times each observation occurred. */
  readonly fweights?: Operand | null;
  /** How much each observation matters, relative to the others. */
  readonly aweights?: Operand | null;
}

/** The options of either form of call, with `y` among them. */
function readOptions(op: string, second: unknown, third: unknown, extra: string[]): CovOptions {
  const known = ["rowvar", "dtype", ...extra];
  if (third === undefined && isRecord(second)) {
    checkOptions(op, second, ["y", ...known]);
    return second;
  }
  checkOptions(op, third, known);
  return { ...(third as CovOptions), y: second as Operand };
}

/** A matrix with a row for each variable, and the dtype of the result. */
function readVariables(op: string, x: Operand, { y = null, rowvar, dtype: requested }: CovOptions) {
  const inRows = checkFlag(op, "rowvar", rowvar, true);
  const views = (y === null ? [x] : [x, y]).map((operand) => readNumbers(op, operand));
  const dtype = readInexactDType(op, requested, promoteTypes(op, commonDType(op, views), "float64"));
  const matrices = views.map((view): NDArray => {
    if (view.ndim > 2) {
      throw new ShapeError(`${op}: expected a vector or a matrix, received shape ${formatShape(view.shape)}`);
    }
    const items = new NDArray(view).astype(workingDType(dtype), { copy: false });
    if (view.ndim < 2) return items.reshape([1, view.size]);
    return inRows ? items : items.T;
  });
  const [observed, alsoObserved = observed] = matrices.map(({ shape }) => shape[1]);
  if (observed !== alsoObserved) {
    throw new ShapeError(`${op}: x has ${observed} observations of each variable, but y has ${alsoObserved}`);
  }
  return { variables: y === null ? matrices[0] : nd.concat(matrices), dtype };
}

function readWeights(op: string, name: "fweights" | "aweights", options: CovOptions, count: number) {
  const given = options[name] ?? null;
  if (given === null) return undefined;
  const view = checkShapeIs(op, name, readReals(op, name, given), [count]);
  const [isValid, kind] = name === "fweights" ? [Number.isInteger, "whole"] : [Number.isFinite, "finite"];
  const stray = doublesOf(view).find((weight) => weight < 0 || !isValid(weight));
  if (stray === undefined) return new NDArray(view).astype("float64");
  throw new ArgumentError(`${op}: ${name} must be ${kind} numbers of at least 0, received ${stray}`);
}

/** The real diagonal of a square matrix, as a column. */
function diagonalOf(matrix: NDArray): NDArray {
  return nd.real(matrix.reshape(-1).slice(span(0, matrix.size, matrix.shape[0] + 1), newaxis));
}

/**
 * The covariance matrix of the variables, each divided by its unit if there are `units`. The means are taken out
 * first, so that a large offset costs no accuracy.
 */
function covariances(op: string, variables: NDArray, options: CovOptions): { out: NDArray; units?: NDArray } {
  const { dtype, shape } = viewOf(variables);
  const isBiased = checkFlag(op, "bias", options.bias);
  const correction = readCorrection(op, options, isBiased ? 0 : 1);
  if (isBiased && correction !== 0) {
    throw new ArgumentError(`${op}: bias means a correction of 0, received ${correction}`);
  }
  const frequencies = readWeights(op, "fweights", options, shape[1]);
  const given = readWeights(op, "aweights", options, shape[1]);
  const importances = given && rescaled(given, { axis: null, keepdims: false });
  const weights =
    frequencies && importances ? frequencies.multiply(importances) : (frequencies ?? importances);
  const total = weights ? weights.sum().toNumber() : shape[1];
  if (total === 0 && shape[1] > 0) throw new ArgumentError(`${op}: the weights must not all be 0`);
  const weigh = (items: NDArray): NDArray => (weights ? items.multiply(weights, { dtype }) : items);

  const along = { axis: 1, keepdims: true };
  const meansOf = (items: NDArray): NDArray => weigh(items).sum(along).divide(total);
  const productsOf = (items: NDArray) => {
    const gaps: NDArray = items.subtract(meansOf(items));
    // The first mean is rounded, and what that leaves of a constant variable would pass for variance.
    gaps.subtract(meansOf(gaps), { out: gaps });
    const weighted = weigh(gaps);
    return { gaps, out: gaps.matmul((isComplex(dtype) ? nd.conj(weighted) : weighted).T) as NDArray };
  };
  const plain = productsOf(variables);
  const lost = outOfRange(diagonalOf(plain.out), plain.gaps, along);
  const units = lost && unitsOf(variables, along, lost);
  const { out } = units ? productsOf(variables.divide(units).astype(dtype)) : plain;
  const meanImportance = weights && importances ? nd.vecdot(weights, importances).toNumber() / total : 1;
  return { out: out.divide(Math.max(total - correction * meanImportance, 0), { out }), units };
}

function finish(matrix: NDArray, dtype: DType): NDArray {
  return matrix.size === 1 ? matrix.reshape([]).astype(dtype) : matrix.astype(dtype, { copy: false });
}

/**
 * The covariance of each pair of variables: a matrix, or 0-d for a single variable. A vector is one variable.
 * `correction` is 1 by default, which suits a sample.
 *
 * @throws {@link ShapeError} for more than two axes, or if `x` and `y` differ in their number of observations.
 * @example
 * import { cov } from "@ndkit/stats";
 * cov([1, 2, 3], [6, 4, 2]).toArray(); // => [[1, -2], [-2, 4]]
 * cov([[1, 6], [3, 2]], { rowvar: false, correction: 0 }).toArray(); // => [[1, -2], [-2, 4]]
 */
export function cov(x: Operand, options?: CovOptions): NDArray;
/** The covariances of the variables of `x` followed by those of `y`. */
export function cov(x: Operand, y: Operand | null, options?: Omit<CovOptions, "y">): NDArray;
export function cov(x: Operand, second?: unknown, third?: unknown): NDArray {
  const op = "cov";
  const options = readOptions(op, second, third, ["correction", "ddof", "bias", "fweights", "aweights"]);
  const { variables, dtype } = readVariables(op, x, options);
  const { out, units } = covariances(op, variables, options);
  if (!units) return finish(out, dtype);
  // The smaller unit goes first, so that the product overflows only if the covariance does.
  return finish(out.multiply(units.minimum(units.T)).multiply(units.maximum(units.T)), dtype);
}

/**
 * Pearson's correlation of each pair of variables, which are laid out as for {@link cov}. It is NaN for a variable
 * with no variance.
 *
 * @example
 * import { corrcoef } from "@ndkit/stats";
 * corrcoef([1, 2, 3], [6, 4, 2]).toArray(); // => [[1, -1], [-1, 1]]
 */
export function corrcoef(x: Operand, options?: CorrcoefOptions): NDArray;
/** The correlations of the variables of `x` followed by those of `y`. */
export function corrcoef(x: Operand, y: Operand | null, options?: Omit<CorrcoefOptions, "y">): NDArray;
export function corrcoef(x: Operand, second?: unknown, third?: unknown): NDArray {
  const op = "corrcoef";
  const { variables, dtype } = readVariables(op, x, readOptions(op, second, third, []));
  const { out } = covariances(op, variables, {});
  const spreads = diagonalOf(out).sqrt();
  out.divide(spreads, { out }).divide(spreads.T, { out });
  // Rounding can carry a perfect correlation past 1.
  const limit = (part: NDArray): NDArray => nd.clip(part, -1, 1);
  return finish(isComplex(dtype) ? nd.complex(limit(nd.real(out)), limit(nd.imag(out))) : limit(out), dtype);
}
