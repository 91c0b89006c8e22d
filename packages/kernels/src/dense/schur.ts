// Francis's implicit QR iteration on a Hessenberg matrix that was normalised (`lahqr`).
//
// A real matrix stays real: it takes each shift together with its conjugate, and each pair of complex
// eigenvalues is left in a 2 × 2 block. So its real eigenvalues are exactly real, and the others exact pairs.
//
// If `basis` has rows it gathers the transformations. Otherwise only what the eigenvalues need is kept up to date: the
// block from row `low` to row `high`.
import type { Block, Int } from "./block.ts";
import { chaseBulge } from "./bulge.ts";
import { imaginaryOf, magnitudeOf, phaseIm, phaseRe, quotientIm, quotientRe, setComplex } from "./complex.ts";
import { cosineOf, rotateColumns, rotateComplexColumns, sineOf } from "./rotation.ts";
import { hypot, isSafeSquare, NEGLIGIBLE, powerOfTwoNear } from "./scalar.ts";

/** After each so many sweeps that find nothing, an arbitrary shift breaks any cycle. */
const STALL = 10;

// The rows of `pair`, a complex column of working space. They hold the eigenvalues of a 2 × 2 block.
const FIRST = 0;
/** The one nearer to the block's last entry, which is Wilkinson's shift. */
const SECOND = 1;
/** The first, less the block's last entry. */
const OFFSET = 2;
export const PAIR_ROWS = 3;

function solvePair(h: Block, i: Int, pair: Block): void {
  const lastRe = h.real(i + 1, i + 1);
  const lastIm = imaginaryOf(h, i + 1, i + 1);
  const halfRe = (h.real(i, i) - lastRe) / 2;
  const halfIm = (imaginaryOf(h, i, i) - lastIm) / 2;
  const size =
    Math.abs(halfRe) +
    Math.abs(halfIm) +
    Math.sqrt(magnitudeOf(h, i, i + 1)) * Math.sqrt(magnitudeOf(h, i + 1, i));
  const unit = isSafeSquare(size * size) ? 1 : powerOfTwoNear(size);
  const inverse = 1 / unit;
  const gapRe = halfRe * inverse;
  const gapIm = halfIm * inverse;
  const aboveRe = h.real(i, i + 1) * inverse;
  const aboveIm = imaginaryOf(h, i, i + 1) * inverse;
  const couplingRe = (aboveRe * h.real(i + 1, i) - aboveIm * imaginaryOf(h, i + 1, i)) * inverse;
  const couplingIm = (aboveRe * imaginaryOf(h, i + 1, i) + aboveIm * h.real(i + 1, i)) * inverse;
  const squareRe = gapRe * gapRe - gapIm * gapIm + couplingRe;
  const squareIm = 2 * gapRe * gapIm + couplingIm;
  // The root of a negative real number is a positive multiple of i.
  const modulus = squareIm === 0 ? Math.abs(squareRe) : hypot(squareRe, squareIm);
  const larger = Math.sqrt((modulus + Math.abs(squareRe)) / 2);
  const smaller = squareIm === 0 || larger === 0 ? 0 : squareIm / (2 * larger);
  const rootRe = squareRe >= 0 ? larger : Math.abs(smaller);
  const rootIm = squareRe >= 0 ? smaller : squareIm < 0 ? -larger : larger;
  // This sign avoids cancellation.
  const sign = gapRe * rootRe + gapIm * rootIm < 0 ? -1 : 1;
  const sumRe = gapRe + sign * rootRe;
  const sumIm = gapIm + sign * rootIm;
  const isZero = sumRe === 0 && sumIm === 0;
  const restRe = isZero ? 0 : quotientRe(couplingRe, couplingIm, sumRe, sumIm);
  const restIm = isZero ? 0 : quotientIm(couplingRe, couplingIm, sumRe, sumIm);
  setComplex(pair, FIRST, 0, lastRe + sumRe * unit, lastIm + sumIm * unit);
  setComplex(pair, SECOND, 0, lastRe - restRe * unit, lastIm - restIm * unit);
  setComplex(pair, OFFSET, 0, sumRe * unit, sumIm * unit);
}

function rotateNeighbours(a: Block, i: Int, cosine: number, sine: number, twist: number): void {
  if (a.imaginary === 0) rotateColumns(a, i, i + 1, cosine, sine);
  else rotateComplexColumns(a, i, i + 1, cosine, sine, twist);
}

/**
 * Rotates rows `i` and `i + 1` from column `left`, and then those columns, by the rotation that would clear entry
 * `(i + 1, left)` if `f` lay above it.
 */
function rotateBothSides(
  h: Block,
  basis: Block,
  low: Int,
  high: Int,
  i: Int,
  left: Int,
  fRe: number,
  fIm: number,
): void {
  const gRe = h.real(i + 1, left);
  const gIm = imaginaryOf(h, i + 1, left);
  const f = hypot(fRe, fIm);
  const g = hypot(gRe, gIm);
  const length = hypot(f, g);
  const cosine = cosineOf(f, length);
  const xRe = phaseRe(fRe, fIm);
  const xIm = phaseIm(fRe, fIm);
  const yRe = phaseRe(gRe, gIm);
  const yIm = phaseIm(gRe, gIm);
  const sine = sineOf(g, length) * (xRe * yRe + xIm * yIm);
  const twist = sineOf(g, length) * (xIm * yRe - xRe * yIm);
  const top = basis.rows > 0 ? 0 : low;
  const right = basis.rows > 0 ? h.columns : high + 1;
  rotateNeighbours(h.transpose.block(left, 0, right - left, h.rows), i, cosine, sine, twist);
  rotateNeighbours(h.block(top, 0, Math.min(i + 2, high) + 1 - top, h.columns), i, cosine, sine, -twist);
  rotateNeighbours(basis, i, cosine, sine, -twist);
}

/** Rotates the first eigenvector of the 2 × 2 block at `i`, which `pair` is for, onto its first axis. */
function triangulatePair(h: Block, basis: Block, i: Int, pair: Block): void {
  rotateBothSides(h, basis, i, i + 1, i, i, pair.real(OFFSET, 0), imaginaryOf(pair, OFFSET, 0));
  setComplex(h, i + 1, i, 0, 0);
}

/** Makes triangular a complex copy of the matrix that {@link iterateSchur} left of a real one (`rsf2csf`). */
export function triangulatePairs(h: Block, basis: Block, pair: Block): void {
  for (let i = 0; i < h.rows - 1; i++) {
    if (h.real(i + 1, i) === 0) continue;
    solvePair(h, i, pair);
    triangulatePair(h, basis, i, pair);
  }
}

/** Writes the eigenvalues of the 2 × 2 block at `i`, and makes it triangular unless that would make it complex. */
function finishSchurPair(h: Block, basis: Block, i: Int, values: Block, pair: Block): void {
  solvePair(h, i, pair);
  const re = pair.real(FIRST, 0);
  const im = imaginaryOf(pair, FIRST, 0);
  setComplex(values, i, 0, re, im);
  if (h.imaginary === 0 && im !== 0) {
    setComplex(values, i + 1, 0, re, -im);
    return;
  }
  setComplex(values, i + 1, 0, pair.real(SECOND, 0), imaginaryOf(pair, SECOND, 0));
  if (basis.rows > 0) triangulatePair(h, basis, i, pair);
}

/** Whether the entry to the left of the diagonal in row `i` can be taken for 0. */
function isNegligible(h: Block, i: Int, high: Int, isStalled: boolean): boolean {
  const below = magnitudeOf(h, i, i - 1);
  if (below <= NEGLIGIBLE) return true;
  let nearby = magnitudeOf(h, i - 1, i - 1) + magnitudeOf(h, i, i);
  if (nearby === 0 || isStalled)
    nearby += (i > 1 ? magnitudeOf(h, i - 1, i - 2) : 0) + (i < high ? magnitudeOf(h, i + 1, i) : 0);
  if (!(below <= Number.EPSILON * nearby)) return false;
  // Ahues and Tisseur's stricter test keeps the small eigenvalues of a graded matrix accurate.
  const gap = hypot(h.real(i - 1, i - 1) - h.real(i, i), imaginaryOf(h, i - 1, i - 1) - imaginaryOf(h, i, i));
  return isStalled || below * magnitudeOf(h, i - 1, i) <= Number.EPSILON * gap * magnitudeOf(h, i, i);
}

/** Leaves the shift in the second row of `pair`. */
function chooseShift(h: Block, low: Int, high: Int, sweeps: Int, pair: Block): void {
  const stalls = (sweeps / STALL) | 0;
  if (stalls * STALL !== sweeps) {
    solvePair(h, high - 1, pair);
    return;
  }
  const corner = (stalls & 1) === 0 ? low : high;
  const row = corner === low ? low + 1 : high - 1;
  const size = magnitudeOf(h, row, row - 1) + magnitudeOf(h, row + 1, row);
  setComplex(
    pair,
    SECOND,
    0,
    h.real(corner, corner) + 0.75 * size,
    imaginaryOf(h, corner, corner) + 0.66 * size,
  );
}

/** A step with a shift and its conjugate. It begins from the first column of their polynomial, up to scale. */
function sweepReal(h: Block, basis: Block, low: Int, high: Int, re: number, im: number, work: Block): void {
  const gap = h.real(low, low) - re;
  const size = Math.abs(gap) + Math.abs(im) + Math.abs(h.real(low + 1, low));
  const below = h.real(low + 1, low) / size;
  const x = below * h.real(low, low + 1) + gap * (gap / size) + im * (im / size);
  const y = below * (gap + (h.real(low + 1, low + 1) - re));
  chaseBulge(h, basis, low, high, x, y, below * h.real(low + 2, low + 1), work);
}

/** Makes a bulge at the top of the block, and chases it off the bottom by rotations. */
function sweepComplex(h: Block, basis: Block, low: Int, high: Int, re: number, im: number): void {
  rotateBothSides(h, basis, low, high, low, low, h.real(low, low) - re, imaginaryOf(h, low, low) - im);
  for (let i = low + 1; i < high; i++) {
    rotateBothSides(h, basis, low, high, i, i - 1, h.real(i, i - 1), imaginaryOf(h, i, i - 1));
    setComplex(h, i + 1, i - 1, 0, 0);
  }
}

/** The most sweeps that finding one eigenvalue may take. */
export function schurSweepLimit(order: Int): Int {
  return 30 * Math.max(order, 10);
}

/**
 * Writes the eigenvalues, in the order in which they come to lie on the diagonal. `work` is that of {@link chaseBulge}.
 *
 * @returns how many were left to find at the limit of sweeps, which is 0 if it converged.
 */
export function iterateSchur(h: Block, basis: Block, values: Block, pair: Block, work: Block): Int {
  let sweeps = 0;
  for (let high = h.rows - 1; high >= 0; ) {
    let low = high;
    while (low > 0 && !isNegligible(h, low, high, sweeps >= STALL)) low--;
    if (low > 0) setComplex(h, low, low - 1, 0, 0);
    if (low >= high - 1) {
      if (low === high) setComplex(values, low, 0, h.real(low, low), imaginaryOf(h, low, low));
      else finishSchurPair(h, basis, low, values, pair);
      high = low - 1;
      sweeps = 0;
      continue;
    }
    if (sweeps === schurSweepLimit(h.rows)) return high + 1;
    sweeps++;
    chooseShift(h, low, high, sweeps, pair);
    const re = pair.real(SECOND, 0);
    const im = imaginaryOf(pair, SECOND, 0);
    if (h.imaginary === 0) sweepReal(h, basis, low, high, re, im, work);
    else sweepComplex(h, basis, low, high, re, im);
  }
  return 0;
}
