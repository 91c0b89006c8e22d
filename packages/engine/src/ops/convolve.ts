// Cross-correlation in two dimensions, and its two transposes. All three are derivatives of one sum of
// image × filter × output, so the gradients of each are the other two.
import { productKernels } from "@ndkit/kernels";
import { isInexact, type NumericDType } from "@ndkit/primitives";
import { checkLimits, type Dims, sizeOf } from "@ndkit/shape";
import { apply } from "../apply.ts";
import type { ConvolutionGeometry, Slide } from "../devices/device.ts";
import { type Phases, period, transposedPhases } from "../lowering/slides.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { productDType } from "./gemm.ts";
import { castView, contiguous, copyInto } from "./map.ts";
import { reshapeView, swapAxes, windowOf } from "./movement.ts";
import { filtersByPatches, outputsByPatches, type Slides } from "./patches.ts";
import { reduce } from "./reduce.ts";

const op = "convolve";

/**
 * Images are `[batch, channels, height, width]`, filters `[filters, channels / groups, height, width]` and outputs
 * `[batch, filters, height, width]`.
 */
export const ROLES = ["images", "filters", "outputs"] as const;
type Role = (typeof ROLES)[number];

/** Each list has a number for the rows and one for the columns, and none is beyond the range of an int32. */
export interface Convolution {
  /** The inputs are the other two, in the order of {@link ROLES}. Their shapes agree. */
  readonly gives: Role;
  /** The last two lengths of the result. */
  readonly size: Dims;
  readonly stride: Dims;
  readonly dilation: Dims;
  /** The zeros before an image. After it there are as many as the outputs need. */
  readonly padding: Dims;
  readonly groups: number;
  /** What the inputs are cast to. Integers wrap. */
  readonly dtype: NumericDType;
}

/** A filter of one tap treats an image as one long row, if its rows follow each other. */
function asOneRow(images: View, outputs: View, slides: Slides): [View, View, Slides] {
  const isPlain = ({ input, output, taps, stride, padding }: Slide) =>
    taps === 1 && stride === 1 && padding === 0 && input === output;
  const length = slides[0].output * slides[1].output;
  const follow = ({ shape, strides }: View) => strides[3] === shape[4] * strides[4];
  if (!slides.every(isPlain) || !follow(images) || !follow(outputs) || length >= 2 ** 31)
    return [images, outputs, slides];
  const join = (view: View) => windowOf(view, [...view.shape.slice(0, 3), 1, length], view.strides);
  const [down, across] = [1, length].map((own) => ({ ...slides[0], input: own, output: own }));
  return [join(images), join(outputs), [down, across]];
}

/** The device's own job, if it has one, and the images and outputs as that reads them. `factor` multiplies the images. */
function jobFor(
  gives: ConvolutionGeometry["gives"],
  factor: View,
  ...given: [images: View, outputs: View, slides: Slides]
) {
  const trace = currentTrace();
  const { device } = trace;
  const [images, outputs, slides] = asOneRow(...given);
  const { dtype, shape, strides: imageStrides } = images;
  if (device.convolution === undefined || (dtype !== "float32" && dtype !== "float64")) return undefined;
  const [batch, groups, channels] = shape;
  const lengths = { batch, groups, channels, filters: outputs.shape[2] };
  const kernel = productKernels[dtype];
  const geometry = { kernel, gives, ...lengths, slides, imageStrides, outputStrides: outputs.strides };
  const own = device.convolution({ ...geometry, zerosWinIn: trace.zerosWinIn(images, factor) });
  return { ...own, images, outputs };
}

// From here on, the groups have an axis of their own: the first of the filters, and the second of the others.

function emitOutputs(images: View, filters: View, outputs: View, slides: Slides): void {
  const own = jobFor("outputs", filters, images, outputs, slides);
  if (own === undefined) outputsByPatches(images, filters, outputs, slides);
  else currentTrace().emit(own.job, [own.images, contiguous(filters), own.outputs], [own.outputs]);
}

function emitFilters(images: View, outputs: View, slides: Slides, shape: Dims): View {
  const own = jobFor("filters", outputs, images, outputs, slides);
  if (own === undefined) return reshapeView(filtersByPatches(images, outputs, slides), shape);
  const dtype = images.dtype as NumericDType;
  const sums = currentTrace().allocate(dtype, [own.parts, sizeOf(shape)]);
  currentTrace().emit(own.job, [own.images, sums, own.outputs], [sums]);
  return own.parts === 1 ? reshapeView(sums, shape) : reduce("sum", dtype, [sums], [0], shape);
}

/** Writes some phases of the images. Several are one convolution, in which each has channels of its own. */
function emitPhases(
  filters: View,
  outputs: View,
  images: View,
  slides: Slides,
  phases: readonly Phases[],
): void {
  const each = (value: (own: Phases, slide: Slide, axis: number) => number) =>
    phases.map((own, i) => value(own, slides[i], 3 + i));
  const counts = each(({ count }) => count);
  const tapCounts = each(({ slide }) => slide.taps);
  const lengths = each(({ slide }) => slide.output);
  const sum = ([a, b]: Dims) => a + b;
  const taps = windowOf(
    filters,
    [...filters.shape.slice(0, 2), ...counts, filters.shape[2], ...tapCounts],
    [
      ...filters.strides.slice(0, 2),
      ...filters.strides.slice(3),
      filters.strides[2],
      ...each((_, slide, axis) => -period(slide) * filters.strides[axis] || 0),
    ],
    sum(each(({ lastTap }, _, axis) => lastTap * filters.strides[axis])),
  );
  const items = windowOf(
    images,
    [...images.shape.slice(0, 3), ...counts, ...lengths],
    [
      ...images.strides.slice(0, 3),
      ...each((_, { dilation }, axis) => dilation * images.strides[axis]),
      ...each((_, { stride }, axis) => stride * images.strides[axis]),
    ],
    sum(each(({ first }, _, axis) => first * images.strides[axis])),
  );
  const [batch, groups, channels] = images.shape;
  const shape = [batch, groups, channels * sizeOf(counts), ...lengths];
  const isOne = sizeOf(counts) === 1;
  const result = isOne ? reshapeView(items, shape) : currentTrace().allocate(images.dtype, shape);
  emitOutputs(outputs, reshapeView(taps, [groups, shape[2], filters.shape[2], ...tapCounts]), result, [
    phases[0].slide,
    phases[1].slide,
  ]);
  if (!isOne) copyInto(items, reshapeView(result, items.shape));
}

/** A strided convolution is transposed phase by phase, so that no zero is multiplied. */
function emitImages(filters: View, outputs: View, slides: Slides, shape: Dims): View {
  const runs = slides.map(transposedPhases);
  const hasHoles = slides.some(
    ({ input, stride }, axis) =>
      runs[axis].reduce((sum, { count }) => sum + count, 0) < Math.min(input, stride),
  );
  const images = currentTrace().allocate(filters.dtype, shape, hasHoles);
  const grouped = withGroups(images, 1, filters.shape[0]);
  for (const down of runs[0])
    for (const across of runs[1])
      emitPhases(swapAxes(filters, 1, 2), outputs, grouped, slides, [down, across]);
  return images;
}

function withGroups(view: View, axis: number, groups: number): View {
  return reshapeView(view, view.shape.toSpliced(axis, 1, groups, view.shape[axis] / groups));
}

function resultShape([a, b]: readonly View[], { gives, size, groups }: Convolution): Dims {
  if (gives === "outputs") return [a.shape[0], b.shape[0], ...size];
  return gives === "filters"
    ? [b.shape[1], a.shape[1] / groups, ...size]
    : [b.shape[0], a.shape[1] * groups, ...size];
}

export const convolveOp = primitive(op, (inputs, convolution: Convolution) => {
  const { gives, stride, dilation, padding, groups, dtype } = convolution;
  const trace = currentTrace();
  const shape = checkLimits(op, resultShape(inputs, convolution));
  if (sizeOf(shape) === 0 || inputs.some(({ size }) => size === 0)) return trace.allocate(dtype, shape, true);
  const shapes = inputs.map((view) => view.shape).toSpliced(ROLES.indexOf(gives), 0, shape);
  const [down, across] = [0, 1].map((axis): Slide => {
    const [input, taps, output] = shapes.map((own) => own[2 + axis]);
    return { input, output, taps, stride: stride[axis], dilation: dilation[axis], padding: padding[axis] };
  });
  const slides = [down, across] as const;
  const working = isInexact(dtype) ? productDType(dtype) : dtype;
  const [a, b] = ROLES.filter((role) => role !== gives).map((role, i) =>
    withGroups(castView(inputs[i], working), role === "filters" ? 0 : 1, groups),
  );
  if (gives === "images") return castView(emitImages(a, b, slides, shape), dtype);
  if (gives === "filters") return castView(emitFilters(a, b, slides, shape), dtype);
  const outputs = trace.allocate(working, shape);
  emitOutputs(a, b, withGroups(outputs, 1, groups), slides);
  return castView(outputs, dtype);
});

/** A new row-major array, of the role that `convolution` names. */
export function convolve(a: View, b: View, convolution: Convolution): View {
  return apply(convolveOp, [a, b], convolution);
}
