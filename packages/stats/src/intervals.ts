/** The index of the last of the first `count` ascending points that is at or before `x`, or 0 if none is. */
export function lastAtOrBefore(points: Float64Array, count: number, x: number): number {
  let at = 0;
  for (let size = count; size > 1; size -= size >> 1) {
    const half = size >> 1;
    // A branch here would be mispredicted half the time.
    at += half & -Number(points[at + half] <= x);
  }
  return at;
}

/** The point `fraction` of the way from `low` to `high`. It steps from the nearer end, so it never passes the other. */
export function lerp(low: number, high: number, fraction: number): number {
  const gap = high - low;
  if (!Number.isFinite(gap)) return low * (1 - fraction) + high * fraction;
  return fraction < 0.5 ? low + gap * fraction : high - gap * (1 - fraction);
}
