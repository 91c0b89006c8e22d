// What the short-time transform and its inverse must agree on: the window, the frames and the scale.
import { castView, immediate, mapRow, reduce, type View } from "@ndkit/engine";
import type { Operand } from "@ndkit/ndarray";
import { numericDType, toView } from "@ndkit/ndarray/internal";
import { ArgumentError, checkChoice, checkInteger, DTypeError, isComplexDType } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { formatShape, ShapeError, sameShape } from "@ndkit/shape";
import { type WindowName, windowView } from "../windows.ts";

export const FRAME_OPTIONS = ["fs", "window", "nperseg", "noverlap", "nfft", "scaling", "axis"];

/** The options that {@link stft} and {@link istft} share. Give both the same. */
export interface FrameOptions {
  /** Samples a second. The default is 1. */
  readonly fs?: number;
  /** A name that {@link getWindow} takes, `"hann"` by default, or the window itself. */
  readonly window?: WindowName | Operand;
  /** The samples in a frame. The default is the length of a window that is given, and otherwise 256 for {@link stft}. */
  readonly nperseg?: number | null;
  /** The samples that a frame shares with the next. The default is half of them. */
  readonly noverlap?: number | null;
  /** The length that each frame is padded to with zeros. The default is its own. */
  readonly nfft?: number | null;
  /**
   * `"spectrum"`, the default, divides by the sum of the window, so that magnitudes are amplitudes. With `"psd"` their
   * squares are a power spectral density. `"none"` leaves the transforms as they are.
   */
  readonly scaling?: "spectrum" | "psd" | "none";
  /** The axis of time in the signal, and so of frequency in the spectrum. The default is the signal's last. */
  readonly axis?: number;
}

export interface Framing {
  readonly op: string;
  readonly nperseg: number;
  /** From the start of a frame to that of the next. */
  readonly hop: number;
  readonly nfft: number;
  readonly fs: number;
  readonly scaling: NonNullable<FrameOptions["scaling"]>;
}

const isName = (window: unknown): window is WindowName =>
  typeof (Array.isArray(window) ? window[0] : window) === "string";

/** @param fallback The samples in a frame, if the options do not say. */
export function readFraming(
  op: string,
  options: FrameOptions,
  fallback: number,
): { window: View; framing: Framing } {
  const { fs = 1, window = "hann", scaling = "spectrum" } = options;
  checkNumber(op, "fs", fs, "positive");
  checkChoice(op, "scaling", scaling, ["spectrum", "psd", "none"]);
  const given = isName(window) ? undefined : toView(op, window);
  const nperseg = checkInteger(op, "nperseg", options.nperseg ?? given?.size ?? fallback, 1);
  const noverlap = checkInteger(op, "noverlap", options.noverlap ?? Math.floor(nperseg / 2), 0);
  if (noverlap >= nperseg) {
    throw new ArgumentError(`${op}: noverlap must be less than nperseg, ${nperseg}, received ${noverlap}`);
  }
  const nfft = checkInteger(op, "nfft", options.nfft ?? nperseg, nperseg);
  const view = given ?? windowView({ op, window: window as WindowName, length: nperseg });
  if (!sameShape(view.shape, [nperseg])) {
    throw new ShapeError(
      `${op}: the window must have shape [${nperseg}], received ${formatShape(view.shape)}`,
    );
  }
  if (isComplexDType(numericDType(op, view.dtype))) {
    throw new DTypeError(`${op}: the window must hold real numbers, received ${view.dtype}`);
  }
  return {
    window: castView(view, "float64"),
    framing: { op, nperseg, hop: nperseg - noverlap, nfft, fs, scaling },
  };
}

/** What the spectrum is divided by, as a 0-d float64. */
export function scaleOf(window: View, { scaling, fs }: Framing): View {
  if (scaling === "none") return immediate("float64", 1);
  if (scaling === "spectrum") return reduce("sum", "float64", [window], [0], []);
  const energy = reduce("squaredMagnitude", "float64", [window], [0], []);
  return mapRow("sqrt", "float64", mapRow("multiply", "float64", energy, immediate("float64", fs)));
}
