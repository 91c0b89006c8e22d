import { allocate } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { type Like, toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  canCastSafely,
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  DTypeError,
  describe,
  dtypeInfo,
  isInteger,
  PrecisionError,
} from "@ndkit/primitives";
import {
  allAxes,
  checkLimits,
  type Dims,
  formatShape,
  normalizeAxes,
  ShapeError,
  type Unknown,
} from "@ndkit/shape";
import { type LinearOptions, linearTaps, nearestSources } from "./sampling.ts";

const op = "resize";
const MODES = ["nearest", "nearest-exact", "bilinear"] as const;

/** The options of {@link resize}. */
export interface ResizeOptions extends LinearOptions {
  /**
   * "nearest", the default, takes the pixel under each new one's top left corner, and "nearest-exact" the one
   * under its centre. "bilinear" blends neighbours, along however many axes are resized.
   */
  readonly mode?: (typeof MODES)[number];
  /** The axis that each length of `size` is for. The default is the last ones; an HWC image needs `[0, 1]`. */
  readonly axes?: readonly number[];
}

function resizedShape(shape: Dims, size: Dims, chosen: ResizeOptions["axes"]): Dims {
  if (!Array.isArray(size) || size.length === 0) {
    throw new ArgumentError(`${op}: size must be a list such as [height, width], received ${describe(size)}`);
  }
  const axes = normalizeAxes(op, chosen ?? allAxes(shape.length).slice(-size.length), shape.length);
  if (axes.length !== size.length) {
    throw new ShapeError(
      `${op}: expected a length for each of the axes ${formatShape(axes)} of ${formatShape(shape)}, ` +
        `received ${describe(size)}`,
    );
  }
  const resized = [...shape];
  for (const [i, axis] of axes.entries()) {
    if (shape[axis] === 0) throw new ShapeError(`${op}: axis ${axis} of ${formatShape(shape)} has no items`);
    resized[axis] = checkInteger(op, "each length of size", size[i], 1);
  }
  return checkLimits(op, resized);
}

/**
 * The axes that change, in the order that does least work. Shrinking comes first, and the inner axes, whose items
 * are picked one by one, are done while the array is at its smallest.
 */
function changingAxes(from: Dims, to: Dims): number[] {
  const axes = allAxes(from.length);
  const growing = axes.filter((axis) => to[axis] > from[axis]);
  return [...axes.filter((axis) => to[axis] < from[axis]), ...growing.reverse()];
}

function blendAlong(
  image: NDArray,
  axis: number,
  length: number,
  working: DType,
  options: LinearOptions,
): NDArray {
  const { sources, weights } = linearTaps(image.shape[axis], length, options);
  const shape = [...weights.shape, ...Array(image.ndim - axis - 1).fill(1)];
  const terms = image.take(sources, { axis }).multiply(weights.astype(working).reshape(shape));
  return terms.sum({ axis });
}

/** Blending is done in float64, whose rounding errors reach a whole number's last digit above this. */
const MAX_BLENDED = 2 ** 48;

function checkBlendable(image: NDArray): void {
  const stray = [image.min().item(), image.max().item()].find((item) => Math.abs(Number(item)) > MAX_BLENDED);
  if (stray === undefined) return;
  throw new PrecisionError(
    `${op}: "bilinear" blends integers up to ±2^48 exactly, received ${stray}; cast them to float64 first`,
  );
}

function blend(image: NDArray<DType>, shape: Dims, axes: number[], options: LinearOptions): NDArray {
  const { dtype } = image;
  if (dtype === "int64" || dtype === "uint64") checkBlendable(image);
  const working = canCastSafely(dtype, "float32") ? "float32" : "float64";
  let out: NDArray = image;
  for (const axis of axes) out = blendAlong(out, axis, shape[axis], working, options);
  if (isInteger(dtype)) nd.floor(out.add(0.5, { out }), { out });
  return out.astype(dtype, { copy: false });
}

/**
 * A new array of the same dtype, resampled to the lengths in `size` as by PyTorch's `interpolate`.
 * "bilinear" takes integers and floats, and rounds once, at the end. The other modes take any dtype.
 *
 * @throws {@link ShapeError} if an axis to resize is empty, or `size` and `axes` differ in length.
 * @example
 * import { resize } from "@ndkit/nn";
 * resize([[1, 2]], [2, 4]).toArray(); // => [[1, 1, 2, 2], [1, 1, 2, 2]]
 * resize([[0, 8]], [1, 4], { mode: "bilinear" }).toArray(); // => [[0, 2, 6, 8]]
 */
export function resize<const X extends Operand>(x: X, size: Dims, options?: ResizeOptions): Like<X, Unknown> {
  checkOptions(op, options, ["mode", "axes", "alignCorners", "antialias"]);
  const { mode = "nearest" } = options ?? {};
  const blends = checkChoice(op, "mode", mode, MODES) === "bilinear";
  for (const flag of ["alignCorners", "antialias"] as const) {
    if (checkFlag(op, flag, options?.[flag]) && !blends) {
      throw new ArgumentError(`${op}: ${flag} needs the mode "bilinear", received ${describe(mode)}`);
    }
  }
  const view = toView(op, x);
  if (blends && !isInteger(view.dtype) && dtypeInfo[view.dtype].kind !== "float") {
    throw new DTypeError(`${op}: "bilinear" expects integers or floats, received ${view.dtype}`);
  }
  const shape = resizedShape(view.shape, size, options?.axes);
  if (view.size === 0) return new NDArray(allocate(view.dtype, shape));

  const axes = changingAxes(view.shape, shape);
  let image: NDArray = new NDArray(view);
  if (axes.length === 0) return image.copy();
  if (blends) return blend(image, shape, axes, options ?? {});
  const shift = mode === "nearest" ? 0 : 0.5;
  for (const axis of axes) image = image.take(nearestSources(view.shape[axis], shape[axis], shift), { axis });
  return image;
}
