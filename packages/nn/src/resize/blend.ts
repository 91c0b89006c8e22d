// Linear resampling, one axis at a time. Each new item is the sum of a few weighted taps, in their order.
import {
  addonFor,
  apply,
  broadcastView,
  byteOffsetOf,
  castView,
  composite,
  contiguous,
  gatherAlong,
  host,
  immediate,
  mapRow,
  positionsUpTo,
  reduce,
  reshapeView,
  routine,
  type View,
} from "@ndkit/engine";
import { type Dims, MAX_AXIS_LENGTH, sizeOf } from "@ndkit/shape";
import { type LinearOptions, linearTaps } from "./sampling.ts";

const op = "resize";

function blendAlong(image: View, sources: View, weights: View, axis: number): View {
  const taps = gatherAlong(op, image, axis, sources);
  const laidAlong = reshapeView(weights, [...weights.shape, ...Array(image.ndim - axis - 1).fill(1)]);
  const factors = [taps, broadcastView(op, laidAlong, taps.shape)];
  return reduce(
    "dot",
    weights.dtype as "float32" | "float64",
    factors,
    [axis],
    taps.shape.toSpliced(axis, 1),
  );
}

/** Fewer items than this after an axis, as the channels of a pixel are, would leave the vectors nearly empty. */
const MIN_INNER_ITEMS = 16;

/** Its inputs are an image, and the sources and weights of `linearTaps` in the dtype to work in. */
const tapsOp = composite("blend", ([image, sources, weights], axis: number) => {
  const { shape } = image;
  const channels = sizeOf(shape.slice(axis + 1));
  const [taps, to] = sources.shape;
  const isLong = Math.max(shape[axis], to) * channels > MAX_AXIS_LENGTH;
  if (channels === 1 || channels >= MIN_INNER_ITEMS || isLong)
    return blendAlong(image, sources, weights, axis);
  // Each channel of a pixel becomes an item of its own, with its own taps.
  const perPixel = (view: View) => reshapeView(view, [taps, to, 1]);
  const firsts = mapRow("multiply", "int32", perPixel(sources), immediate("int32", channels));
  const [ownSources, ownWeights] = [
    mapRow("add", "int32", firsts, positionsUpTo(channels)),
    broadcastView(op, perPixel(weights), [taps, to, channels]),
  ].map((view) => reshapeView(view, [taps, to * channels]));
  const lines = reshapeView(image, [...shape.slice(0, axis), shape[axis] * channels]);
  return reshapeView(blendAlong(lines, ownSources, ownWeights, axis), shape.with(axis, to));
});

export interface Blending extends LinearOptions {
  readonly shape: Dims;
  readonly axes: readonly number[];
  readonly working: "float32" | "float64";
}

/** @param step Gets the items so far, and the sources and weights for an axis. */
function blendAxes(image: View, blending: Blending, step: (inputs: View[], axis: number) => View): View {
  const { shape, axes, working, alignCorners, antialias } = blending;
  return axes.reduce((items, axis) => {
    const taps = linearTaps({ from: image.shape[axis], to: shape[axis], alignCorners, antialias });
    return step([items, taps.sources, castView(taps.weights, working)], axis);
  }, image);
}

/** A new array in the working dtype. */
export function blendByGathering([image]: readonly View[], blending: Blending): View {
  return blendAxes(image, blending, (inputs, axis) => apply(tapsOp, inputs, axis));
}

function blendInAddon([image]: readonly View[], blending: Blending): View {
  const addon = addonFor(image);
  if (addon === undefined) return blendByGathering([image], blending);
  return blendAxes(image, blending, ([given, sources, weights], axis) => {
    const isBytes = given.dtype === "uint8";
    const items = contiguous(isBytes ? given : castView(given, "float32"));
    const { shape } = items;
    const [taps, to] = sources.shape;
    const result = host.allocate("float32", shape.with(axis, to));
    const lengths = [sizeOf(shape.slice(0, axis)), shape[axis], sizeOf(shape.slice(axis + 1)), to, taps];
    const operands = [items, sources, weights, result];
    // In the format of native/c/resample.c.
    const job = new Float64Array([+isBytes, ...lengths, ...operands.map(byteOffsetOf)]);
    const handles = operands.map(({ storage }) => storage.handle);
    addon.runResample(job, handles[0], handles[1], handles[2], handles[3]);
    if (items !== given) host.free(items);
    if (given !== image) host.free(given);
    return result;
  });
}

/** The same in float32, without storing every tap of every item. */
export const blendInAddonOp = routine("blend", blendInAddon, { gradient: { compose: blendByGathering } });
