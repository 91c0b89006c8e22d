// The singular values of a bidiagonal matrix B, by Fernando and Parlett's differential qd algorithm with shifts. It works
// on the squares of the entries, `q` on the diagonal and `e` beside it, and takes a division where QR iteration takes
// two rotations. Each shift is Laguerre's lower bound, from the traces of (BᵀB)⁻¹ and of its square.
import { type Block, type Int, mulAdd } from "./block.ts";
import { clearPlane, copyPlane, setEntry } from "./entries.ts";
import { NEGLIGIBLE } from "./scalar.ts";

// The columns of the working space. The last three hold for the part of a block that ends in each row.
const Q = 0;
const E = 1;
const NEXT_Q = 2;
const NEXT_E = 3;
const TOTAL_SHIFT = 4;
const TRACE = 5;
const TRACE_OF_SQUARE = 6;
export const DQDS_COLUMNS = 7;

const QD_TOLERANCE = Number.EPSILON / 2;
/** About four are usual. */
const MAX_QD_SWEEPS_PER_VALUE = 12;

/** Tries to lower the eigenvalues of a block by `shift`, to make `total` in all. That fails if any is smaller. */
function sweepDqds(work: Block, low: Int, high: Int, shift: number, total: number): boolean {
  const { data, offset, columnStride: apart } = work;
  const floor = Math.max(QD_TOLERANCE ** 2 * total, NEGLIGIBLE ** 2);
  const last = offset + high;
  let d = data[offset + low + Q * apart] - shift;
  // The squared length of the last column of B⁻¹, and the squares of its products with the columns before it.
  let length = 0;
  let overlaps = 0;
  let trace = 0;
  let traceOfSquare = 0;
  let e = 0;
  for (let i = offset + low; ; i++) {
    if (!(d >= 0 && d < Infinity)) return false;
    const q = i < last ? d + data[i + E * apart] : d;
    const ratio = (i < last ? data[i + 1 + Q * apart] : 0) / q;
    const inverse = 1 / q;
    overlaps = e * inverse * mulAdd(length, length, overlaps);
    length = mulAdd(e, length, 1) * inverse;
    trace += length;
    traceOfSquare += mulAdd(length, length, 2 * overlaps);
    data[i + NEXT_Q * apart] = q;
    data[i + TRACE * apart] = trace;
    data[i + TRACE_OF_SQUARE * apart] = traceOfSquare;
    if (i >= last) break;
    d = mulAdd(d, ratio, -shift);
    e = data[i + E * apart] * ratio;
    if (e <= floor || e * length <= QD_TOLERANCE ** 2) {
      e = 0;
      length = 0;
      overlaps = 0;
      trace = 0;
      traceOfSquare = 0;
    }
    data[i + NEXT_E * apart] = e;
  }
  // @vector
  for (let i = low; i < high + 1; i++) {
    data[offset + Q * apart + i] = data[offset + NEXT_Q * apart + i];
    data[offset + E * apart + i] = data[offset + NEXT_E * apart + i];
    data[offset + TOTAL_SHIFT * apart + i] = total;
  }
  return true;
}

/** A little less than the least eigenvalue of a block, or 0 if its traces are unknown or out of range. */
function laguerreBound(size: Int, trace: number, traceOfSquare: number): number {
  const margin = 4 * size * Number.EPSILON;
  const spread = Math.sqrt((size - 1) * (size * traceOfSquare * (1 + margin) - trace * trace));
  const bound = (size * (1 - margin)) / (trace + spread);
  return bound < Infinity ? bound : 0;
}

/**
 * Leaves the singular values on the diagonal of a band that was normalised, in no order. They all have full relative
 * accuracy. `work` is as tall as the band, and column-major.
 *
 * @returns how many it did not find. Unless that is 0, the band is as it was.
 */
export function findSingularValues(band: Block, work: Block): Int {
  const size = band.rows;
  clearPlane(work);
  // The small values are found first, and at the bottom.
  const isFlipped = Math.abs(band.real(0, 0)) < Math.abs(band.real(size - 1, 0));
  for (let i = 0; i < size; i++) {
    const entry = band.real(isFlipped ? size - 1 - i : i, 0);
    const beside = i < size - 1 ? band.real(isFlipped ? size - 2 - i : i, 1) : 0;
    if (entry !== 0 && !(Math.abs(entry) >= NEGLIGIBLE)) return size;
    setEntry(work, i, Q, entry * entry);
    setEntry(work, i, E, Math.abs(beside) > NEGLIGIBLE ? beside * beside : 0);
  }
  let sweeps = 0;
  for (let high = size - 1; high >= 0; ) {
    const shifted = work.real(high, TOTAL_SHIFT);
    const q = work.real(high, Q);
    const e = high > 0 ? work.real(high - 1, E) : 0;
    // Without `e`, no entry of BBᵀ changes by more than the rounding of the least eigenvalue.
    if (e === 0 || (e <= QD_TOLERANCE * shifted && e * (q / shifted) <= QD_TOLERANCE ** 2 * shifted)) {
      setEntry(work, high, Q, Math.sqrt(shifted + q));
      high--;
      continue;
    }
    sweeps++;
    if (sweeps > MAX_QD_SWEEPS_PER_VALUE * size) return high + 1;
    let low = high - 1;
    while (low > 0 && work.real(low - 1, E) !== 0) low--;
    const bound = laguerreBound(high + 1 - low, work.real(high, TRACE), work.real(high, TRACE_OF_SQUARE));
    // The total is rounded down first, so that no error gathers in it.
    const total = Math.max((shifted + bound) * (1 - Number.EPSILON), shifted);
    if (!sweepDqds(work, low, high, total - shifted, total) && !sweepDqds(work, low, high, 0, shifted))
      return high + 1;
  }
  copyPlane(band.block(0, 0, size, 1), work.block(0, Q, size, 1));
  return 0;
}
