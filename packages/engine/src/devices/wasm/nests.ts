// Chooses the loops of one kernel: which of a tile's axes join, and which runs along the lanes of the registers.
import type { Spacing } from "@ndkit/kernels";
import type { Dims } from "@ndkit/shape";

/** Where a slot's items lie in the scratch. */
export interface Placement {
  readonly itemSize: number;
  /** In items, along each axis of the tile. */
  readonly strides: Dims;
  /** Those that it has when it is read in the arena instead. */
  readonly residentStrides: Dims;
}

/** Axes that are walked as one, of which the last is the fastest. With none, it has one pass. */
export type Loop = readonly number[];

export function lengthOf(loop: Loop, lengths: Dims): number {
  let length = 1;
  for (let i = 0; i < loop.length; i++) length *= lengths[loop[i]];
  return length;
}

export function strideOf(loop: Loop, strides: Dims): number {
  return loop.length === 0 ? 0 : strides[loop[loop.length - 1]];
}

/** The fewest loops over `axes`. An axis joins the one before if no tile cuts it, and every slot lies evenly along both. */
export function loopsOver(
  axes: readonly number[],
  shape: Dims,
  tile: Dims,
  slots: readonly Placement[],
): Loop[] {
  const loops: number[][] = [];
  for (const axis of axes.filter((axis) => tile[axis] > 1)) {
    const last = loops.at(-1) ?? [];
    const isEven = (strides: Dims) => strideOf(last, strides) === strides[axis] * tile[axis];
    const joins = last.length > 0 && tile[axis] === shape[axis];
    if (joins && slots.every(({ strides, residentStrides }) => isEven(strides) && isEven(residentStrides)))
      last.push(axis);
    else loops.push([axis]);
  }
  return loops;
}

export function spacingOf(loop: Loop, { strides }: Placement): Spacing {
  const stride = strideOf(loop, strides);
  return stride === 0 ? "uniform" : stride === 1 ? "dense" : "strided";
}

/** What an operand adds to a pass, in instructions. */
const ACCESS_COSTS = { uniform: 0, dense: 1, strided: 6 };
const ROW_COST = 4;

/** About the instructions for each item, if the lanes run along `loop`, and a pass does `work` besides its accesses. */
export function costAlong(
  loop: Loop,
  tile: Dims,
  slots: readonly Placement[],
  work: number,
  pass: number,
): number {
  const length = lengthOf(loop, tile);
  let passCost = work;
  for (const slot of slots)
    passCost += ACCESS_COSTS[spacingOf(loop, slot)] * (spacingOf(loop, slot) === "strided" ? pass / 4 : 1);
  return (Math.ceil(length / pass) * passCost + ROW_COST + 2 * slots.length) / length;
}

/** The cheapest loop, or the last of those. */
export function cheapest(loops: readonly Loop[], costOf: (loop: Loop) => number): Loop {
  return loops.reduce((best, loop) => (costOf(loop) <= costOf(best) ? loop : best), loops[0] ?? []);
}
