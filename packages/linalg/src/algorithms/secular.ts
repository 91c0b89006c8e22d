// The eigenvalues and eigenvectors of `diag(poles) + z zᵀ`. The eigenvalues are the roots of the secular
// function `1 + Σ z² / (pole − λ)`: one between each two poles, and one past the last.
//
// A root is found as a distance from its nearer pole, so that every `pole − λ` has full relative accuracy.
// The steps are Ren-Cang Li's. The vectors are Gu and Eisenstat's, orthogonal however close the roots are.
import type { Matrix } from "../matrix/matrix.ts";
import { newMatrix } from "../matrix/scratch.ts";

/** No root is nearer than this to a pole, once the problem has been scaled and deflated. */
const MIN_DISTANCE = 1e-100;
/** Then only bisection is used, which ends within about sixty more. */
const MAX_INTERPOLATIONS = 30;

/** A step squares the relative error, so one smaller than this leaves none. */
const LAST_CORRECTION = 2 ** -28;

/** The root of `c x² − a x + b` that lies between two poles, or else the one that lies past both. */
function quadraticRoot(a: number, b: number, c: number, isPastBoth: boolean): number {
  const root = (isPastBoth ? -1 : 1) * Math.sqrt(Math.abs(a * a - 4 * b * c));
  return a * root > 0 ? (2 * b) / (a + root) : (a - root) / (2 * c);
}

export class SecularEquation {
  readonly #values: Float64Array;
  readonly #z: Float64Array;
  readonly #isSquared: boolean;
  readonly #weights: Float64Array;
  /** The poles, less the one that is the origin. */
  readonly #shifted: Float64Array;
  /** The sums of the terms on the two sides of a root, and their derivatives. */
  readonly #sums = { left: 0.5, right: 0.5, leftSlope: 0.5, rightSlope: 0.5 };

  /**
   * @param values Ascending, well apart and at most about 1.
   * @param z With no negligible entry.
   * @param isSquared Whether the poles and roots are the squares of the values, as for singular values.
   */
  constructor(values: Float64Array, z: Float64Array, isSquared: boolean) {
    this.#values = values;
    this.#z = z;
    this.#isSquared = isSquared;
    this.#weights = z.map((entry) => entry * entry);
    this.#shifted = new Float64Array(z.length);
  }

  #moveOrigin(origin: number): void {
    const values = this.#values;
    const shifted = this.#shifted;
    const value = values[origin];
    if (this.#isSquared)
      for (let j = 0; j < values.length; j++) shifted[j] = (values[j] - value) * (values[j] + value);
    else for (let j = 0; j < values.length; j++) shifted[j] = values[j] - value;
  }

  /** The function's value at `x` past the origin. The poles before `split` count as those on the left. */
  #evaluate(x: number, split: number): number {
    const weights = this.#weights;
    const shifted = this.#shifted;
    let left = 0;
    let right = 0;
    let leftSlope = 0;
    let rightSlope = 0;
    for (let j = 0; j < split; j++) {
      const inverse = 1 / (shifted[j] - x);
      const term = weights[j] * inverse;
      left += term;
      leftSlope += term * inverse;
    }
    for (let j = weights.length - 1; j >= split; j--) {
      const inverse = 1 / (shifted[j] - x);
      const term = weights[j] * inverse;
      right += term;
      rightSlope += term * inverse;
    }
    const sums = this.#sums;
    sums.left = left;
    sums.right = right;
    sums.leftSlope = leftSlope;
    sums.rightSlope = rightSlope;
    return 1 + left + right;
  }

  /** Finds root `i` as a pole and a distance from it, and leaves the origin at that pole. */
  #findRoot(i: number): { origin: number; distance: number } {
    const weights = this.#weights;
    const shifted = this.#shifted;
    const sums = this.#sums;
    this.#moveOrigin(i);
    if (weights.length === 1) return { origin: 0, distance: weights[0] };
    const isLast = i === weights.length - 1;
    const split = isLast ? i : i + 1;
    let x = (isLast ? weights.reduce((sum, weight) => sum + weight) : shifted[i + 1]) / 2;
    let value = this.#evaluate(x, split);
    const origin = !isLast && value < 0 ? i + 1 : i;
    const side = origin === i ? 1 : -1;
    if (side < 0) this.#moveOrigin(origin);
    // The root's distance from the origin lies between these.
    let near = isLast && value < 0 ? x : MIN_DISTANCE;
    let far = isLast && value < 0 ? 4 * x : x;
    x *= side;

    // The first guess keeps the terms of the two nearest poles, and takes the others for a constant.
    const other = origin === split ? split - 1 : split;
    const gap = shifted[other];
    const constant = value + weights[origin] / x - weights[other] / (gap - x);
    x = quadraticRoot(
      constant * gap + weights[origin] + weights[other],
      weights[origin] * gap,
      constant,
      isLast,
    );

    let keepsWeight = true;
    for (let step = 0; ; step++) {
      const isInside = side * x >= near && side * x <= far;
      if (!isInside || step >= MAX_INTERPOLATIONS) x = side * Math.sqrt(near * far);
      const previous = value;
      value = this.#evaluate(x, split);
      if (side * value < 0) near = side * x;
      else far = side * x;
      const slope = sums.leftSlope + sums.rightSlope;
      const noise = Number.EPSILON * (1 + Math.abs(sums.left) + Math.abs(sums.right) + Math.abs(x) * slope);
      if (!(Math.abs(value) > noise && far - near > 2 * Number.EPSILON * far)) return { origin, distance: x };

      // The model has two poles. Its origin has either its true weight or that of its whole side.
      if (step > 0 && value * previous > 0 && Math.abs(value) > Math.abs(previous) / 10)
        keepsWeight = !keepsWeight;
      const sideSlope = origin === split ? sums.rightSlope : sums.leftSlope;
      const originSlope = keepsWeight ? weights[origin] / (x * x) : sideSlope;
      const [toOrigin, toOther] = [-x, gap - x];
      const correction = quadraticRoot(
        (toOrigin + toOther) * value - toOrigin * toOther * slope,
        toOrigin * toOther * value,
        value - toOrigin * originSlope - toOther * (slope - originSlope),
        isLast,
      );
      if (Math.abs(correction) <= LAST_CORRECTION * Math.abs(x)) return { origin, distance: x + correction };
      x += correction;
    }
  }

  /** The roots, ascending, and their eigenvectors as columns, not yet of length 1. */
  solve(): { roots: Float64Array; vectors: Matrix } {
    const values = this.#values;
    const shifted = this.#shifted;
    const isSquared = this.#isSquared;
    const size = values.length;
    const roots = new Float64Array(size);
    const vectors = newMatrix(size, size);
    const { data } = vectors.memory;
    // These become the z for which the computed roots are exact, by Löwner's formula.
    const exact = new Float64Array(size).fill(1);
    for (let i = 0; i < size; i++) {
      const { origin, distance } = this.#findRoot(i);
      roots[i] = isSquared ? Math.sqrt(values[origin] ** 2 + distance) : values[origin] + distance;
      const value = values[i];
      for (let j = 0, at = vectors.indexOf(0, i); j < size; j++, at++) {
        const difference = shifted[j] - distance;
        data[at] = difference;
        exact[j] *=
          j === i ? difference : difference / ((values[j] - value) * (isSquared ? values[j] + value : 1));
      }
    }
    for (let j = 0; j < size; j++) exact[j] = Math.sign(this.#z[j]) * Math.sqrt(Math.abs(exact[j]));
    for (let i = 0; i < size; i++) {
      for (let j = 0, at = vectors.indexOf(0, i); j < size; j++, at++) data[at] = exact[j] / data[at];
    }
    return { roots, vectors };
  }
}
