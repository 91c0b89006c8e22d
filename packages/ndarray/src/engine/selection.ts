// The parts of an array that index arrays pick out. Every way of reading or writing by index becomes a Selection.
import { elementwiseKernel } from "@ndkit/kernels";
import { checkLimits, commonShape, type Dims, extentOf } from "@ndkit/shape";
import { map } from "./compute.ts";
import { allocate, type View } from "./view.ts";

export type Positions = Int32Array | Float64Array;

/** The dtype for positions below `limit`. The narrow one is quicker, and the wide one is never cut. */
export function positionDType(limit: number): "int32" | "float64" {
  return limit <= 2 ** 31 ? "int32" : "float64";
}

/** The items of an array of positions, which must be row-major and fill its storage, as a new one does. */
export function positionsOf({ storage, dtype }: View): Positions {
  return storage.elements(dtype as "int32" | "float64");
}

/** A new array of the positions that `positionAt` gives for 0, 1, 2 and so on. */
export function listPositions(length: number, positionAt: (i: number) => number): View {
  const view = allocate("int32", [length]);
  const positions = positionsOf(view);
  for (let i = 0; i < length; i++) positions[i] = positionAt(i);
  return view;
}

/** A slab of an array, moved along by `pick × stride` items for each of the `picks`. */
export interface Selection {
  readonly slab: View;
  readonly picks: View;
  readonly stride: number;
  /** No pick lies outside these. */
  readonly bounds: { first: number; last: number };
  /** How many of the slab's axes come before those of the picks. */
  readonly place: number;
  /** The shape of all that is selected. */
  readonly shape: Dims;
}

/** Broadcasts the positions along several axes together, and adds up how far each one leads. */
function combine(op: string, view: View, axes: readonly number[], positions: readonly View[]): View {
  const reach = axes.reduce((sum, axis) => sum + Math.abs(view.strides[axis]) * view.shape[axis], 0);
  const dtype = positionDType(reach + 1);
  const shapes = positions.map(({ shape }) => shape);
  const offsets = allocate(dtype, commonShape(op, shapes));
  positionsOf(offsets).fill(0);
  for (const [i, axis] of axes.entries()) {
    const stride = allocate(dtype, []);
    positionsOf(stride)[0] = view.strides[axis];
    const steps = map(
      elementwiseKernel("multiply", dtype),
      [positions[i], stride],
      allocate(dtype, shapes[i]),
    );
    map(elementwiseKernel("add", dtype), [offsets, steps], offsets);
  }
  return offsets;
}

/** Picks along `axes`. Each has a new array of `positions`, which must be in range and not negative. */
export function select(
  op: string,
  view: View,
  axes: readonly number[],
  positions: readonly View[],
  place = axes[0],
): Selection {
  const others = (values: readonly number[]) => values.filter((_, axis) => !axes.includes(axis));
  const slab = view.withLayout({
    shape: others(view.shape),
    strides: others(view.strides),
    offset: view.offset,
  });
  const isSingle = axes.length === 1;
  const picks = isSingle ? positions[0] : combine(op, view, axes, positions);
  const shape = checkLimits(op, slab.shape.toSpliced(place, 0, ...picks.shape));
  const bounds = extentOf({
    shape: axes.map((axis) => view.shape[axis]),
    strides: isSingle ? [1] : axes.map((axis) => view.strides[axis]),
    offset: 0,
  });
  return { slab, picks, bounds, stride: isSingle ? view.strides[axes[0]] : 1, place, shape };
}
