// Small steps on views that this package's functions share.
import { apply, broadcastView, castView, immediate, ops, sliceView, type View } from "@ndkit/engine";
import { allAxes, checkLimits, type Dims, span } from "@ndkit/shape";

const op = "signal";

/** A box of items, which may reach past the ends of an array. */
export interface Box {
  readonly starts: Dims;
  readonly lengths: Dims;
}

export function reversed(view: View, axes: readonly number[] = allAxes(view.ndim)): View {
  return sliceView(
    op,
    view,
    view.shape.map((_, axis) => span(null, null, axes.includes(axis) ? -1 : 1)),
  );
}

/** The part of a box that lies within an array of this shape. */
export function clipped({ starts, lengths }: Box, shape: Dims): Box {
  const within = (at: number, axis: number) => Math.min(Math.max(at, 0), shape[axis]);
  const firsts = starts.map(within);
  return {
    starts: firsts,
    lengths: firsts.map((first, axis) => within(starts[axis] + lengths[axis], axis) - first),
  };
}

/** A box, counted from the corner of another. */
export function relativeTo({ starts, lengths }: Box, origin: Box): Box {
  return { starts: starts.map((start, axis) => start - origin.starts[axis]), lengths };
}

/** The items in a box, with zeros where it reaches past the array. It is a view if there are none. */
export function cut(view: View, box: Box): View {
  const { starts, lengths } = clipped(box, view.shape);
  const inside = sliceView(
    op,
    view,
    starts.map((start, axis) => span(start, start + lengths[axis])),
  );
  const sides = box.lengths.flatMap((length, axis) => {
    const before = Math.min(Math.max(-box.starts[axis], 0), length);
    return [before, length - lengths[axis] - before];
  });
  if (sides.every((width) => width === 0)) return inside;
  checkLimits(op, box.lengths);
  const zeros = broadcastView(op, castView(immediate("bool", 0), view.dtype), [view.ndim, 2]);
  return apply(ops.pad, [inside, zeros], { mode: "constant", sides });
}

/** {@link cut}, along the last axis alone. */
export function cutLast(view: View, start: number, length: number): View {
  return cut(view, alongLast(view.shape, start, length));
}

/** The box that has a stretch of the last axis, and all of the others. */
export function alongLast(shape: Dims, start: number, length: number): Box {
  return { starts: shape.map(() => 0).with(-1, start), lengths: shape.with(-1, length) };
}
