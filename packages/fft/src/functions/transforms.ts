// The transforms. Single precision and the 16-bit floats give complex64, and all else gives complex128.
import { apply } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import { type FftnOptions, type FftOptions, readManyAxes, readOneAxis } from "./options.ts";
import { fftOp, type Transform } from "./run.ts";

function alongOneAxis(
  op: string,
  transform: Transform,
  x: Operand,
  options: FftOptions | undefined,
): NDArray {
  const input = toView(op, x);
  return new NDArray(
    apply(fftOp, [input], { op, transform, request: readOneAxis(op, input.shape, options) }),
  );
}

function alongManyAxes(
  op: string,
  transform: Transform,
  x: Operand,
  options: FftnOptions | undefined,
): NDArray {
  const input = toView(op, x);
  return new NDArray(
    apply(fftOp, [input], { op, transform, request: readManyAxes(op, input.shape, options) }),
  );
}

/**
 * The discrete Fourier transform along one axis: item `k` is the sum of `x[j] × exp(-2πijk / n)`.
 *
 * @throws {@link ShapeError} if the axis is empty and there is no `n`.
 * @example
 * import { fft } from "@ndkit/fft";
 * [...fft([1, 2, 3, 4]).toTypedArray()]; // => [10, 0, -2, 2, -2, 0, -2, -2]
 */
export function fft(x: Operand, options?: FftOptions): NDArray {
  return alongOneAxis("fft", { sign: -1 }, x, options);
}

/** The inverse of {@link fft}. */
export function ifft(x: Operand, options?: FftOptions): NDArray {
  return alongOneAxis("ifft", { sign: 1 }, x, options);
}

/** {@link fft} along several axes, by default all of them. */
export function fftn(x: Operand, options?: FftnOptions): NDArray {
  return alongManyAxes("fftn", { sign: -1 }, x, options);
}

/** The inverse of {@link fftn}. */
export function ifftn(x: Operand, options?: FftnOptions): NDArray {
  return alongManyAxes("ifftn", { sign: 1 }, x, options);
}

/**
 * The first `floor(n / 2) + 1` items of the {@link fft} of real samples. The rest are their conjugates.
 *
 * @throws {@link DTypeError} for complex samples.
 * @example
 * import { rfft } from "@ndkit/fft";
 * rfft([0, 1, 0, -1]).abs().toArray(); // => [0, 2, 0]
 */
export function rfft(x: Operand, options?: FftOptions): NDArray {
  return alongOneAxis("rfft", { sign: -1, real: "input" }, x, options);
}

/**
 * The inverse of {@link rfft}. From `m` items it makes `2 × (m - 1)` samples, so an odd number needs `n`.
 *
 * @example
 * import { irfft, rfft } from "@ndkit/fft";
 * irfft(rfft([1, 2, 3, 4])).toArray(); // => [1, 2, 3, 4]
 */
export function irfft(x: Operand, options?: FftOptions): NDArray {
  return alongOneAxis("irfft", { sign: 1, real: "output" }, x, options);
}

/** {@link rfft} along the last of `axes`, and {@link fft} along the others. */
export function rfftn(x: Operand, options?: FftnOptions): NDArray {
  return alongManyAxes("rfftn", { sign: -1, real: "input" }, x, options);
}

/** The inverse of {@link rfftn}. An odd number of samples along the last of `axes` needs `s`. */
export function irfftn(x: Operand, options?: FftnOptions): NDArray {
  return alongManyAxes("irfftn", { sign: 1, real: "output" }, x, options);
}

/** The real spectrum of a signal with Hermitian symmetry, from its first half. `n` is as for {@link irfft}. */
export function hfft(x: Operand, options?: FftOptions): NDArray {
  return alongOneAxis("hfft", { sign: -1, real: "output" }, x, options);
}

/** The inverse of {@link hfft}: the first half of the signal that has this real spectrum. */
export function ihfft(x: Operand, options?: FftOptions): NDArray {
  return alongOneAxis("ihfft", { sign: 1, real: "input" }, x, options);
}
