// Arithmetic on single entries. A real entry is one whose imaginary part is 0.
import * as dense from "@ndkit/kernels/dense";

export interface Entry {
  readonly re: number;
  readonly im: number;
}

export const scalar = (re: number, im = 0): Entry => ({ re, im });

export const ZERO = scalar(0);
export const ONE = scalar(1);

export const hypot = (x: number, y: number) => (y === 0 ? Math.abs(x) : dense.hypot(x, y));

export const magnitude = ({ re, im }: Entry) => hypot(re, im);
export const conjugate = ({ re, im }: Entry) => scalar(re, 0 - im);
export const times = (a: Entry, b: Entry) => scalar(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
export const scaled = ({ re, im }: Entry, factor: number) => scalar(re * factor, im * factor);

export const over = (a: Entry, b: Entry) =>
  scalar(dense.quotientRe(a.re, a.im, b.re, b.im), dense.quotientIm(a.re, a.im, b.re, b.im));

/** `a / |a|`, and 1 for 0. */
export const phase = ({ re, im }: Entry) => scalar(dense.phaseRe(re, im), dense.phaseIm(re, im));
