// Items before and after each axis.
import { type Dims, span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { describeDense } from "../descriptor.ts";
import { host } from "../host.ts";
import { composite } from "../op.ts";
import type { View } from "../view.ts";
import { gatherAlong } from "./gather.ts";
import { copyInto } from "./map.ts";
import { along } from "./movement.ts";
import { constant, emptyOp } from "./sources.ts";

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

/** Its second input has what the constant mode fills with, as `[axes, 2]`. The other modes need items to extend. */
export const padOp = composite("pad", ([view, constants], { mode, sides }: Padding) => {
  const shape = view.shape.map((length, axis) => sides[2 * axis] + length + sides[2 * axis + 1]);
  const result = apply(emptyOp, [], describeDense(view.dtype, shape));
  if (result.size === 0) return result;

  // The part that has been written grows by an axis at a time, so corners follow from the sides before them.
  const grown = (axes: number) =>
    view.shape.reduce(
      (part: View, length, axis) =>
        axis < axes ? part : along(part, axis, span(sides[2 * axis], sides[2 * axis] + length)),
      result,
    );
  copyInto(grown(0), view);
  for (const [axis, length] of view.shape.entries()) {
    const before = sides[2 * axis];
    for (const [side, start] of [0, before + length].entries()) {
      const width = sides[2 * axis + side];
      if (width === 0) continue;
      const target = along(grown(axis + 1), axis, span(start, start + width));
      if (mode === "constant") {
        copyInto(target, along(along(constants, 0, axis), 0, side));
        continue;
      }
      const positions = constant("int32", [width], (list) => {
        const items = host.write(list, "int32");
        for (let i = 0; i < width; i++) items[i] = padSources[mode](start + i - before, length);
      });
      copyInto(target, gatherAlong("pad", grown(axis), axis, positions));
    }
  }
  return result;
});
