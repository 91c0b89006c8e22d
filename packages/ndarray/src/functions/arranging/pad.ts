import { ArgumentError, checkChoice, checkOptions, describe } from "@ndkit/primitives";
import { checkLimits, normalizeAxis, ShapeError, span, type Unknown } from "@ndkit/shape";
import { copyInto } from "../../engine/compute.ts";
import { gatherAlong } from "../../engine/gather.ts";
import { listPositions } from "../../engine/selection.ts";
import { allocate, type View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import type { Like } from "../../typing.ts";
import { zeroView } from "../../values/constants.ts";
import { readIntegers } from "../../values/indices.ts";
import { isRecord, type Operand, readValues, toView } from "../../values/operands.ts";

const modulo = (a: number, b: number) => ((a % b) + b) % b;

/** For a position before or after an axis of some length, the one inside whose item it takes. */
const sources = {
  edge: (at: number, length: number) => (at < 0 ? 0 : length - 1),
  reflect: (at: number, length: number) =>
    length - 1 - Math.abs(modulo(at, 2 * length - 2 || 1) - length + 1),
  symmetric: (at: number, length: number) => Math.min(modulo(at, 2 * length), modulo(-1 - at, 2 * length)),
  wrap: modulo,
};

/** What {@link pad} fills with: a constant, or the items of the array itself. */
export type PadMode = "constant" | keyof typeof sources;

/** The options of {@link pad}. */
export interface PadOptions {
  /** Around `1 2 3`, edge puts `1 1 | 3 3`, reflect `3 2 | 2 1`, symmetric `2 1 | 3 2` and wrap `2 3 | 1 2`. */
  readonly mode?: PadMode;
  /** What the default mode, constant, fills with: zero unless given, in any of the list forms of the widths. */
  readonly constantValues?: Operand;
}

/** One width for every side, a `[before, after]` for every axis, a list with one for each, or those by axis. */
export type PadWidths = Operand | { readonly [axis: number]: number | readonly number[] };

/** Before and after, for each axis in turn. */
function readWidths(op: string, widths: PadWidths, ndim: number): number[] {
  const read = (given: unknown, axes: number) =>
    readIntegers(op, "a width", toView(op, given).broadcastTo(op, [axes, 2]), 0);
  if (!isRecord(widths)) return [...read(widths, ndim)];
  const sides = new Array(2 * ndim).fill(0);
  for (const [key, pair] of Object.entries(widths)) {
    const axis = normalizeAxis(op, /^-?\d+$/.test(key) ? Number(key) : (key as never), ndim);
    sides.splice(2 * axis, 2, ...read(pair, 1));
  }
  return sides;
}

function readConstants(op: string, { dtype, ndim }: View, values: Operand | undefined): View {
  const view = values === undefined ? zeroView(dtype) : readValues(op, values, dtype);
  return view.broadcastTo(op, [ndim, 2]);
}

/**
 * A new array with items added before and after each axis. A pad may be wider than the array.
 *
 * @throws {@link ShapeError} if a mode other than constant would have to extend an empty axis.
 * @example
 * import { pad } from "@ndkit/ndarray";
 * pad([1, 2, 3], [1, 2]).toArray(); // => [0, 1, 2, 3, 0, 0]
 * pad([[1, 2, 3]], [[0, 0], [2, 2]], { mode: "reflect" }).toArray(); // => [[3, 2, 1, 2, 3, 2, 1]]
 */
export function pad<const X extends Operand>(
  x: X,
  widths: PadWidths,
  options?: PadOptions,
): Like<X, Unknown> {
  const op = "pad";
  checkOptions(op, options, ["mode", "constantValues"]);
  const modes = ["constant", ...Object.keys(sources)] as PadMode[];
  const mode = checkChoice(op, "mode", options?.mode ?? "constant", modes);
  if (mode !== "constant" && options?.constantValues !== undefined) {
    throw new ArgumentError(`${op}: constantValues needs the mode "constant", received ${describe(mode)}`);
  }
  const view = toView(op, x);
  const sides = readWidths(op, widths, view.ndim);
  const constants = readConstants(op, view, options?.constantValues);
  const shape = view.shape.map((length, axis) => sides[2 * axis] + length + sides[2 * axis + 1]);
  const empty = view.shape.findIndex((length, axis) => length === 0 && shape[axis] > 0);
  if (mode !== "constant" && empty >= 0) {
    throw new ShapeError(
      `${op}: the mode ${describe(mode)} needs items to extend, but axis ${empty} has none`,
    );
  }
  const result = allocate(view.dtype, checkLimits(op, shape));
  if (result.size === 0) return new NDArray(result);

  // The part that has been written grows by an axis at a time, so corners follow from the sides before them.
  const grown = (axes: number) =>
    view.shape.reduce(
      (part, length, axis) =>
        axis < axes ? part : part.along(axis, span(sides[2 * axis], sides[2 * axis] + length)),
      result,
    );
  copyInto(grown(0), view);
  for (const [axis, length] of view.shape.entries()) {
    const before = sides[2 * axis];
    for (const [side, start] of [0, before + length].entries()) {
      const width = sides[2 * axis + side];
      if (width === 0) continue;
      const target = grown(axis + 1).along(axis, span(start, start + width));
      if (mode === "constant") {
        copyInto(target, constants.at(0, axis).at(0, side));
      } else {
        const positions = listPositions(width, (i) => sources[mode](start + i - before, length));
        copyInto(target, gatherAlong(op, grown(axis), axis, positions));
      }
    }
  }
  return new NDArray(result);
}
