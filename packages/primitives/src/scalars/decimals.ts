// JavaScript finds the shortest decimal for a float64. This does the same for a float32.

/**
 * The number with the fewest significant digits that rounds to the float32 `value`. Of several it is the
 * nearest, and of two as near the one with an even last digit.
 */
export function shortestFloat32(value: number): number {
  const magnitude = Math.abs(Math.fround(value));
  if (magnitude === 0 || !Number.isFinite(magnitude)) return Math.fround(value);
  // Nine digits always suffice.
  for (let count = 1; ; count++) {
    const [significand, exponent] = magnitude.toExponential(count - 1).split("e");
    const nearest = Number(significand.replace(".", ""));
    const scaled = (digits: number) => Number(`${digits}e${Number(exponent) - count + 1}`);
    // toExponential rounds a tie up.
    const isTie = scaled(nearest - 0.5) === magnitude;
    // Floats lie twice as close below a power of two, so there the next decimal up may fit when the nearest does not.
    const candidates = [isTie && nearest % 2 === 1 ? nearest - 1 : nearest, nearest, nearest + 1];
    const found = candidates.map(scaled).find((decimal) => Math.fround(decimal) === magnitude);
    if (found !== undefined) return Math.sign(value) * found;
  }
}
