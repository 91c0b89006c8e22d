import { apply, castView, composite, concatViews, reduce, unlikely, type View } from "@ndkit/engine";
import { workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import {
  type CorrectionOptions,
  commonDType,
  inSafeUnits,
  isRecord,
  numericDType,
  readCorrection,
  readNumbers,
  toView,
  unitsOf,
  viewOf,
} from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  checkFlag,
  checkOptions,
  type DType,
  isComplexDType,
  type NumericDType,
  promoteTypes,
  realDType,
} from "@ndkit/primitives";
import { formatShape, newaxis, ShapeError, span } from "@ndkit/shape";
import { checkReals, checkShapeIs, readInexactDType } from "./arguments.ts";
import { gram } from "./gram.ts";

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

const CORRCOEF_OPTIONS = ["rowvar", "dtype"];
const COV_OPTIONS = [...CORRCOEF_OPTIONS, "correction", "ddof", "bias", "fweights", "aweights"];
const OPTIONAL_ARRAYS = ["y", "fweights", "aweights"] as const;

type OptionalArray = (typeof OPTIONAL_ARRAYS)[number];

interface Params extends Omit<CovOptions, OptionalArray> {
  /** The names of the inputs that follow `x`. */
  readonly given: readonly OptionalArray[];
}

/** The arguments as a composite sees them. */
interface Call extends Params, Partial<Record<OptionalArray, View>> {
  readonly op: string;
  readonly x: View;
}

/** The options of either form of call, with `y` among them. */
function readOptions(op: string, second: unknown, third: unknown, known: string[]): CovOptions {
  if (third === undefined && isRecord(second)) {
    checkOptions(op, second, ["y", ...known]);
    return second;
  }
  checkOptions(op, third, known);
  return { ...(third as CovOptions), y: second as Operand };
}

/** @param compose Gives the matrix, in any dtype, from the variables as {@link variablesOf} gives them. */
function defineCovariance(op: string, known: string[], compose: (variables: View, call: Call) => NDArray) {
  const planned = composite(op, ([x, ...others], params: Params) => {
    const call = {
      ...params,
      ...Object.fromEntries(params.given.map((name, i) => [name, others[i]])),
      op,
      x,
    };
    const { variables, dtype } = variablesOf(call);
    const matrix = compose(variables, call);
    return castView(viewOf(matrix.size === 1 ? matrix.reshape([]) : matrix), dtype);
  });
  return (x: Operand, second: unknown, third: unknown): NDArray => {
    const options = readOptions(op, second, third, known);
    const given = OPTIONAL_ARRAYS.filter((name) => (options[name] ?? null) !== null);
    const inputs = [toView(op, x), ...given.map((name) => toView(op, options[name]))];
    const { rowvar, dtype, correction, ddof, bias } = options;
    return new NDArray(apply(planned, inputs, { rowvar, dtype, correction, ddof, bias, given }));
  };
}

/** A matrix in the dtype to compute in, with a row for each variable, and the dtype of the result. */
function variablesOf({ op, x, y, rowvar, dtype: requested }: Call) {
  const inRows = checkFlag(op, "rowvar", rowvar, true);
  const views = y ? [x, y] : [x];
  for (const view of views) numericDType(op, view.dtype);
  const dtype = readInexactDType(op, requested, promoteTypes(op, commonDType(op, views), "float64"));
  const matrices = views.map((view) => {
    if (view.ndim > 2) {
      throw new ShapeError(`${op}: expected a vector or a matrix, received shape ${formatShape(view.shape)}`);
    }
    const items = new NDArray(view);
    return viewOf(view.ndim < 2 ? items.reshape([1, view.size]) : inRows ? items : items.T);
  });
  const [observed, alsoObserved = observed] = matrices.map(({ shape }) => shape[1]);
  if (observed !== alsoObserved) {
    throw new ShapeError(`${op}: x has ${observed} observations of each variable, but y has ${alsoObserved}`);
  }
  const working = workingDType(dtype);
  return { variables: y ? concatViews(op, matrices, 0, working) : castView(matrices[0], working), dtype };
}

function checkWeights(call: Call, name: "fweights" | "aweights", count: number): NDArray | undefined {
  const { op, [name]: given } = call;
  if (given === undefined) return undefined;
  const weights: NDArray = new NDArray(
    castView(checkShapeIs(op, name, checkReals(op, name, given), [count]), "float64"),
  );
  const isWhole = name === "fweights";
  const nearestValid = nd.clip(isWhole ? nd.floor(weights) : weights, 0, Number.MAX_VALUE);
  const isStray = weights.notEqual(nearestValid);
  if (!unlikely(viewOf(isStray))) return weights;
  const stray = readNumbers(given)[isStray.argmax().toNumber()];
  throw new ArgumentError(
    `${op}: ${name} must be ${isWhole ? "whole" : "finite"} numbers of at least 0, received ${stray}`,
  );
}

/** The weight of each observation, if they have any, their total, and what a sum of products is divided by. */
function weigh(
  call: Call,
  count: number,
): { weights?: NDArray; total: NDArray | number; divisor: NDArray | number } {
  const { op } = call;
  const isBiased = checkFlag(op, "bias", call.bias);
  const correction = readCorrection(op, call, isBiased ? 0 : 1);
  if (isBiased && correction !== 0) {
    throw new ArgumentError(`${op}: bias means a correction of 0, received ${correction}`);
  }
  const frequencies = checkWeights(call, "fweights", count);
  let reliabilities = checkWeights(call, "aweights", count);
  // Only their ratios matter, and their squares must stay in range.
  if (reliabilities && count > 0)
    reliabilities = reliabilities.divide(new NDArray(unitsOf(viewOf(reliabilities), [0], "float64")));
  const weights: NDArray | undefined =
    frequencies && reliabilities ? frequencies.multiply(reliabilities) : (frequencies ?? reliabilities);
  if (weights === undefined) return { total: count, divisor: Math.max(count - correction, 0) };
  const total = weights.sum();
  if (count > 0 && unlikely(viewOf(total.equal(0))))
    throw new ArgumentError(`${op}: the weights must not all be 0`);
  const excess = reliabilities
    ? nd.vecdot(weights, reliabilities).divide(total).multiply(correction)
    : correction;
  return { weights, total, divisor: total.subtract(excess).maximum(0) };
}

/**
 * The covariance matrix of the variables, each divided by its unit if there are `units`. The means are taken out
 * first, so that a large offset costs no accuracy.
 */
function covariances(variables: View, call: Call): { out: NDArray; units?: NDArray } {
  const dtype = variables.dtype as NumericDType;
  const [rows, count] = variables.shape;
  const { weights, total, divisor } = weigh(call, count);
  const weighted = (items: NDArray): NDArray => (weights ? items.multiply(weights, { dtype }) : items);
  const meansOf = (items: NDArray): NDArray =>
    weighted(items).sum({ axis: 1, keepdims: true }).divide(total, { dtype });
  let gaps: NDArray = new NDArray(variables);
  const { units } = inSafeUnits(variables, [1], dtype, (view) => {
    const items = new NDArray(view);
    gaps = items.subtract(meansOf(items));
    // The first mean is rounded, and what that leaves of a constant variable would pass for variance.
    gaps.subtract(meansOf(gaps), { out: gaps });
    const squares = reduce("squaredMagnitude", dtype, [viewOf(gaps)], [1], [rows, 1]);
    return weights ? viewOf(nd.multiply(new NDArray(squares), total, { dtype: realDType(dtype) })) : squares;
  });
  const out: NDArray = gram(gaps, weighted(gaps));
  return {
    out: out.divide(divisor, { out, dtype }),
    units: units && new NDArray(castView(units, "float64")),
  };
}

const applyCov = defineCovariance("cov", COV_OPTIONS, (variables, call) => {
  const { out, units } = covariances(variables, call);
  // The smaller unit goes first, so that the product overflows only if the covariance does.
  return units ? out.multiply(units.minimum(units.T)).multiply(units.maximum(units.T)) : out;
});

const applyCorrcoef = defineCovariance("corrcoef", CORRCOEF_OPTIONS, (variables, call) => {
  const { out } = covariances(variables, call);
  const diagonal = out.reshape(-1).slice(span(0, out.size, out.shape[0] + 1), newaxis);
  const spreads = nd.real(diagonal).sqrt();
  out.divide(spreads, { out }).divide(spreads.T, { out });
  // Rounding can carry a perfect correlation past 1.
  const limit = (part: NDArray): NDArray => nd.clip(part, -1, 1);
  return isComplexDType(out.dtype) ? nd.complex(limit(nd.real(out)), limit(nd.imag(out))) : limit(out);
});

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
  checkArity("cov", arguments, 3);
  return applyCov(x, second, third);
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
  checkArity("corrcoef", arguments, 3);
  return applyCorrcoef(x, second, third);
}
