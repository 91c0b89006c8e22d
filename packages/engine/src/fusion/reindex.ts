// Other ways through the same items of a loop: in parts, or along other axes.
import { type Dims, mergeAxes } from "@ndkit/shape";
import type { Access, Loop, MapLoop } from "../operation.ts";

/** An axis of the new loop: so many steps, each of `step` along an axis of the old one. */
interface Axis {
  readonly source: number;
  readonly length: number;
  readonly step?: number;
}

export function axesOf(shape: Dims): Axis[] {
  return shape.map((length, source) => ({ source, length }));
}

/**
 * The loop along `axes`, from position `start` of its axis `moved`. The reduced axes must stay whole and together.
 */
export function reindex<L extends Loop>(loop: L, axes: readonly Axis[], moved = 0, start = 0): L {
  const kept = axes.filter(({ length }) => length !== 1);
  const follow = ({ storage, dtype, offset, strides }: Access): Access => ({
    storage,
    dtype,
    offset: start === 0 ? offset : offset + start * strides[moved],
    strides: kept.map(({ source, step = 1 }) => step * strides[source] || 0),
  });
  const shape = kept.map(({ length }) => length);
  const result = { ...loop, shape, inputs: loop.inputs.map(follow), outputs: loop.outputs.map(follow) };
  if (loop.kind === "map") return result;
  const { from, to } = loop.reduced;
  const found = kept.findIndex(({ source }) => source === from);
  const place = found < 0 ? kept.length : found;
  return { ...result, reduced: { ...loop.reduced, from: place, to: place + to - from } };
}

/** The part of a loop from `start` up to `end` along one axis. */
export function narrow<L extends Loop>(loop: L, axis: number, start: number, end: number): L {
  return reindex(loop, axesOf(loop.shape).with(axis, { source: axis, length: end - start }), axis, start);
}

/** The loop with one axis as several, whose lengths multiply to its own. */
export function unflatten<L extends Loop>(loop: L, source: number, lengths: Dims): L {
  let step = loop.shape[source];
  const axes = lengths.map((length) => {
    step /= length;
    return { source, length, step };
  });
  return reindex(loop, axesOf(loop.shape).toSpliced(source, 1, ...axes));
}

/** The same map along the fewest axes, and in the order in which its output lies. */
export function inOutputOrder(loop: MapLoop): MapLoop {
  let forwards = loop;
  for (const [source, length] of loop.shape.entries()) {
    if (loop.outputs[0].strides[source] >= 0) continue;
    forwards = reindex(
      forwards,
      axesOf(loop.shape).with(source, { source, length, step: -1 }),
      source,
      length - 1,
    );
  }
  const [{ strides }] = forwards.outputs;
  const sorted = reindex(
    forwards,
    axesOf(loop.shape).sort((a, b) => strides[b.source] - strides[a.source]),
  );
  const accesses = [...sorted.inputs, ...sorted.outputs];
  const merged = mergeAxes(
    sorted.shape,
    accesses.map((access) => access.strides),
  );
  const inputs = accesses.map((access, i) => ({ ...access, strides: merged.strides[i] }));
  return { ...loop, shape: merged.shape, outputs: inputs.splice(-1), inputs };
}
