// Two ways to measure each row of one matrix against each row of another.

import { allocate } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { newaxis, span } from "@ndkit/shape";
import { doublesOf } from "../arguments.ts";
import { nanquantile } from "../quantiles/quantiles.ts";
import { LEAST_SAFE_SUM } from "../scaling.ts";

/** The coordinates that are compared at a time, few enough to stay in the cache. */
const BLOCK_ITEMS = 2 ** 18;
/** The most rows of the second matrix in a block. */
const BLOCK_WIDTH = 1024;

/** Reduces the first axis of two arrays that broadcast together. It may overwrite `scratch`, which has their shape. */
export type Measure = (u: NDArray, v: NDArray, scratch: NDArray) => NDArray;

/** Measures every pair by its own coordinates, a block of pairs at a time. There must be coordinates. */
export function measureDirectly(a: NDArray, b: NDArray, measure: Measure): NDArray {
  const [[rows, length], [columns]] = [a.shape, b.shape];
  const result: NDArray = new NDArray(allocate("float64", [rows, columns]));
  const pairs = Math.ceil(BLOCK_ITEMS / length);
  const width = Math.min(columns, pairs, rows > 1 ? BLOCK_WIDTH : pairs);
  const height = Math.min(rows, Math.ceil(pairs / width));
  const memory: NDArray = new NDArray(allocate("float64", [length * height * width]));
  for (let column = 0; column < columns; column += width) {
    const across = span(column, column + width);
    // With the coordinates along the first axis, the kernels' loops are long however few of those there are.
    const v = b.slice(across).T.copy().slice(":", newaxis);
    for (let row = 0; row < rows; row += height) {
      const down = span(row, row + height);
      const u = a.slice(down).T.slice("...", newaxis);
      const block = result.slice(down, across);
      const scratch = memory.slice(span(0, length * block.size)).reshape([length, ...block.shape]);
      block.assign(measure(u, v, scratch));
    }
  }
  return result;
}

/** |u|² + |v|² − 2 u·v is trusted down to this share of |u|² + |v|², where cancellation has cost it 6 bits of 53. */
const LEAST_TRUSTED_SHARE = 2 ** -6;
const SAMPLED_ROWS = 32;

/** A point amid the rows. Its coordinates are among theirs, so whole numbers stay whole when it is subtracted. */
function centreOf(points: NDArray): NDArray {
  const sampled = points.slice(`::${Math.ceil(points.shape[0] / SAMPLED_ROWS)}`);
  const centre = nanquantile(sampled, 0.5, { axis: 0, method: "lower" });
  return nd.where(nd.isfinite(centre), centre, 0);
}

function squaredGap(a: Float64Array, row: number, b: Float64Array, column: number, length: number): number {
  let total = 0;
  for (let i = row * length, j = column * length, end = i + length; i < end; i++, j++) {
    const gap = a[i] - b[j];
    total += gap * gap;
  }
  return total;
}

/** The `p`-norm of the gap between two points, in units of its largest part, so that no power overflows or vanishes. */
function scaledGap(
  a: Float64Array,
  row: number,
  b: Float64Array,
  column: number,
  length: number,
  p: number,
): number {
  const [i, j] = [row * length, column * length];
  let unit = 0;
  for (let k = 0; k < length; k++) unit = Math.max(unit, Math.abs(a[i + k] - b[j + k]));
  if (unit === 0 || unit === Infinity) return unit;
  let total = 0;
  for (let k = 0; k < length; k++) total += (Math.abs(a[i + k] - b[j + k]) / unit) ** p;
  return unit * total ** (1 / p);
}

/**
 * Euclidean distances or their squares, from one matrix product. That loses the distance between points which are far
 * nearer to one another than to the origin, so the origin is moved among them, and such pairs as remain are measured
 * directly.
 */
export function euclidean(a: NDArray, b: NDArray, { isSquared }: { isSquared: boolean }): NDArray {
  const centre = centreOf(b);
  const [u, v] = [a, b].map((points): NDArray => points.subtract(centre));
  const [uSquares, vSquares] = [u, v].map((points) => doublesOf(viewOf(nd.vecdot(points, points))));
  const [aItems, bItems] = [a, b].map((points) => doublesOf(viewOf(points)));
  const result = u.matmul(v.T);
  const items = viewOf(result).storage.write("float64");
  const [, length] = a.shape;
  const least = LEAST_SAFE_SUM.float64;
  for (let row = 0, at = 0; row < uSquares.length; row++) {
    for (let column = 0; column < vSquares.length; column++, at++) {
      const squares = uSquares[row] + vSquares[column];
      const estimate = squares - 2 * items[at];
      // NaN and infinite coordinates fail this test too.
      const isTrusted = estimate > LEAST_TRUSTED_SHARE * squares;
      const square = isTrusted ? estimate : squaredGap(aItems, row, bItems, column, length);
      if (isSquared) items[at] = square;
      else if (square < least || square === Infinity)
        items[at] = scaledGap(aItems, row, bItems, column, length, 2);
      else items[at] = Math.sqrt(square);
    }
  }
  return result;
}

/** Turns the sums of the `p`th powers of the gaps into distances, in place. Pairs whose sums are out of range are redone. */
export function rootsOf(sums: NDArray, a: NDArray, b: NDArray, p: number): NDArray {
  const out = nd.pow(sums, 1 / p, { out: sums });
  const items = viewOf(out).storage.write("float64");
  const [[columns, length], least] = [b.shape, LEAST_SAFE_SUM.float64 ** (1 / p)];
  const [aItems, bItems] = [a, b].map((points) => doublesOf(viewOf(points)));
  for (let at = 0; at < items.length; at++) {
    if (!(items[at] < least || items[at] === Infinity)) continue;
    items[at] = scaledGap(aItems, Math.floor(at / columns), bItems, at % columns, length, p);
  }
  return out;
}
