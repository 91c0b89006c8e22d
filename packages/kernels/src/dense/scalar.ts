// Arithmetic that neither overflows nor underflows on its way.

/** In a matrix whose norm is within 2^±64, an entry below this can be taken for 0, and the square of any other is safe. */
export const NEGLIGIBLE = 1e-140;

/** Whether a sum of squares has lost nothing to underflow or overflow. */
export function isSafeSquare(square: number): boolean {
  return square > 1e-280 && square < 1e280;
}

/** What to multiply the terms by, if the sum of their squares is not safe. */
export function rescuingFactor(square: number): number {
  return square < 1 ? 2 ** 600 : 2 ** -600;
}

function rescuedHypot(x: number, y: number, factor: number): number {
  if (Math.abs(x) === Infinity || Math.abs(y) === Infinity) return Infinity;
  return Math.sqrt(x * factor * (x * factor) + y * factor * (y * factor)) / factor;
}

export function hypot(x: number, y: number): number {
  const square = x * x + y * y;
  return isSafeSquare(square) ? Math.sqrt(square) : rescuedHypot(x, y, rescuingFactor(square));
}

/** A power of two near `size`, which is safe to divide by and whose reciprocal is exact. */
export function powerOfTwoNear(size: number): number {
  return 2 ** Math.min(Math.max(Math.floor(Math.log2(size) + 0.5), -1022), 1022);
}

/** Whether a matrix of this norm is normalised, as the iterations need. */
export function isUsualNorm(norm: number): boolean {
  return norm === 0 || (norm > 2 ** -64 && norm < 2 ** 64);
}
