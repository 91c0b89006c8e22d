// The frequency of each item of a spectrum, and moving frequency zero to the middle and back.

import { allocate, copyInto, copyView, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkDType,
  checkInteger,
  checkOptions,
  DTypeError,
  type DTypeOfKind,
  describe,
  dtypeInfo,
  type OrderedScalar,
  unwrapScalar,
} from "@ndkit/primitives";
import { checkLimits, normalizeAxes } from "@ndkit/shape";
import { rangeAlong } from "./axis.ts";

/** The options of {@link fftfreq} and {@link rfftfreq}. */
export interface FftfreqOptions {
  /** The time or distance between samples. The default is 1. */
  readonly d?: number | OrderedScalar;
  /** The default is float64. */
  readonly dtype?: DTypeOfKind<"float">;
}

/** The options of {@link fftshift} and {@link ifftshift}. */
export interface FftshiftOptions {
  /** The axes to shift. The default is all of them. */
  readonly axes?: number | readonly number[] | null;
}

function frequencies(op: string, n: number, options: FftfreqOptions | undefined, isHalf: boolean): NDArray {
  checkOptions(op, options, ["d", "dtype"]);
  checkInteger(op, "n", n, 1);
  const spacing = unwrapScalar(options?.d ?? 1);
  if (!Number.isFinite(spacing) || spacing === 0) {
    throw new ArgumentError(`${op}: d must be a finite number other than 0, received ${describe(spacing)}`);
  }
  const dtype = checkDType(op, options?.dtype ?? "float64");
  if (dtypeInfo[dtype].kind !== "float")
    throw new DTypeError(`${op}: expected a float dtype, received ${dtype}`);

  const result = allocate("float64", checkLimits(op, [isHalf ? Math.floor(n / 2) + 1 : n]));
  const items = result.storage.write("float64");
  const step = 1 / (n * spacing);
  const isInRange = step !== 0 && Number.isFinite(step);
  for (let k = 0; k < items.length; k++) {
    const cycles = isHalf || 2 * k < n ? k : k - n;
    items[k] = isInRange ? cycles * step : cycles / n / spacing;
  }
  return new NDArray(result).astype(dtype, { copy: false });
}

/**
 * The frequency of each item of the `fft` of `n` samples, in cycles per unit of `d`.
 *
 * @example
 * import { fftfreq } from "@ndkit/fft";
 * fftfreq(4, { d: 0.5 }).toArray(); // => [0, 0.5, -1, -0.5]
 */
export function fftfreq(n: number, options?: FftfreqOptions): NDArray {
  return frequencies("fftfreq", n, options, false);
}

/** As {@link fftfreq}, for the `floor(n / 2) + 1` items of `rfft`. None is negative. */
export function rfftfreq(n: number, options?: FftfreqOptions): NDArray {
  return frequencies("rfftfreq", n, options, true);
}

/** Copies `source` with each of `axes` turned, so that its first `cut(length)` items come last. */
function copyTurned(
  target: View,
  source: View,
  axes: readonly number[],
  cut: (length: number) => number,
): void {
  if (axes.length === 0) {
    copyInto(target, source);
    return;
  }
  const [axis, ...others] = axes;
  const front = cut(source.shape[axis]);
  const back = source.shape[axis] - front;
  copyTurned(rangeAlong(target, axis, 0, back), rangeAlong(source, axis, front, back), others, cut);
  copyTurned(rangeAlong(target, axis, back, front), rangeAlong(source, axis, 0, front), others, cut);
}

/** The number of copies doubles with each axis, so only this many axes are turned in one sweep. */
const AXES_PER_SWEEP = 3;

function shifted(
  op: string,
  x: Operand,
  options: FftshiftOptions | undefined,
  round: (x: number) => number,
): NDArray {
  checkOptions(op, options, ["axes"]);
  let view = toView(op, x);
  const axes = normalizeAxes(op, options?.axes, view.ndim).filter((axis) => view.shape[axis] > 1);
  if (axes.length === 0) return new NDArray(copyView(view));
  for (let first = 0; first < axes.length; first += AXES_PER_SWEEP) {
    const target = allocate(view.dtype, view.shape);
    copyTurned(target, view, axes.slice(first, first + AXES_PER_SWEEP), (length) => round(length / 2));
    view = target;
  }
  return new NDArray(view);
}

/**
 * A copy of a spectrum with its frequencies in ascending order, and so with zero in the middle.
 *
 * @example
 * import { fftshift } from "@ndkit/fft";
 * fftshift([0, 1, 2, -2, -1]).toArray(); // => [-2, -1, 0, 1, 2]
 */
export function fftshift(x: Operand, options?: FftshiftOptions): NDArray {
  return shifted("fftshift", x, options, Math.ceil);
}

/** The inverse of {@link fftshift}, from which it differs only at odd lengths. */
export function ifftshift(x: Operand, options?: FftshiftOptions): NDArray {
  return shifted("ifftshift", x, options, Math.floor);
}
