// The frequency of each item of a spectrum, and moving frequency zero to the middle and back.

import {
  along,
  apply,
  broadcastView,
  castView,
  composite,
  copyInto,
  copyView,
  describeDense,
  immediate,
  mapAuxiliary,
  mapRow,
  ops,
  type View,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { paramsOf, toView } from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkDType,
  checkInteger,
  checkOptions,
  type DType,
  DTypeError,
  type DTypeOfKind,
  dtypeInfo,
  type Integer,
  type OrderedScalar,
  unwrapScalar,
} from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { checkLimits, normalizeAxes, span } from "@ndkit/shape";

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

interface Frequencies {
  readonly op: string;
  readonly n: number;
  readonly isHalf: boolean;
  readonly dtype: DType;
  /** Whether the input is the step between frequencies. If that is out of range, it is the spacing of the samples. */
  readonly hasStep: boolean;
}

const frequenciesOp = composite("fftfreq", ([scale], { op, n, isHalf, dtype, hasStep }: Frequencies) => {
  if (dtypeInfo[checkDType(op, dtype)].kind !== "float")
    throw new DTypeError(`${op}: expected a float dtype, received ${dtype}`);
  const length = isHalf ? Math.floor(n / 2) + 1 : n;
  const number = (value: number) => immediate("float64", value);
  const steps = broadcastView(op, hasStep ? scale : number(1), checkLimits(op, [length]));
  const items = mapAuxiliary(
    "frequency",
    "float64",
    steps,
    number(isHalf ? length : Math.ceil(n / 2)),
    number(n),
  );
  const divide = (a: View, b: View) => mapRow("divide", "float64", a, b);
  return castView(hasStep ? items : divide(divide(items, number(n)), scale), dtype);
});

function frequencies(
  op: string,
  samples: Integer,
  options: FftfreqOptions | undefined,
  isHalf: boolean,
): NDArray {
  checkOptions(op, options, ["d", "dtype"]);
  const n = checkInteger(op, "n", samples, 1);
  const spacing = checkNumber(op, "d", unwrapScalar(options?.d ?? 1), "nonzero");
  const step = 1 / (n * spacing);
  const hasStep = step !== 0 && Number.isFinite(step);
  const params = { op, n, isHalf, dtype: options?.dtype ?? "float64", hasStep };
  return new NDArray(apply(frequenciesOp, [immediate("float64", hasStep ? step : spacing)], params));
}

/**
 * The frequency of each item of the `fft` of `n` samples, in cycles per unit of `d`.
 *
 * @example
 * import { fftfreq } from "@ndkit/fft";
 * fftfreq(4, { d: 0.5 }).toArray(); // => [0, 0.5, -1, -0.5]
 */
export function fftfreq(n: Integer, options?: FftfreqOptions): NDArray {
  checkArity("fftfreq", arguments, 2);
  return frequencies("fftfreq", n, options, false);
}

/** As {@link fftfreq}, for the `floor(n / 2) + 1` items of `rfft`. None is negative. */
export function rfftfreq(n: Integer, options?: FftfreqOptions): NDArray {
  checkArity("rfftfreq", arguments, 2);
  return frequencies("rfftfreq", n, options, true);
}

/** Copies `source` with each of `axes` rolled, so that its first `cut(length)` items come last. */
function copyRolled(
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
  copyRolled(along(target, axis, span(0, back)), along(source, axis, span(front)), others, cut);
  copyRolled(along(target, axis, span(back)), along(source, axis, span(0, front)), others, cut);
}

/** The number of copies doubles with each axis, so only this many axes are rolled in one sweep. */
const AXES_PER_SWEEP = 3;

function defineShift(op: string, round: (x: number) => number) {
  const shiftOp = composite(op, ([whole], options?: FftshiftOptions) => {
    const axes = normalizeAxes(op, options?.axes, whole.ndim).filter((axis) => whole.shape[axis] > 1);
    if (axes.length === 0) return copyView(whole);
    let view = whole;
    for (let first = 0; first < axes.length; first += AXES_PER_SWEEP) {
      const target = apply(ops.empty, [], describeDense(view.dtype, view.shape));
      copyRolled(target, view, axes.slice(first, first + AXES_PER_SWEEP), (length) => round(length / 2));
      view = target;
    }
    return view;
  });
  return (x: Operand, options: FftshiftOptions | undefined) => {
    const params = paramsOf(op, options, ["axes"]);
    return new NDArray(apply(shiftOp, [toView(op, x)], params));
  };
}

const shift = defineShift("fftshift", Math.ceil);
const unshift = defineShift("ifftshift", Math.floor);

/**
 * A copy of a spectrum with its frequencies in ascending order, and so with zero in the middle.
 *
 * @example
 * import { fftshift } from "@ndkit/fft";
 * fftshift([0, 1, 2, -2, -1]).toArray(); // => [-2, -1, 0, 1, 2]
 */
export function fftshift(x: Operand, options?: FftshiftOptions): NDArray {
  checkArity("fftshift", arguments, 2);
  return shift(x, options);
}

/** The inverse of {@link fftshift}, from which it differs only at odd lengths. */
export function ifftshift(x: Operand, options?: FftshiftOptions): NDArray {
  checkArity("ifftshift", arguments, 2);
  return unshift(x, options);
}
