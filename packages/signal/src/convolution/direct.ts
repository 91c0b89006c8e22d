// Convolution as the sums of products that define it.
import {
  broadcastView,
  castView,
  contiguous,
  convolve,
  hostDevice,
  immediate,
  mapInto,
  mapRow,
  needsRescue,
  productDType,
  reduce,
  reshapeView,
  rowMapping,
  sliceView,
  type View,
  windowOf,
  zerosView,
} from "@ndkit/engine";
import { conjugate } from "@ndkit/ndarray/internal";
import { isInexact, type NumericDType } from "@ndkit/primitives";
import { allAxes, rowMajorStrides, sameShape, sizeOf, span } from "@ndkit/shape";
import { type Box, clipped, cut, reversed } from "../views.ts";

const op = "convolve";

/** From this length on, a row of the kernel fills the vector units better than a row of results does. */
const MIN_DOT_LENGTH = 48;

/** Each result as the dot product of the reversed kernel with the patch of `padded` that begins at its place. */
function slide(padded: View, kernel: View, { lengths }: Box, dtype: NumericDType): View {
  const long = allAxes(kernel.ndim).filter((axis) => kernel.shape[axis] > 1);
  const taps = long.map((axis) => kernel.shape[axis]);
  const tapsComeLast =
    kernel.shape[kernel.ndim - 1] >= Math.min(MIN_DOT_LENGTH, lengths[kernel.ndim - 1] + 1);
  const arrange = (ofResults: readonly number[], ofTaps: readonly number[]) =>
    tapsComeLast ? [...ofResults, ...ofTaps] : [...ofTaps, ...ofResults];
  const shape = arrange(lengths, taps);
  const patches = windowOf(
    padded,
    shape,
    arrange(
      padded.strides,
      long.map((axis) => padded.strides[axis]),
    ),
  );
  // A dot product conjugates its first factor.
  const weights = reshapeView(
    contiguous(conjugate(castView(reversed(kernel), dtype))),
    arrange(
      lengths.map(() => 1),
      taps,
    ),
  );
  const summed = long.map((_, i) => i + (tapsComeLast ? lengths.length : 0));
  return reduce("dot", dtype, [broadcastView(op, weights, shape), patches], summed, lengths);
}

/**
 * Whether the device has a job for convolution, and the kernel is one row, as it is for a batch of signals. The job is
 * then several times as quick as `slide`. For other kernels it is no quicker, and what stands in for it is slower.
 */
function suitsDevice(kernel: View, { lengths }: Box, dtype: NumericDType): boolean {
  const last = kernel.ndim - 1;
  const isRow = kernel.size === kernel.shape[last] && kernel.size > 1 && lengths[last] >= MIN_DOT_LENGTH;
  return isRow && (dtype === "float32" || dtype === "float64") && hostDevice().convolution !== undefined;
}

/** As `slide` on the items in `reach`, with each row as an image of one channel, which the job pads by itself. */
function slideOnDevice(x: View, kernel: View, reach: Box, { lengths }: Box): View {
  const dtype = x.dtype as NumericDType;
  const inside = clipped(reach, x.shape);
  const [width, last] = [inside.lengths[x.ndim - 1], x.ndim - 1];
  const images = reshapeView(cut(x, inside), [sizeOf(inside.lengths) / width, 1, 1, width]);
  const filters = reshapeView(reversed(kernel), [1, 1, 1, kernel.size]);
  const size = [1, lengths[last]];
  const plain = {
    stride: [1, 1],
    dilation: [1, 1],
    padding: [0, inside.starts[last] - reach.starts[last]],
    groups: 1,
  };
  return reshapeView(convolve(images, filters, { gives: "outputs", size, dtype, ...plain }), lengths);
}

/** Up to this many, a sum of shifted copies fuses into one loop that keeps every tap in a register. */
const MAX_UNROLLED_TAPS = 9;

/** The kernel's index of each of its items. */
function indicesOf({ shape, size }: View): number[][] {
  const steps = rowMajorStrides(shape);
  return Array.from({ length: size }, (_, tap) =>
    shape.map((length, axis) => Math.floor(tap / steps[axis]) % length),
  );
}

/** As `slide`, with a product for each tap. The sum begins at 0, and so is never -0. */
function unrolled(padded: View, kernel: View, { lengths }: Box, dtype: NumericDType): View {
  const weights = reversed(kernel);
  return indicesOf(kernel)
    .map((starts) =>
      mapRow("multiply", dtype, cut(padded, { starts, lengths }), sliceView(op, weights, starts)),
    )
    .reduce((sum, term) => mapRow("add", dtype, sum, term), immediate(dtype, 0));
}

/** What a direct convolution costs, counted in the multiplications of `slide`. */
export function directCost(kernel: View, box: Box, dtype: NumericDType): number {
  return sizeOf(box.lengths) * kernel.size * (suitsDevice(kernel, box, productDType(dtype)) ? 0.4 : 1);
}

/** Adds a shifted copy of `x` for each item of the kernel. It is slower, but multiplies no padding. */
function tapByTap(x: View, kernel: View, box: Box, dtype: NumericDType): View {
  const totals = zerosView(dtype, box.lengths);
  for (const index of indicesOf(kernel)) {
    const origin = box.starts.map((start, axis) => start - index[axis]);
    const source = clipped({ starts: origin, lengths: box.lengths }, x.shape);
    if (source.lengths.includes(0)) continue;
    const spans = source.starts.map((start, axis) =>
      span(start - origin[axis], start - origin[axis] + source.lengths[axis]),
    );
    const target = sliceView(op, totals, spans);
    mapInto(target, rowMapping("add", dtype), [
      target,
      mapRow("multiply", dtype, cut(x, source), sliceView(op, kernel, index)),
    ]);
  }
  return totals;
}

/** A box within the full convolution, in the dtype that a product of `dtype` is computed in. Integers wrap. */
export function convolveDirectly(x: View, kernel: View, box: Box, dtype: NumericDType): View {
  const working = productDType(dtype);
  const reach = {
    starts: box.starts.map((start, axis) => start - kernel.shape[axis] + 1),
    lengths: box.lengths.map((length, axis) => length + kernel.shape[axis] - 1),
  };
  const isPadded = !sameShape(clipped(reach, x.shape).lengths, reach.lengths);
  // The zeros of the padding would turn an infinite tap into NaN, and spread a NaN to results that it has no part in.
  if (isPadded && isInexact(kernel.dtype) && needsRescue(kernel, "isNotFinite"))
    return tapByTap(x, kernel, box, working);
  const items = castView(x, working);
  if (kernel.size <= MAX_UNROLLED_TAPS && (working === "float32" || working === "float64"))
    return unrolled(cut(items, reach), kernel, box, working);
  return suitsDevice(kernel, box, working)
    ? slideOnDevice(items, kernel, reach, box)
    : slide(contiguous(cut(items, reach)), kernel, box, working);
}
