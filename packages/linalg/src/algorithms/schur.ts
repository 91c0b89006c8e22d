// Francis's implicit QR iteration on a Hessenberg matrix, by rotations.
//
// A real matrix stays real: it takes a complex shift together with its conjugate, and each pair of complex
// eigenvalues is left in a 2 × 2 block. So its real eigenvalues are exactly real, and the others exact pairs.
import { ConvergenceError } from "../errors.ts";
import { NEGLIGIBLE } from "../matrix/entries.ts";
import { GivensRotation } from "../matrix/givens.ts";
import type { Matrix } from "../matrix/matrix.ts";
import {
  conjugate,
  isSafeSquare,
  magnitude,
  minus,
  over,
  plus,
  powerOfTwoNear,
  type Scalar,
  scalar,
  scaled,
  squareRoot,
  times,
  ZERO,
} from "../matrix/scalar.ts";

const MAX_SWEEPS_PER_ROW = 30;
/** After each so many sweeps that find nothing, an arbitrary shift breaks any cycle. */
const STALL = 10;

const rotation = new GivensRotation();

/** The eigenvalues of the 2 × 2 block at `i`. `offset` is the first less the block's last entry. */
function blockEigenvalues(h: Matrix, i: number): { first: Scalar; second: Scalar; offset: Scalar } {
  const above = h.get(i, i + 1);
  const below = h.get(i + 1, i);
  const last = h.get(i + 1, i + 1);
  const halfGap = scaled(minus(h.get(i, i), last), 0.5);
  const size = magnitude(halfGap) + Math.sqrt(magnitude(above)) * Math.sqrt(magnitude(below));
  const unit = isSafeSquare(size * size) ? 1 : powerOfTwoNear(size);
  const gap = scaled(halfGap, 1 / unit);
  const coupling = scaled(times(scaled(above, 1 / unit), below), 1 / unit);
  const root = squareRoot(plus(times(gap, gap), coupling));
  // The sign that avoids cancellation also makes the second eigenvalue the one nearer to the last entry.
  const sum = gap.re * root.re + gap.im * root.im < 0 ? minus(gap, root) : plus(gap, root);
  const offset = scaled(sum, unit);
  const second = magnitude(sum) === 0 ? last : minus(last, scaled(over(coupling, sum), unit));
  return { first: plus(last, offset), second, offset };
}

export class SchurIteration {
  readonly #h: Matrix;
  /** Gathers the rotations. Without it, only what the eigenvalues need is kept up to date. */
  readonly #basis: Matrix | undefined;
  /** The first and last rows of the block that is being worked on. */
  #low = 0;
  #high: number;

  constructor(h: Matrix, basis: Matrix | undefined) {
    this.#h = h;
    this.#basis = basis;
    this.#high = h.rows - 1;
  }

  /** Applies the rotation to rows `i` and `i + 1` from column `left`, and to those columns down to row `bottom`. */
  #rotate(i: number, left: number, bottom: number): void {
    const h = this.#h;
    const basis = this.#basis;
    rotation.rotateRows(h, i, i + 1, left, basis ? h.columns : this.#high + 1);
    rotation.rotateColumns(h, i, i + 1, basis ? 0 : this.#low, bottom + 1);
    if (basis) rotation.rotateColumns(basis, i, i + 1);
  }

  /** Whether the entry to the left of the diagonal in row `i` can be taken for 0. */
  #isNegligible(i: number, isStalled: boolean): boolean {
    const h = this.#h;
    const below = h.magnitude(i, i - 1);
    if (below <= NEGLIGIBLE) return true;
    let nearby = h.magnitude(i - 1, i - 1) + h.magnitude(i, i);
    if (nearby === 0 || isStalled)
      nearby += (i > 1 ? h.magnitude(i - 1, i - 2) : 0) + (i < this.#high ? h.magnitude(i + 1, i) : 0);
    if (!(below <= Number.EPSILON * nearby)) return false;
    // Ahues and Tisseur's stricter test keeps the small eigenvalues of a graded matrix accurate.
    const gap = magnitude(minus(h.get(i - 1, i - 1), h.get(i, i)));
    return isStalled || below * h.magnitude(i - 1, i) <= Number.EPSILON * gap * h.magnitude(i, i);
  }

  #chooseShift(sweeps: number): Scalar {
    const h = this.#h;
    const low = this.#low;
    const high = this.#high;
    if (sweeps % STALL !== 0) return blockEigenvalues(h, high - 1).second;
    const isAtTop = sweeps % (2 * STALL) === 0;
    const [corner, row] = isAtTop ? [low, low + 1] : [high, high - 1];
    const size = h.magnitude(row, row - 1) + h.magnitude(row + 1, row);
    return plus(h.get(corner, corner), scalar(0.75 * size, 0.66 * size));
  }

  /** The non-zero start of the first column of `H − shift`, or of its product with `H − conj(shift)`, up to scale. */
  #firstColumn(shift: Scalar): Scalar[] {
    const h = this.#h;
    const i = this.#low;
    if (h.isComplex || shift.im === 0) return [minus(h.get(i, i), shift), h.get(i + 1, i)];
    const gap = h.real(i, i) - shift.re;
    const size = Math.abs(gap) + Math.abs(shift.im) + Math.abs(h.real(i + 1, i));
    const below = h.real(i + 1, i) / size;
    return [
      scalar(below * h.real(i, i + 1) + gap * (gap / size) + shift.im * (shift.im / size)),
      scalar(below * (gap + (h.real(i + 1, i + 1) - shift.re))),
      scalar(below * h.real(i + 2, i + 1)),
    ];
  }

  /** Makes a bulge at the top of the block, and chases it off the bottom. */
  #sweep(shift: Scalar): void {
    const h = this.#h;
    const low = this.#low;
    const high = this.#high;
    const start = this.#firstColumn(shift);
    const bulge = start.length - 1;
    if (bulge === 2) {
      start[1] = scalar(rotation.generate(start[1].re, start[2].re));
      this.#rotate(low + 1, low, Math.min(low + 3, high));
    }
    rotation.generateComplex(start[0], start[1]);
    this.#rotate(low, low, Math.min(low + bulge + 1, high));
    for (let column = low; column < high - 1; column++) {
      const lowest = Math.min(column + bulge + 1, high);
      for (let row = lowest; row > column + 1; row--) {
        if (h.isComplex) rotation.generateComplex(h.get(row - 1, column), h.get(row, column));
        else rotation.generate(h.real(row - 1, column), h.real(row, column));
        this.#rotate(row - 1, column, Math.min(lowest + 1, high));
        h.setReal(row, column, 0);
      }
    }
  }

  /** Writes the eigenvalues of the 2 × 2 block at `i`, and makes it triangular unless that would make it complex. */
  #finishPair(i: number, values: Matrix): void {
    const h = this.#h;
    const { first, second, offset } = blockEigenvalues(h, i);
    const isConjugatePair = !h.isComplex && offset.im !== 0;
    values.set(i, 0, first);
    values.set(i + 1, 0, isConjugatePair ? conjugate(first) : second);
    if (!isConjugatePair) this.#triangulate(i, offset);
  }

  /** Rotates the first eigenvector of the 2 × 2 block at `i` onto its first axis. */
  #triangulate(i: number, offset: Scalar): void {
    rotation.generateComplex(offset, this.#h.get(i + 1, i));
    this.#rotate(i, i, i + 1);
    this.#h.set(i + 1, i, ZERO);
  }

  /** Makes triangular a complex copy of the matrix that {@link run} left of a real one. */
  triangulatePairs(): void {
    for (let i = 0; i < this.#high; i++) {
      if (this.#h.real(i + 1, i) !== 0) this.#triangulate(i, blockEigenvalues(this.#h, i).offset);
    }
  }

  /** Writes the eigenvalues, in the order in which they come to lie on the diagonal. */
  run(values: Matrix): void {
    const h = this.#h;
    const limit = MAX_SWEEPS_PER_ROW * Math.max(h.rows, 10);
    for (let sweeps = 0; this.#high >= 0; ) {
      let low = this.#high;
      while (low > 0 && !this.#isNegligible(low, sweeps >= STALL)) low--;
      if (low > 0) h.set(low, low - 1, ZERO);
      this.#low = low;
      if (low < this.#high - 1) {
        if (sweeps++ === limit)
          throw new ConvergenceError(`did not converge in ${limit} sweeps of QR iteration`);
        this.#sweep(this.#chooseShift(sweeps));
        continue;
      }
      if (low === this.#high) values.set(low, 0, h.get(low, low));
      else this.#finishPair(low, values);
      this.#high = low - 1;
      sweeps = 0;
    }
  }
}
