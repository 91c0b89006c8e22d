// Reading and writing by index. Both take an array of positions for each of some axes, which must be in range and not
// negative. Those broadcast together, and their axes take the place of the ones that they pick along.
import { checkLimits, commonShape, type Dims, extentOf, mergeAxes } from "@ndkit/shape";
import { apply } from "../apply.ts";
import type { GatherGeometry } from "../devices/device.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { contiguous, mapRow } from "./map.ts";
import { broadcastView, reshapeView } from "./movement.ts";
import { immediate } from "./sources.ts";

export interface Picking {
  /** What errors call it. */
  readonly op: string;
  readonly axes: readonly number[];
  /** How many of the other axes come before those of the positions. */
  readonly place: number;
  /**
   * The error for an index that is out of range. With this, the positions are a user's int32 indices along one axis
   * of an array that has items. They are checked on the way, which spares a pass, and may count from the end.
   */
  readonly explain?: ((picking: Picking, indices: View, length: number) => Error) | undefined;
}

function fail(inputs: readonly View[], picking: Picking): never {
  throw picking.explain?.(picking, inputs[inputs.length - 1], inputs[0].shape[picking.axes[0]]);
}

/** The dtype for positions below `limit`. The narrow one is quicker, and the wide one is never cut. */
export function positionDType(limit: number): "int32" | "float64" {
  return limit <= 2 ** 31 ? "int32" : "float64";
}

const others = (values: Dims, axes: readonly number[]) => values.filter((_, axis) => !axes.includes(axis));

/** The shape of all that the positions pick. */
export function pickedShape(view: View, positions: readonly View[], { op, axes, place }: Picking): Dims {
  const shapes = positions.map(({ shape }) => shape);
  return checkLimits(op, others(view.shape, axes).toSpliced(place, 0, ...commonShape(op, shapes)));
}

/** How far the positions along several axes lead, all together. */
function offsetsOf(view: View, positions: readonly View[], axes: readonly number[]): View {
  const reach = axes.reduce((sum, axis) => sum + Math.abs(view.strides[axis]) * view.shape[axis], 0);
  const dtype = positionDType(reach + 1);
  const steps = axes.map((axis, i) =>
    view.strides[axis] === 1
      ? positions[i]
      : mapRow("multiply", dtype, positions[i], immediate(dtype, view.strides[axis])),
  );
  if (steps.length === 0) return immediate(dtype, 0);
  return steps.reduce((sum, step) => mapRow("add", dtype, sum, step));
}

function emitMove(
  action: GatherGeometry["action"],
  whole: View,
  values: View,
  positions: readonly View[],
  picking: Picking,
): void {
  const { axes, place, explain } = picking;
  if (values.size === 0) return;
  const isSingle = axes.length === 1;
  const picks = contiguous(isSingle ? positions[0] : offsetsOf(whole, positions, axes));
  const [shape, strides] = [others(whole.shape, axes), others(whole.strides, axes)];
  const part = reshapeView(values, shape.toSpliced(place, 0, picks.size));
  const between = (from: number, to?: number) => {
    const steps = part.strides.toSpliced(place, 1);
    const merged = mergeAxes(shape.slice(from, to), [strides.slice(from, to), steps.slice(from, to)]);
    return merged.shape.map((length, i) => ({
      length,
      stride: merged.strides[0][i],
      step: merged.strides[1][i],
    }));
  };
  const picked = {
    length: picks.size,
    stride: isSingle ? whole.strides[axes[0]] : 1,
    step: part.strides[place],
  };
  const before = between(0, place);
  const length = whole.shape[axes[0]];
  const wraps = explain !== undefined;
  const trace = currentTrace();
  const job = trace.device.gather({
    action,
    wholeDType: whole.dtype,
    partDType: part.dtype,
    picksDType: picks.dtype as "int32" | "float64",
    axes: [...before, picked, ...between(place)],
    place: before.length,
    bounds: extentOf({
      shape: axes.map((axis) => whole.shape[axis]),
      strides: isSingle ? [1] : axes.map((axis) => whole.strides[axis]),
      offset: 0,
    }),
    wraps,
    explain: explain && (([index]) => explain(picking, index, length)),
  });
  trace.emit(job, [whole, part, picks], [action === "read" ? part : whole], wraps);
}

export const gatherOp = primitive(
  "gather",
  ([view, ...positions], picking: Picking) => {
    const result = currentTrace().allocate(view.dtype, pickedShape(view, positions, picking));
    emitMove("read", view, result, positions, picking);
    return result;
  },
  { onFailure: fail },
);

/** A new row-major array of the picked items. */
export function gather(view: View, positions: readonly View[], picking: Picking): View {
  return apply(gatherOp, [view, ...positions], picking);
}

/** A new array of the slabs at `positions` along one axis. */
export function gatherAlong(op: string, view: View, axis: number, positions: View): View {
  return apply(gatherOp, [view, positions], { op, axes: [axis], place: axis });
}

export interface Scattering extends Picking {
  /** To add, the values of a float target may be wider than it is. Otherwise they have its dtype. */
  readonly action: "write" | "add";
}

/** Its inputs are the target, the values, which broadcast to the picked shape, and the positions. */
export const scatterOp = primitive(
  "scatter",
  ([target, values, ...positions], scattering: Scattering) => {
    const spread = broadcastView(scattering.op, values, pickedShape(target, positions, scattering));
    emitMove(scattering.action, target, spread, positions, scattering);
    return target;
  },
  { writes: true, onFailure: fail },
);

/** Writes or adds to the picked items, in the order of the positions. No other array may overlap the target. */
export function scatter(
  target: View,
  values: View,
  positions: readonly View[],
  scattering: Scattering,
): View {
  return apply(scatterOp, [target, values, ...positions], scattering);
}
