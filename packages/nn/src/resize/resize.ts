import {
  addonFor,
  apply,
  castView,
  checkCanAllocate,
  composite,
  copyView,
  gatherAlong,
  immediate,
  mapRow,
  unlikely,
  type View,
  zerosView,
} from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { isWideInteger, type Like, toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  canCastSafely,
  checkArity,
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  DTypeError,
  describe,
  dtypeInfo,
  type Integer,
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
  sizeOf,
  type Unknown,
} from "@ndkit/shape";
import { blendByGathering, blendInAddonOp } from "./blend.ts";
import { type LinearOptions, nearestSources } from "./sampling.ts";

const op = "resize";
const OPTIONS = ["mode", "axes", "alignCorners", "antialias"];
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

function resizedShape(shape: Dims, size: readonly Integer[], chosen: ResizeOptions["axes"]): Dims {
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

/** Blending is done in float64, whose rounding errors reach a whole number's last digit above this. */
const MAX_BLENDED = 2 ** 48;

function checkBlendable(image: View): void {
  const sizes = mapRow("abs", "float64", image);
  if (!unlikely(mapRow("greater", "float64", sizes, immediate("float64", MAX_BLENDED)))) return;
  const items = new NDArray(image);
  const stray = [items.min().item(), items.max().item()].find((item) => Math.abs(Number(item)) > MAX_BLENDED);
  throw new PrecisionError(
    `${op}: "bilinear" blends integers up to ±2^48 exactly, received ${stray}; cast them to float64 first`,
  );
}

/** For a smaller image a plan is quicker, since it keeps its weights. */
const MIN_ADDON_ITEMS = 2 ** 16;

interface Call extends ResizeOptions {
  readonly size: readonly Integer[];
  /** Whether the image is one that the addon can take now. */
  readonly hasAddon: boolean;
}

function blend(image: View, shape: Dims, axes: number[], { alignCorners, antialias, hasAddon }: Call): View {
  const { dtype } = image;
  if (isWideInteger(dtype)) checkBlendable(image);
  const working = canCastSafely(dtype, "float32") ? "float32" : "float64";
  // Planning takes time in proportion to the result, so one that cannot fit is refused first.
  checkCanAllocate(op, sizeOf(shape) * dtypeInfo[working].itemSize);
  const blending = { shape, axes, alignCorners, antialias, working } as const;
  const isLarge = Math.max(image.size, sizeOf(shape)) >= MIN_ADDON_ITEMS;
  let out =
    hasAddon && isLarge && working === "float32"
      ? apply(blendInAddonOp, [image], blending)
      : blendByGathering([image], blending);
  if (isInteger(dtype)) out = mapRow("floor", working, mapRow("add", working, out, immediate(working, 0.5)));
  return castView(out, dtype);
}

const resizeOp = composite(op, ([view], options: Call) => {
  const { mode = "nearest" } = options;
  const blends = checkChoice(op, "mode", mode, MODES) === "bilinear";
  for (const flag of ["alignCorners", "antialias"] as const) {
    if (checkFlag(op, flag, options[flag]) && !blends) {
      throw new ArgumentError(`${op}: ${flag} needs the mode "bilinear", received ${describe(mode)}`);
    }
  }
  if (blends && !isInteger(view.dtype) && dtypeInfo[view.dtype].kind !== "float") {
    throw new DTypeError(`${op}: "bilinear" expects integers or floats, received ${view.dtype}`);
  }
  const shape = resizedShape(view.shape, options.size, options.axes);
  if (view.size === 0) return zerosView(view.dtype, shape);

  const axes = changingAxes(view.shape, shape);
  if (axes.length === 0) return copyView(view);
  if (blends) return blend(view, shape, axes, options);
  const shift = mode === "nearest" ? 0 : 0.5;
  return axes.reduce(
    (image, axis) => gatherAlong(op, image, axis, nearestSources(view.shape[axis], shape[axis], shift)),
    view,
  );
});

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
export function resize<const X extends Operand>(
  x: X,
  size: readonly Integer[],
  options?: ResizeOptions,
): Like<X, Unknown> {
  checkArity("resize", arguments, 3);
  checkOptions(op, options, OPTIONS);
  const { mode, axes, alignCorners, antialias } = options ?? {};
  const view = toView(op, x);
  const hasAddon = addonFor(view) !== undefined;
  return new NDArray(apply(resizeOp, [view], { size, mode, axes, alignCorners, antialias, hasAddon }));
}
