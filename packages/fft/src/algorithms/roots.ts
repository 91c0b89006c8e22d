// Roots of unity. A transform is only as accurate as they are, so none comes from a recurrence.
import { allocateComplex } from "../lanes/lanes.ts";
import { cachedTable } from "./tables.ts";

/**
 * Stores the cosine and the sine of `turns / n` of a circle as item `index`, where `0 ≤ turns < n`.
 *
 * The angle is folded into the first eighth of the circle while it is still a whole number, so it is
 * rounded when it is small, and the values on the axes are exact.
 */
export function setRoot(table: Float64Array, index: number, turns: number, n: number): void {
  let eighths = 8 * turns;
  const isBelow = eighths > 4 * n;
  if (isBelow) eighths = 8 * n - eighths;
  const isLeft = eighths > 2 * n;
  if (isLeft) eighths = 4 * n - eighths;
  const isSteep = eighths > n;
  if (isSteep) eighths = 2 * n - eighths;

  const angle = (Math.PI / 4) * (eighths / n);
  let along = Math.cos(angle);
  let across = Math.sin(angle);
  // The angle's rounding shows at 45° and 30°, whose roots every pass of radix 8 or 3 would multiply by.
  if (eighths === n) across = along;
  if (3 * eighths === 2 * n) [along, across] = [Math.sqrt(0.75), 0.5];
  const cos = isSteep ? across : along;
  const sin = isSteep ? along : across;
  table[2 * index] = isLeft ? -cos : cos;
  table[2 * index + 1] = isBelow ? -sin : sin;
}

/** The roots by which the spectrum of `half` pairs of real samples is untangled. */
export function quarterRoots(half: number): Float64Array {
  return cachedTable("quarter roots", half, () => {
    const roots = allocateComplex(Math.floor(half / 2) + 1);
    for (let k = 0; k < roots.length / 2; k++) setRoot(roots, k, k, 2 * half);
    return roots;
  });
}
