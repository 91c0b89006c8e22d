// QR iteration on real tridiagonal and bidiagonal matrices, which must come from one that was normalised. A band is two
// contiguous columns: the diagonal, and the entries beside it, with room for one more.
//
// A block with no zero off its diagonal is swept from `first` to `last`, in either direction. These are places in the
// band's data, as `i` is below, and the entry between `i` and `i + step` is at `i + link`.
import { type Block, type Int, mulAdd } from "./block.ts";
import { cosineOf, rotateColumns, sineOf } from "./rotation.ts";
import { hypot, NEGLIGIBLE } from "./scalar.ts";

const BIDIAGONAL_TOLERANCE = 4 * Number.EPSILON;

/** Of a symmetric 2 × 2 block: the tangent of Jacobi's rotation, which makes it diagonal. */
function tangentOf(first: number, coupling: number, second: number): number {
  const halfGap = (second - first) / 2;
  return coupling / (halfGap + (halfGap < 0 ? -1 : 1) * hypot(halfGap, coupling));
}

function finishPair(band: Block, i: Int, vectors: Block): void {
  const { data, offset, columnStride: link } = band;
  const coupling = data[i + link];
  const tangent = tangentOf(data[i], coupling, data[i + 1]);
  data[i] -= tangent * coupling;
  data[i + 1] += tangent * coupling;
  data[i + link] = 0;
  const length = Math.sqrt(1 + tangent * tangent);
  rotateColumns(vectors, i - offset, i + 1 - offset, 1 / length, -tangent / length);
}

/** Pal, Walker and Kahan's form of the step, on the squares of the cosines and sines. No step waits for a root (`sterf`). */
function sweepRootFree(band: Block, first: Int, last: Int, step: Int, link: Int, shift: number): void {
  const { data } = band;
  let cosine = 1;
  let sine = 0;
  let gamma = data[first] - shift;
  let p = gamma * gamma;
  for (let i = first; i !== last; i += step) {
    const between = data[i + link] * data[i + link];
    // The next `p` is a ratio that needs all the digits of this one, and of the cosine. Near underflow, 0 has more.
    if (p < 1e-305 + 1e-280 * between) {
      p = 0;
      gamma = 0;
    }
    const r = p + between;
    if (i !== first) data[i - step + link] = Math.sqrt(sine * r);
    const oldCosine = cosine;
    const oldGamma = gamma;
    const next = data[i + step];
    cosine = p / r;
    sine = between / r;
    gamma = mulAdd(cosine, next - shift, -oldGamma * sine);
    data[i] = oldGamma + (next - gamma);
    // This division need not wait for the others.
    p = p === 0 ? oldCosine * between : gamma * (gamma * (r / p));
  }
  data[last - step + link] = Math.sqrt(sine * p);
  data[last] = shift + gamma;
}

/** Splits the block if it can, and otherwise takes one implicit QR step with Wilkinson's shift. */
function advanceTridiagonal(band: Block, first: Int, last: Int, step: Int, link: Int, vectors: Block): void {
  const { data, offset } = band;
  let hasSplit = false;
  for (let i = first; i !== last; i += step) {
    const limit = (Number.EPSILON / 2) ** 2 * Math.abs(data[i] * data[i + step]) + NEGLIGIBLE ** 2;
    if (!(data[i + link] * data[i + link] <= limit)) continue;
    data[i + link] = 0;
    hasSplit = true;
  }
  if (hasSplit) return;
  if (first + step === last) {
    finishPair(band, Math.min(first, last), vectors);
    return;
  }
  const coupling = data[last - step + link];
  const shift = data[last] - coupling * tangentOf(data[last], coupling, data[last - step]);
  if (vectors.rows === 0) {
    sweepRootFree(band, first, last, step, link, shift);
    return;
  }
  let kept = data[first] - shift;
  let between = data[first + link];
  let bulge = between;
  let here = data[first];
  for (let i = first; i !== last; i += step) {
    const length = hypot(kept, bulge);
    const cosine = cosineOf(kept, length);
    const sine = sineOf(bulge, length);
    if (i !== first) data[i - step + link] = length;
    const next = data[i + step];
    const transfer = (next - here) * sine + 2 * between * cosine;
    data[i] = here + sine * transfer;
    here = next - sine * transfer;
    kept = cosine * transfer - between;
    if (i + step !== last) {
      bulge = sine * data[i + step + link];
      between = cosine * data[i + step + link];
    }
    rotateColumns(vectors, i - offset, i + step - offset, cosine, sine);
  }
  data[last] = here;
  data[last - step + link] = kept;
}

function smallerSingularValue(first: number, between: number, second: number): number {
  const a = Math.abs(first);
  const b = Math.abs(second);
  return (a / (hypot(a + b, between) + hypot(a - b, between))) * 2 * b;
}

/** One implicit QR step on `BᵀB`, done on B itself (Golub and Kahan). Each step rotates `leading`, and then `trailing`. */
function sweepShifted(
  band: Block,
  first: Int,
  last: Int,
  step: Int,
  link: Int,
  leading: Block,
  trailing: Block,
): void {
  const { data, offset } = band;
  const shift = smallerSingularValue(data[last - step], data[last - step + link], data[last]);
  let here = data[first];
  let kept = (Math.abs(here) - shift) * (Math.sign(here) + shift / here);
  let beside = data[first + link];
  let bulge = beside;
  for (let i = first; i !== last; i += step) {
    const next = i + step;
    let length = hypot(kept, bulge);
    let cosine = cosineOf(kept, length);
    let sine = sineOf(bulge, length);
    if (leading.rows > 0) rotateColumns(leading, i - offset, next - offset, cosine, sine);
    if (i !== first) data[i - step + link] = length;
    const between = cosine * beside - sine * here;
    const below = cosine * data[next];
    kept = cosine * here + sine * beside;
    bulge = sine * data[next];

    length = hypot(kept, bulge);
    cosine = cosineOf(kept, length);
    sine = sineOf(bulge, length);
    if (trailing.rows > 0) rotateColumns(trailing, i - offset, next - offset, cosine, sine);
    data[i] = length;
    kept = cosine * between + sine * below;
    here = cosine * below - sine * between;
    if (next === last) break;
    bulge = sine * data[next + link];
    beside = cosine * data[next + link];
  }
  data[last] = here;
  data[last - step + link] = kept;
}

/** Demmel and Kahan's step with no shift. It subtracts nothing, so tiny singular values keep their digits. */
function sweepUnshifted(
  band: Block,
  first: Int,
  last: Int,
  step: Int,
  link: Int,
  leading: Block,
  trailing: Block,
): void {
  const { data, offset } = band;
  let cosine = 1;
  let secondCosine = 1;
  let secondSine = 0;
  for (let i = first; i !== last; i += step) {
    const length = hypot(data[i] * cosine, data[i + link]);
    const sine = sineOf(data[i + link], length);
    cosine = cosineOf(data[i] * cosine, length);
    if (i !== first) data[i - step + link] = secondSine * length;
    const kept = secondCosine * length;
    const bulge = data[i + step] * sine;
    data[i] = hypot(kept, bulge);
    secondCosine = cosineOf(kept, data[i]);
    secondSine = sineOf(bulge, data[i]);
    if (leading.rows > 0) rotateColumns(leading, i - offset, i + step - offset, cosine, sine);
    if (trailing.rows > 0) rotateColumns(trailing, i - offset, i + step - offset, secondCosine, secondSine);
  }
  const remainder = data[last] * cosine;
  data[last] = remainder * secondCosine;
  data[last - step + link] = remainder * secondSine;
}

function advanceBidiagonal(
  band: Block,
  first: Int,
  last: Int,
  step: Int,
  link: Int,
  leading: Block,
  trailing: Block,
): void {
  const { data } = band;
  const end = last - step + link;
  if (Math.abs(data[end]) <= BIDIAGONAL_TOLERANCE * Math.abs(data[last])) {
    data[end] = 0;
    return;
  }
  // `bound` estimates the least singular value of the part that has been passed.
  let bound = Math.abs(data[first]);
  let smallest = bound;
  let largest = bound;
  for (let i = first; i !== last; i += step) {
    const between = Math.abs(data[i + link]);
    if (between <= BIDIAGONAL_TOLERANCE * bound + NEGLIGIBLE) {
      data[i + link] = 0;
      return;
    }
    const next = Math.abs(data[i + step]);
    bound = next * (bound / (bound + between));
    if (bound < smallest) smallest = bound;
    if (between > largest) largest = between;
    if (next > largest) largest = next;
  }
  if (100 * band.rows * smallest <= largest) sweepUnshifted(band, first, last, step, link, leading, trailing);
  else sweepShifted(band, first, last, step, link, leading, trailing);
}

/** Two or three for each value are usual. */
export function bandSweepLimit(order: Int): Int {
  return 60 * order;
}

/**
 * Leaves on the diagonal the eigenvalues, or the singular values with either sign, in no order. It multiplies `right`,
 * and for a bidiagonal matrix `left`, by their vectors. Those may have no rows.
 *
 * @returns how many rows were left to do at the limit of sweeps, which is 0 if it converged.
 */
export function iterateBand(band: Block, isBidiagonal: boolean, left: Block, right: Block): Int {
  const { data, offset, columnStride: beside } = band;
  let high = offset + band.rows - 1;
  let previousLow = high + 1;
  let isDownwards = true;
  for (let sweeps = 0; ; sweeps++) {
    while (high > offset && data[high - 1 + beside] === 0) high--;
    if (high <= offset) return 0;
    if (sweeps >= bandSweepLimit(band.rows)) return high + 1 - offset;
    let low = high - 1;
    while (low > offset && data[low - 1 + beside] !== 0) low--;
    // A graded block converges well only if it is swept from its large end.
    if (high < previousLow) isDownwards = Math.abs(data[low]) >= Math.abs(data[high]);
    previousLow = low;
    if (isBidiagonal && isDownwards) advanceBidiagonal(band, low, high, 1, beside, right, left);
    else if (isBidiagonal) advanceBidiagonal(band, high, low, -1, beside - 1, left, right);
    else if (isDownwards) advanceTridiagonal(band, low, high, 1, beside, right);
    else advanceTridiagonal(band, high, low, -1, beside - 1, right);
  }
}
