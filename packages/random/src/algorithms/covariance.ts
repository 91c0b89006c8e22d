// Factors a covariance matrix by Cholesky's method, so that independent draws can be given that covariance.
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

/**
 * Builds the factor a column at a time, each from the variable that `choose` names, until it names none.
 * Returns the variables that are left.
 *
 * @param choose Gets the variables that have more variance left than rounding explains, and that variance.
 */
function eliminate(
  cov: Square,
  factor: Square,
  choose: (candidates: number[], variances: Float64Array, column: number) => number | undefined,
): number[] {
  const { n } = cov;
  const variances = Float64Array.from({ length: n }, (_, i) => cov.items[i * n + i]);
  const noise = variances.map((variance) => 4 * n * Number.EPSILON * Math.abs(variance));
  let rest = [...variances.keys()];
  factor.items.fill(0);
  for (let column = 0; column < n; column++) {
    const pivot = choose(
      rest.filter((i) => variances[i] > noise[i]),
      variances,
      column,
    );
    if (pivot === undefined) break;
    const deviation = Math.sqrt(variances[pivot]);
    factor.items[pivot * n + column] = deviation;
    rest = rest.filter((i) => i !== pivot);
    for (const i of rest) {
      const item = (cov.items[i * n + pivot] - rowProduct(factor, i, pivot, column)) / deviation;
      factor.items[i * n + column] = item;
      variances[i] -= item * item;
    }
  }
  return rest;
}

/**
 * Fills `result` with a matrix whose product with its own transpose is `cov`. It is lower triangular, unless
 * `cov` is singular: then the largest variances are taken first, or rounding errors would grow.
 *
 * @param slack The error allowed in a correlation.
 * @throws {@link ArgumentError} unless the matrix is symmetric and positive semi-definite.
 */
export function factorCovariance(op: string, cov: Square, result: Float64Array, slack: number): void {
  const { items, n } = cov;
  const deviations = Array.from({ length: n }, (_, i) => Math.sqrt(Math.abs(items[i * n + i])));
  // A variance that should be 0 may have picked up rounding errors from the largest one.
  const floor = deviations.reduce((a, b) => Math.max(a, b), 0) ** 2 * (4 * Number.EPSILON);
  const isNegligible = (error: number, i: number, j: number) =>
    Math.abs(error) <= slack * deviations[i] * deviations[j] + floor;

  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) {
      const [below, above] = [items[i * n + j], items[j * n + i]];
      if (isNegligible(below - above, i, j)) continue;
      throw new ArgumentError(
        `${op}: cov must be symmetric, but has ${below} at [${i}, ${j}] and ${above} at [${j}, ${i}]`,
      );
    }
  }

  const factor = { items: result, n };
  const inOrder = (candidates: number[], _: Float64Array, column: number) =>
    candidates[0] === column ? column : undefined;
  if (eliminate(cov, factor, inOrder).length === 0) return;

  const rest = eliminate(cov, factor, (candidates, variances) => {
    return candidates.reduce((best, i) => (variances[i] > variances[best] ? i : best), candidates[0]);
  });
  for (const i of rest) {
    for (const j of rest) {
      if (isNegligible(items[i * n + j] - rowProduct(factor, i, j, n - rest.length), i, j)) continue;
      throw new ArgumentError(
        `${op}: cov must be positive semi-definite, but gives a negative variance to a mix that includes variable ${i}`,
      );
    }
  }
}
