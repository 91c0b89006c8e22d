// QR iteration on real tridiagonal and bidiagonal matrices. It finds values alone at any size, and vectors for
// the small blocks that divide and conquer leaves. The matrix must come from one that was normalised.
import { ConvergenceError } from "../errors.ts";
import { NEGLIGIBLE } from "../matrix/entries.ts";
import { GivensRotation } from "../matrix/givens.ts";
import type { Matrix } from "../matrix/matrix.ts";
import { hypot } from "../matrix/scalar.ts";
import type { Band } from "./reductions.ts";

/** Two or three are usual. */
const MAX_SWEEPS_PER_VALUE = 60;

/** A block with no zero off its diagonal, as it is swept: from `first` to `last`, in either direction. */
interface Run {
  readonly first: number;
  readonly last: number;
  readonly step: number;
  /** The entry between places `i` and `i + step` is `offDiagonal[i + link]`. */
  readonly link: number;
}

/** Calls `advance` on the last block that is left, until only the diagonal is. */
function iterate({ diagonal, offDiagonal }: Band, advance: (run: Run) => void): void {
  const limit = MAX_SWEEPS_PER_VALUE * diagonal.length;
  let previousLow = diagonal.length;
  let isDownwards = true;
  for (let high = diagonal.length - 1, sweeps = 0; high > 0; ) {
    if (offDiagonal[high - 1] === 0) {
      high--;
      continue;
    }
    if (sweeps++ === limit) throw new ConvergenceError(`did not converge in ${limit} sweeps of QR iteration`);
    let low = high - 1;
    while (low > 0 && offDiagonal[low - 1] !== 0) low--;
    // A graded block converges well only if it is swept from its large end.
    if (high < previousLow) isDownwards = Math.abs(diagonal[low]) >= Math.abs(diagonal[high]);
    previousLow = low;
    advance(
      isDownwards
        ? { first: low, last: high, step: 1, link: 0 }
        : { first: high, last: low, step: -1, link: -1 },
    );
  }
}

const rotation = new GivensRotation();

/** Jacobi's rotation, which makes a 2 × 2 block diagonal at once. */
function finishPair({ diagonal, offDiagonal }: Band, i: number, vectors: Matrix | undefined): void {
  const coupling = offDiagonal[i];
  const halfGap = (diagonal[i + 1] - diagonal[i]) / 2;
  const tangent = coupling / (halfGap + (halfGap < 0 ? -1 : 1) * hypot(halfGap, coupling));
  diagonal[i] -= tangent * coupling;
  diagonal[i + 1] += tangent * coupling;
  offDiagonal[i] = 0;
  if (vectors === undefined) return;
  rotation.generate(1, -tangent);
  rotation.rotateColumns(vectors, i, i + 1);
}

/** One implicit QR step with Wilkinson's shift. */
function sweepTridiagonal(
  { diagonal, offDiagonal }: Band,
  { first, last, step, link }: Run,
  vectors?: Matrix,
) {
  const coupling = offDiagonal[last - step + link];
  const halfGap = (diagonal[last - step] - diagonal[last]) / 2;
  const shift =
    diagonal[last] - (coupling * coupling) / (halfGap + (halfGap < 0 ? -1 : 1) * hypot(halfGap, coupling));
  let kept = diagonal[first] - shift;
  let bulge = offDiagonal[first + link];
  for (let i = first; i !== last; i += step) {
    const length = rotation.generate(kept, bulge);
    const { cosine, sine } = rotation;
    if (i !== first) offDiagonal[i - step + link] = length;
    const between = offDiagonal[i + link];
    const transfer = (diagonal[i + step] - diagonal[i]) * sine + 2 * cosine * between;
    diagonal[i] += sine * transfer;
    diagonal[i + step] -= sine * transfer;
    kept = cosine * transfer - between;
    if (i + step !== last) {
      bulge = sine * offDiagonal[i + step + link];
      offDiagonal[i + step + link] *= cosine;
    }
    if (vectors !== undefined) rotation.rotateColumns(vectors, i, i + step);
  }
  offDiagonal[last - step + link] = kept;
}

/** Leaves the eigenvalues on the diagonal, in no order, and multiplies `vectors` by the eigenvectors. */
export function iterateTridiagonal(band: Band, vectors?: Matrix): void {
  const { diagonal, offDiagonal } = band;
  iterate(band, (run) => {
    const { first, last, step, link } = run;
    let hasSplit = false;
    for (let i = first; i !== last; i += step) {
      const limit = (Number.EPSILON / 2) ** 2 * Math.abs(diagonal[i] * diagonal[i + step]) + NEGLIGIBLE ** 2;
      if (!(offDiagonal[i + link] * offDiagonal[i + link] <= limit)) continue;
      offDiagonal[i + link] = 0;
      hasSplit = true;
    }
    if (hasSplit) return;
    if (first + step === last) finishPair(band, first + link, vectors);
    else sweepTridiagonal(band, run, vectors);
  });
}

/** The vectors that the two rotations of each step of a sweep are applied to. */
interface Sides {
  readonly leading?: Matrix;
  readonly trailing?: Matrix;
}

/** One implicit QR step on `BᵀB`, with the square of `shift`, done on B itself (Golub and Kahan). */
function sweepShifted(
  { diagonal, offDiagonal }: Band,
  run: Run,
  shift: number,
  { leading, trailing }: Sides,
) {
  const { first, last, step, link } = run;
  let kept = (Math.abs(diagonal[first]) - shift) * (Math.sign(diagonal[first]) + shift / diagonal[first]);
  let bulge = offDiagonal[first + link];
  for (let i = first; i !== last; i += step) {
    const next = i + step;
    const length = rotation.generate(kept, bulge);
    if (leading !== undefined) rotation.rotateColumns(leading, i, next);
    if (i !== first) offDiagonal[i - step + link] = length;
    const between = rotation.cosine * offDiagonal[i + link] - rotation.sine * diagonal[i];
    const below = rotation.cosine * diagonal[next];
    kept = rotation.cosine * diagonal[i] + rotation.sine * offDiagonal[i + link];

    diagonal[i] = rotation.generate(kept, rotation.sine * diagonal[next]);
    if (trailing !== undefined) rotation.rotateColumns(trailing, i, next);
    kept = rotation.cosine * between + rotation.sine * below;
    diagonal[next] = rotation.cosine * below - rotation.sine * between;
    if (next === last) break;
    bulge = rotation.sine * offDiagonal[next + link];
    offDiagonal[next + link] *= rotation.cosine;
  }
  offDiagonal[last - step + link] = kept;
}

const secondRotation = new GivensRotation();

/** Demmel and Kahan's step with no shift. It subtracts nothing, so tiny singular values keep their digits. */
function sweepUnshifted({ diagonal, offDiagonal }: Band, run: Run, { leading, trailing }: Sides): void {
  const { first, last, step, link } = run;
  rotation.generate(1, 0);
  secondRotation.generate(1, 0);
  for (let i = first; i !== last; i += step) {
    const length = rotation.generate(diagonal[i] * rotation.cosine, offDiagonal[i + link]);
    if (i !== first) offDiagonal[i - step + link] = secondRotation.sine * length;
    diagonal[i] = secondRotation.generate(secondRotation.cosine * length, diagonal[i + step] * rotation.sine);
    if (leading !== undefined) rotation.rotateColumns(leading, i, i + step);
    if (trailing !== undefined) secondRotation.rotateColumns(trailing, i, i + step);
  }
  const remainder = diagonal[last] * rotation.cosine;
  diagonal[last] = remainder * secondRotation.cosine;
  offDiagonal[last - step + link] = remainder * secondRotation.sine;
}

function smallerSingularValue(first: number, between: number, second: number): number {
  const [a, b] = [Math.abs(first), Math.abs(second)];
  return (a / (hypot(a + b, between) + hypot(a - b, between))) * 2 * b;
}

const BIDIAGONAL_TOLERANCE = 4 * Number.EPSILON;

/**
 * Leaves the singular values on the diagonal, in no order and with either sign, and multiplies `left` and
 * `right` by the singular vectors.
 */
export function iterateBidiagonal(band: Band, left?: Matrix, right?: Matrix): void {
  const { diagonal, offDiagonal } = band;
  iterate(band, (run) => {
    const { first, last, step, link } = run;
    const end = last - step + link;
    if (Math.abs(offDiagonal[end]) <= BIDIAGONAL_TOLERANCE * Math.abs(diagonal[last])) {
      offDiagonal[end] = 0;
      return;
    }
    // `bound` estimates the least singular value of the part that has been passed.
    let bound = Math.abs(diagonal[first]);
    let smallest = bound;
    let largest = bound;
    for (let i = first; i !== last; i += step) {
      const between = Math.abs(offDiagonal[i + link]);
      if (between <= BIDIAGONAL_TOLERANCE * bound + NEGLIGIBLE) {
        offDiagonal[i + link] = 0;
        return;
      }
      const next = Math.abs(diagonal[i + step]);
      bound = next * (bound / (bound + between));
      if (bound < smallest) smallest = bound;
      if (between > largest) largest = between;
      if (next > largest) largest = next;
    }
    const sides = step > 0 ? { leading: right, trailing: left } : { leading: left, trailing: right };
    if (100 * diagonal.length * smallest <= largest) sweepUnshifted(band, run, sides);
    else
      sweepShifted(
        band,
        run,
        smallerSingularValue(diagonal[last - step], offDiagonal[end], diagonal[last]),
        sides,
      );
  });
}
