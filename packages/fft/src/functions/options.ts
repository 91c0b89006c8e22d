// Reads the options of the transforms.
import {
  ArgumentError,
  checkChoice,
  checkInteger,
  checkOptions,
  describe,
  type Integer,
  unwrapInteger,
} from "@ndkit/primitives";
import { type Dims, formatShape, normalizeAxes, normalizeAxis, ShapeError } from "@ndkit/shape";

/** Which direction is divided by the number of samples. `"ortho"` divides both by its square root. */
export type Norm = "backward" | "ortho" | "forward";

/** The options of the transforms along one axis, such as {@link fft}. */
export interface FftOptions {
  /** The number of samples. The input is cut, or padded with zeros, to suit. By default, it follows from the input's length. */
  readonly n?: Integer | null;
  /** The axis to transform. The default is the last. */
  readonly axis?: number;
  /** Which direction is scaled. The default is `"backward"`. */
  readonly norm?: Norm;
}

/** The options of the transforms along several axes, such as {@link fftn}. */
export interface FftnOptions {
  /** The number of samples along each of `axes`, where -1 is the input's own length. By default, they follow from the input's shape. */
  readonly s?: readonly Integer[] | null;
  /** The axes to transform. The default is all of them, or the last `s.length`. */
  readonly axes?: readonly number[] | null;
  /** Which direction is scaled. The default is `"backward"`. */
  readonly norm?: Norm;
}

/** What a call asks for. A length is undefined where it is left to the input. */
export interface Request {
  readonly axes: readonly number[];
  readonly lengths: readonly (number | undefined)[];
  readonly norm: Norm;
}

function readNorm(op: string, norm: unknown): Norm {
  return checkChoice(op, "norm", norm ?? "backward", ["backward", "ortho", "forward"]);
}

export function readOneAxis(op: string, shape: Dims, options: FftOptions | undefined): Request {
  checkOptions(op, options, ["n", "axis", "norm"]);
  const { n = null, axis = -1, norm } = options ?? {};
  return {
    axes: [normalizeAxis(op, axis, shape.length)],
    lengths: [n === null ? undefined : checkInteger(op, "n", n, 1)],
    norm: readNorm(op, norm),
  };
}

export function readManyAxes(op: string, shape: Dims, options: FftnOptions | undefined): Request {
  checkOptions(op, options, ["s", "axes", "norm"]);
  const { s = null, axes: named = null, norm } = options ?? {};
  const candidates = normalizeAxes(op, named, shape.length);
  if (s === null) return { axes: candidates, lengths: [], norm: readNorm(op, norm) };

  if (!Array.isArray(s))
    throw new ArgumentError(`${op}: s must be a list of lengths, received ${describe(s)}`);
  if (named === null ? s.length > shape.length : s.length !== candidates.length) {
    const axesText = named === null ? `the shape is ${formatShape(shape)}` : `axes is ${describe(named)}`;
    throw new ShapeError(
      `${op}: s must have one length for each axis, received ${describe(s)} where ${axesText}`,
    );
  }
  const axes = candidates.slice(candidates.length - s.length);
  const lengths = axes.map((axis, i) =>
    unwrapInteger(s[i]) === -1 ? shape[axis] : checkInteger(op, `s[${i}]`, s[i], 1),
  );
  return { axes, lengths, norm: readNorm(op, norm) };
}
