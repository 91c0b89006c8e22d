// Checks and factors a covariance matrix, so that independent draws can be given that covariance.
import { currentAddon, ProcedureJob } from "@ndkit/engine";
import { factorReproducibly } from "@ndkit/kernels/dense";
import { ArgumentError } from "@ndkit/primitives";

/** A row-major `n × n` matrix. */
export interface Square {
  readonly items: Float64Array;
  readonly n: number;
}

/** The product of the first `count` items of two rows. */
function rowProduct({ items, n }: Square, i: number, j: number, count: number): number {
  let sum = 0;
  for (let k = 0; k < count; k++) sum += items[i * n + k] * items[j * n + k];
  return sum;
}

/** Less than this share of a variable's variance, once the others have explained their part, is rounding. */
const noiseOf = (n: number) => 4 * n * Number.EPSILON;

/**
 * Gives false at a variable with no variance of its own. This is not linalg's Cholesky factor, whose rounding depends on
 * the backend, and could then decide which factor a nearly singular matrix gets.
 */
function factorInOrder({ items, n }: Square, result: Float64Array): boolean {
  const addon = currentAddon();
  result.fill(0);
  if (addon === undefined) return factorReproducibly(items, result, n, noiseOf(n)) === n;
  const job = new ProcedureJob(addon, "factorReproducibly")
    .addList(items, 0, n * n)
    .addList(result, 0, n * n);
  return job.addNumber(n).addNumber(noiseOf(n)).run() === n;
}

/** Says whether an error in item `[i, j]` may come from rounding. */
type Tolerance = (error: number, i: number, j: number) => boolean;

function toleranceOf({ items, n }: Square, slack: number): Tolerance {
  const deviations: number[] = [];
  for (let i = 0; i < n; i++) deviations.push(Math.sqrt(Math.abs(items[i * n + i])));
  // A variance that should be 0 may have picked up rounding errors from the largest one.
  const floor = deviations.reduce((a, b) => Math.max(a, b), 0) ** 2 * (4 * Number.EPSILON);
  return (error, i, j) => Math.abs(error) <= slack * deviations[i] * deviations[j] + floor;
}

function checkSymmetric(op: string, { items, n }: Square, isNegligible: Tolerance): void {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) {
      const below = items[i * n + j];
      const above = items[j * n + i];
      if (below === above || isNegligible(below - above, i, j)) continue;
      throw new ArgumentError(
        `${op}: cov must be symmetric, but has ${below} at [${i}, ${j}] and ${above} at [${j}, ${i}]`,
      );
    }
  }
}

/** Cholesky's method with pivoting: the largest variances are taken first, or rounding errors would grow. */
function factorSingular(op: string, cov: Square, result: Float64Array, isNegligible: Tolerance): void {
  const { items, n } = cov;
  const factor = { items: result.fill(0), n };
  const variances = Float64Array.from({ length: n }, (_, i) => items[i * n + i]);
  let rest = [...variances.keys()];
  for (let column = 0; column < n; column++) {
    const candidates = rest.filter((i) => variances[i] > noiseOf(n) * Math.abs(items[i * n + i]));
    if (candidates.length === 0) break;
    const pivot = candidates.reduce((best, i) => (variances[i] > variances[best] ? i : best));
    const deviation = Math.sqrt(variances[pivot]);
    result[pivot * n + column] = deviation;
    rest = rest.filter((i) => i !== pivot);
    for (const i of rest) {
      const item = (items[i * n + pivot] - rowProduct(factor, i, pivot, column)) / deviation;
      result[i * n + column] = item;
      variances[i] -= item * item;
    }
  }
  for (const i of rest) {
    for (const j of rest) {
      if (isNegligible(items[i * n + j] - rowProduct(factor, i, j, n - rest.length), i, j)) continue;
      throw new ArgumentError(
        `${op}: cov must be positive semi-definite, but gives a negative variance to a mix that includes variable ${i}`,
      );
    }
  }
}

/**
 * Fills `result` with a matrix whose product with its own transpose is `cov`. It is lower triangular, unless `cov` is
 * singular.
 *
 * @param slack The error allowed in a correlation.
 * @throws {@link ArgumentError} unless the matrix is symmetric and positive semi-definite.
 */
export function factorCovariance(op: string, cov: Square, result: Float64Array, slack: number): void {
  const isNegligible = toleranceOf(cov, slack);
  checkSymmetric(op, cov, isNegligible);
  if (!factorInOrder(cov, result)) factorSingular(op, cov, result, isNegligible);
}
