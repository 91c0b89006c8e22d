import { apply, composite, immediate, iota, mapRow, windowOf } from "@ndkit/engine";
import { fft, fftfreq, rfft, rfftfreq } from "@ndkit/fft";
import { workingDType } from "@ndkit/kernels";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { inexactDType, numericDType, toView, viewOf } from "@ndkit/ndarray/internal";
import { checkArity, checkChoice, checkFlag, checkOptions, isComplexDType } from "@ndkit/primitives";
import { checkLimits, normalizeAxis, ShapeError } from "@ndkit/shape";
import { cutLast } from "../views.ts";
import { FRAME_OPTIONS, type FrameOptions, type Framing, readFraming, scaleOf } from "./frames.ts";

const op = "stft";
const OPTIONS = [...FRAME_OPTIONS, "boundary", "padded"];

/** SciPy's names for the ways to extend a signal, and those of `pad`. */
const PAD_MODES = { zeros: "constant", even: "reflect", constant: "edge" } as const;

/** The options of {@link stft}. */
export interface StftOptions extends FrameOptions {
  /**
   * What extends each end by half a frame, so that the first frame is centred on the first sample: `"zeros"`, which
   * is the default, a mirror image (`"even"`), the last sample (`"constant"`), or with `null`, nothing.
   */
  readonly boundary?: keyof typeof PAD_MODES | null;
  /** Whether zeros fill out a last frame, which is the default, or the samples that are left over are dropped. */
  readonly padded?: boolean;
}

/** What {@link stft} gives. */
export interface Stft {
  /** The frequency of each row of the spectrum. */
  readonly frequencies: NDArray;
  /** The time at the middle of each frame. */
  readonly times: NDArray;
  /** The transform of each frame. Frequency takes the place of the signal's axis, and frames run along a new last one. */
  readonly spectrum: NDArray;
}

/** From the signals, with time last, and the window: the windowed frames as `[…, frames, nperseg]`. */
const framesOp = composite(op, ([lanes, window], params: Framing & StftOptions) => {
  const { nperseg, hop, boundary = "zeros" } = params;
  checkChoice(op, "boundary", boundary, [...Object.keys(PAD_MODES), null]);
  const own = numericDType(op, lanes.dtype);
  const given = lanes.shape[lanes.ndim - 1];
  const margin = boundary === null ? 0 : Math.floor(nperseg / 2);
  const least = Math.max(nperseg - 2 * margin, 1);
  if (given < least)
    throw new ShapeError(`${op}: a frame needs at least ${least} samples, received ${given}`);
  const hops = (given + 2 * margin - nperseg) / hop;
  const count = 1 + (checkFlag(op, "padded", params.padded, true) ? Math.ceil(hops) : Math.floor(hops));

  const mode = PAD_MODES[boundary ?? "zeros"];
  const extended = viewOf(nd.pad(new NDArray(lanes), { [lanes.ndim - 1]: margin }, { mode }));
  const whole = cutLast(extended, 0, nperseg + (count - 1) * hop);
  const step = whole.strides[whole.ndim - 1];
  const shape = checkLimits(op, [...whole.shape.with(-1, count), nperseg]);
  const frames = windowOf(whole, shape, [...whole.strides.with(-1, hop * step), step]);
  // The transform is linear, so scaling the window spares a pass over the spectrum.
  const weights = mapRow("divide", "float64", window, scaleOf(window, params));
  return mapRow("multiply", workingDType(inexactDType(own)), frames, weights);
});

/**
 * The short-time Fourier transform: the spectra of overlapping, windowed frames of a signal. A real signal gives only
 * the frequencies from 0 up. Single precision gives complex64, and all else complex128.
 *
 * @example
 * import { stft } from "@ndkit/signal";
 * const wave = [0, 2, 0, -2, 0, 2, 0, -2];
 * const { frequencies, times, spectrum } = stft(wave, { fs: 4, window: "boxcar", nperseg: 4, boundary: null });
 * frequencies.toArray(); // => [0, 1, 2]
 * times.toArray(); // => [0.5, 1, 1.5]
 * spectrum.abs().toArray(); // => [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
 */
export function stft(x: Operand, options?: StftOptions): Stft {
  checkArity(op, arguments, 2);
  checkOptions(op, options, OPTIONS);
  const { axis: given = -1, boundary, padded } = options ?? {};
  const signal: NDArray = new NDArray(toView(op, x));
  const axis = normalizeAxis(op, given, signal.ndim);
  const { window, framing } = readFraming(op, options ?? {}, 256);
  const { nperseg, hop, nfft, fs } = framing;
  const inputs = [viewOf(nd.moveaxis(signal, axis, -1)), window];
  const frames: NDArray = new NDArray(apply(framesOp, inputs, { ...framing, boundary, padded }));
  const isComplex = isComplexDType(frames.dtype);
  const spectra: NDArray = isComplex ? fft(frames, { n: nfft }) : rfft(frames, { n: nfft });
  const first = immediate("float64", boundary === null ? nperseg / 2 : 0);
  const middles = iota(frames.shape[frames.ndim - 2], first, immediate("float64", hop));
  return {
    frequencies: isComplex ? fftfreq(nfft, { d: 1 / fs }) : rfftfreq(nfft, { d: 1 / fs }),
    times: new NDArray(middles).divide(fs),
    spectrum: nd.moveaxis(spectra, -1, axis),
  };
}
