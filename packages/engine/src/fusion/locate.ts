// Finds which indices of one loop wrote the items that another reads, so that the reader can compute them itself.
//
// A position in memory is written as digits, in the mixed radix that the writer's strides make. If each axis of the
// reader moves one digit, and none carries, then the writer's index is an affine function of the reader's. Otherwise
// the reader is asked to cut its loop until that is so. Slices, transposes, broadcasts and reshapes are all this one case.
import type { Dims } from "@ndkit/shape";
import type { Access, MapLoop } from "../operation.ts";

/** The reader must divide this axis: in two at `at`, or into rows of `rowLength`. */
export type Cut =
  { readonly axis: number; readonly at: number } | { readonly axis: number; readonly rowLength: number };

/** The writer's index for the reader's first, and how each axis of the reader moves it. */
export interface Placement {
  readonly start: readonly number[];
  readonly moves: readonly { readonly digit: number; readonly step: number }[];
}

/** A digit's values as the reader goes: `start`, plus `steps` times its index. */
interface Sweep {
  readonly start: number;
  readonly steps: readonly number[];
  readonly low: number;
  readonly high: number;
}

function sweepOf(start: number, steps: readonly number[], shape: Dims): Sweep {
  let [low, high] = [start, start];
  for (let axis = 0; axis < shape.length; axis++) {
    if (steps[axis] < 0) low += steps[axis] * (shape[axis] - 1);
    else high += steps[axis] * (shape[axis] - 1);
  }
  return { start, steps, low, high };
}

function coarsestAxis({ steps }: Sweep): number {
  return steps.reduce((best, step, axis) => (Math.abs(step) > Math.abs(steps[best]) ? axis : best), 0);
}

/** A cut towards having the values below `bound` apart from the others. There are some of each. */
function cutAt(sweep: Sweep, bound: number, shape: Dims): Cut {
  const axis = coarsestAxis(sweep);
  const step = sweep.steps[axis];
  const span = Math.abs(step) * (shape[axis] - 1);
  // How many of the first positions lie wholly on one side. If none does, the first is taken alone.
  const margin = step > 0 ? bound - (sweep.high - span) : sweep.low + span - bound + 1;
  return { axis, at: Math.max(1, Math.ceil(margin / Math.abs(step))) };
}

/** A cut towards keeping a digit from carrying. */
function cutForCarry(sweep: Sweep, base: number, shape: Dims): Cut | "unknown" {
  if (sweep.high - sweep.low < base) return cutAt(sweep, sweep.low < 0 ? 0 : base, shape);
  const axis = coarsestAxis(sweep);
  const rowLength = base / Math.abs(sweep.steps[axis]);
  if (!Number.isInteger(rowLength) || rowLength >= shape[axis]) return "unknown";
  const rest = shape[axis] % rowLength;
  return rest === 0 ? { axis, rowLength } : { axis, at: shape[axis] - rest };
}

/**
 * Where the items of `read`, along `shape`, lie among those that `writer` wrote.
 *
 * @param writer In the order of its output.
 */
export function locate(read: Access, shape: Dims, writer: MapLoop): Placement | Cut | "outside" | "unknown" {
  const [written] = writer.outputs;
  if (read.dtype !== written.dtype) return "unknown";
  let rest = read.offset - written.offset;
  const reach = sweepOf(rest, read.strides, shape);
  if (reach.high < 0 || reach.low > sweepOf(0, written.strides, writer.shape).high) return "outside";

  // A writer that skips items has one more digit, of which it writes only the first value.
  const skips = written.strides.at(-1) !== 1;
  const units = skips ? [...written.strides, 1] : written.strides;
  const lengths = skips ? [...writer.shape, 1] : writer.shape;
  const baseOf = (digit: number) => units[digit - 1] / units[digit];
  if (
    units.some(
      (_, digit) => digit > 0 && !(Number.isInteger(baseOf(digit)) && baseOf(digit) >= lengths[digit]),
    )
  )
    return "unknown";

  const moves = read.strides.map((stride) => {
    const digit = units.findIndex((unit) => stride % unit === 0);
    return { digit, step: stride / units[digit] };
  });
  const sweeps = units.map((unit, digit) => {
    const start = Math.floor(rest / unit);
    rest -= start * unit;
    return sweepOf(
      start,
      moves.map((move) => (move.digit === digit ? move.step : 0)),
      shape,
    );
  });
  for (let digit = units.length - 1; digit > 0; digit--) {
    const sweep = sweeps[digit];
    if (sweep.low < 0 || sweep.high >= baseOf(digit)) return cutForCarry(sweep, baseOf(digit), shape);
  }
  if (sweeps.some(({ low, high }, digit) => high < 0 || low >= lengths[digit])) return "outside";
  for (const [digit, sweep] of sweeps.entries()) {
    if (sweep.low < 0 || sweep.high >= lengths[digit])
      return cutAt(sweep, sweep.low < 0 ? 0 : lengths[digit], shape);
  }
  return { start: sweeps.map(({ start }) => start), moves };
}

/** One of the writer's inputs, as the reader's loop finds it. */
export function seenFrom({ start, moves }: Placement, { storage, dtype, offset, strides }: Access): Access {
  return {
    storage,
    dtype,
    offset: strides.reduce((sum, stride, digit) => sum + stride * start[digit], offset),
    strides: moves.map(({ digit, step }) => step * (strides[digit] ?? 0) || 0),
  };
}
