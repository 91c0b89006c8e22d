// Complex entries, whose parts are passed and returned one at a time. A real block's imaginary parts are 0.
import type { Block, Int } from "./block.ts";
import { scalePlane } from "./entries.ts";
import { hypot } from "./scalar.ts";

export function imaginaryOf(a: Block, row: Int, column: Int): number {
  return a.imaginary === 0 ? 0 : a.data[a.indexOf(row, column) + a.imaginary];
}

export function magnitudeOf(a: Block, row: Int, column: Int): number {
  const re = a.real(row, column);
  return a.imaginary === 0 ? Math.abs(re) : hypot(re, imaginaryOf(a, row, column));
}

export function setComplex(a: Block, row: Int, column: Int, re: number, im: number): void {
  const at = a.indexOf(row, column);
  a.data[at + a.imaginary] = im;
  a.data[at] = re;
}

export function scaleBothPlanes(a: Block, factor: number): void {
  scalePlane(a, factor);
  if (a.imaginary !== 0) scalePlane(a.movedBy(a.imaginary), factor);
}

/** Smith's method, which squares nothing. */
export function quotientRe(aRe: number, aIm: number, bRe: number, bIm: number): number {
  if (Math.abs(bRe) < Math.abs(bIm)) return (aIm + aRe * (bRe / bIm)) / (bIm + bRe * (bRe / bIm));
  return (aRe + aIm * (bIm / bRe)) / (bRe + bIm * (bIm / bRe));
}

export function quotientIm(aRe: number, aIm: number, bRe: number, bIm: number): number {
  return quotientRe(aIm, -aRe, bRe, bIm);
}

/** The magnitude of a subnormal number has too few digits to divide by. */
function shareOfLength(part: number, other: number): number {
  const largest = Math.max(Math.abs(part), Math.abs(other));
  return part / largest / hypot(part / largest, other / largest);
}

/** Of `a / |a|`, which is 1 for 0. */
export function phaseRe(re: number, im: number): number {
  if (im !== 0) return shareOfLength(re, im);
  return re < 0 ? -1 : 1;
}

export function phaseIm(re: number, im: number): number {
  return im === 0 ? 0 : shareOfLength(im, re);
}
