// The smallest problems of divide and conquer, which QR iteration solves. Each has a span of the columns, and its
// vectors begin as that block of the identity. `work` takes a copy of its part of the band, whose ends would otherwise share
// cache lines with those of other threads. They return what {@link iterateBand} does.
import { iterateBand } from "./band.ts";
import type { Block, Int } from "./block.ts";
import { copyPlane, endOf, scalePlane, setEntry, startOf } from "./entries.ts";
import { cosineOf, rotateColumns, sineOf } from "./rotation.ts";
import { hypot } from "./scalar.ts";

export function solveTridiagonalLeaf(whole: Block, span: Block, vectors: Block, work: Block): Int {
  const from = startOf(span);
  const size = endOf(span) - from;
  const band = work.block(0, 0, size, 2);
  copyPlane(band, whole.block(from, 0, size, 2));
  const unsolved = iterateBand(band, false, work.block(0, 0, 0, 0), vectors.block(from, from, size, size));
  copyPlane(whole.block(from, 0, size, 1), band);
  return unsolved;
}

/** Rotations chase the one entry of the column past the last row up and out. That column of `right` becomes the null vector. */
function clearLastColumn(band: Block, right: Block): void {
  let stray = band.real(band.rows - 1, 1);
  for (let i = band.rows - 1; i >= 0; i--) {
    const length = hypot(band.real(i, 0), stray);
    const cosine = cosineOf(band.real(i, 0), length);
    const sine = sineOf(stray, length);
    setEntry(band, i, 0, length);
    rotateColumns(right, i, band.rows, cosine, sine);
    if (i === 0) break;
    stray = -sine * band.real(i - 1, 1);
    setEntry(band, i - 1, 1, cosine * band.real(i - 1, 1));
  }
}

/** Every leaf but the last has one row fewer than it has columns. */
export function solveBidiagonalLeaf(
  whole: Block,
  span: Block,
  allLeft: Block,
  allRight: Block,
  work: Block,
): Int {
  const from = startOf(span);
  const columns = endOf(span) - from;
  const size = from + columns < whole.rows ? columns - 1 : columns;
  const band = work.block(0, 0, size, 2);
  const right = allRight.block(from, from, columns, columns);
  copyPlane(band, whole.block(from, 0, size, 2));
  if (columns > size) clearLastColumn(band, right);
  const unsolved = iterateBand(band, true, allLeft.block(from, from, size, size), right);
  for (let i = 0; i < size; i++) {
    if (band.real(i, 0) < 0) scalePlane(right.block(0, i, columns, 1), -1);
    setEntry(whole, from + i, 0, Math.abs(band.real(i, 0)));
  }
  return unsolved;
}
