// Items before and after each axis.
import type { Dims } from "@ndkit/shape";
import { host } from "../host.ts";
import { composite } from "../op.ts";
import type { View } from "../view.ts";
import { concatViews } from "./concat.ts";
import { gatherAlong } from "./gather.ts";
import { copyView } from "./map.ts";
import { along, broadcastView, windowOf } from "./movement.ts";
import { constant } from "./sources.ts";

const modulo = (a: number, b: number) => ((a % b) + b) % b;

/** For a position before or after an axis of some length, the one inside whose item it takes. */
export const padSources = {
  edge: (at: number, length: number) => (at < 0 ? 0 : length - 1),
  reflect: (at: number, length: number) =>
    length - 1 - Math.abs(modulo(at, 2 * length - 2 || 1) - length + 1),
  symmetric: (at: number, length: number) => Math.min(modulo(at, 2 * length), modulo(-1 - at, 2 * length)),
  wrap: modulo,
};

export interface Padding {
  readonly mode: "constant" | keyof typeof padSources;
  /** Before and after, for each axis in turn. */
  readonly sides: Dims;
}

/** The items at `width` positions from `start` on, along an axis: a view if they are evenly spaced. */
function border(view: View, axis: number, start: number, width: number, mode: keyof typeof padSources): View {
  const length = view.shape[axis];
  const sourceOf = (i: number) => padSources[mode](start + i, length);
  if (mode === "edge" || width < length) {
    const [stride, step] = [view.strides[axis], width > 1 ? sourceOf(1) - sourceOf(0) : 0];
    return windowOf(
      view,
      view.shape.with(axis, width),
      view.strides.with(axis, step * stride || 0),
      sourceOf(0) * stride,
    );
  }
  const positions = constant("int32", [width], (list) => {
    const items = host.write(list, "int32");
    for (let i = 0; i < width; i++) items[i] = sourceOf(i);
  });
  return gatherAlong("pad", view, axis, positions);
}

/**
 * Its second input has what the constant mode fills with, as `[axes, 2]`. The other modes need items to extend.
 * It grows an axis at a time, so corners follow from the sides before them.
 */
export const padOp = composite("pad", ([view, constants], { mode, sides }: Padding) => {
  const padded = view.shape.reduce((items: View, length, axis) => {
    const [before, after] = [0, 1].map((side) => {
      const width = sides[2 * axis + side];
      if (width === 0) return [];
      if (mode !== "constant") return [border(items, axis, side === 0 ? -width : length, width, mode)];
      return [broadcastView("pad", along(along(constants, 0, axis), 0, side), items.shape.with(axis, width))];
    });
    const pieces = [...before, items, ...after];
    return pieces.length === 1 ? items : concatViews("pad", pieces, axis, view.dtype);
  }, view);
  return padded === view ? copyView(view) : padded;
});
