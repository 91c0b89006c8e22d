// Arithmetic on single entries. A real entry is one whose imaginary part is 0.

export interface Scalar {
  readonly re: number;
  readonly im: number;
}

export const scalar = (re: number, im = 0): Scalar => ({ re, im });

export const ZERO = scalar(0);
export const ONE = scalar(1);

/** A sum of squares between these has lost nothing to underflow or overflow. */
export const isSafeSquare = (square: number) => square > 1e-280 && square < 1e280;

/** `Math.hypot`, which is slow, is kept for the few cases that need its care. */
export function hypot(x: number, y: number): number {
  if (y === 0) return Math.abs(x);
  const square = x * x + y * y;
  return isSafeSquare(square) ? Math.sqrt(square) : Math.hypot(x, y);
}

export const magnitude = ({ re, im }: Scalar) => hypot(re, im);
export const conjugate = ({ re, im }: Scalar) => scalar(re, 0 - im);
export const plus = (a: Scalar, b: Scalar) => scalar(a.re + b.re, a.im + b.im);
export const minus = (a: Scalar, b: Scalar) => scalar(a.re - b.re, a.im - b.im);
export const times = (a: Scalar, b: Scalar) => scalar(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
export const scaled = ({ re, im }: Scalar, factor: number) => scalar(re * factor, im * factor);

/** Smith's method, which squares nothing. */
export function over(a: Scalar, b: Scalar): Scalar {
  const isSteep = Math.abs(b.re) < Math.abs(b.im);
  const ratio = isSteep ? b.re / b.im : b.im / b.re;
  const divisor = isSteep ? b.im + b.re * ratio : b.re + b.im * ratio;
  const re = isSteep ? a.im + a.re * ratio : a.re + a.im * ratio;
  const im = isSteep ? a.im * ratio - a.re : a.im - a.re * ratio;
  return scalar(re / divisor, im / divisor);
}

/** `a / |a|`, and 1 for 0. */
export function phase(a: Scalar): Scalar {
  if (a.im === 0) return scalar(a.re < 0 ? -1 : 1);
  // The magnitude of a subnormal number has too few digits to divide by.
  const largest = Math.max(Math.abs(a.re), Math.abs(a.im));
  const length = hypot(a.re / largest, a.im / largest);
  return scalar(a.re / largest / length, a.im / largest / length);
}

/** The root whose real part is not negative. That of a negative real number is a positive multiple of i. */
export function squareRoot(a: Scalar): Scalar {
  const larger = Math.sqrt((magnitude(a) + Math.abs(a.re)) / 2);
  if (larger === 0) return ZERO;
  const smaller = a.im / (2 * larger);
  return a.re >= 0 ? scalar(larger, smaller) : scalar(Math.abs(smaller), a.im < 0 ? -larger : larger);
}

/** A power of two near `size`, which is safe to divide by and whose reciprocal is exact. */
export function powerOfTwoNear(size: number): number {
  return 2 ** Math.min(Math.max(Math.round(Math.log2(size)), -1022), 1022);
}
