import { apply, broadcastView, composite, ops, padSources } from "@ndkit/engine";
import { ArgumentError, checkArity, checkChoice, checkOptions, describe } from "@ndkit/primitives";
import { checkLimits, normalizeAxis, ShapeError, type Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like } from "../../typing.ts";
import { readIntegers } from "../../values/indices.ts";
import { zeroView } from "../../values/items.ts";
import { isRecord, type Operand, readValues, toView } from "../../values/operands.ts";

/** What {@link pad} fills with: a constant, or the items of the array itself. */
export type PadMode = "constant" | "edge" | "reflect" | "symmetric" | "wrap";

/** The options of {@link pad}. */
export interface PadOptions {
  /** Around `1 2 3`, edge puts `1 1 | 3 3`, reflect `3 2 | 2 1`, symmetric `2 1 | 3 2` and wrap `2 3 | 1 2`. The default is `"constant"`. */
  readonly mode?: PadMode;
  /** What the default mode, constant, fills with: zero unless given, in any of the list forms of the widths. */
  readonly constantValues?: Operand;
}

/** One width for every side, a `[before, after]` for every axis, a list with one for each, or those by axis. */
export type PadWidths = Operand | { readonly [axis: number]: number | readonly number[] };

/** Before and after, for each axis in turn. */
function readWidths(op: string, widths: PadWidths, ndim: number): number[] {
  const read = (given: unknown, axes: number) =>
    readIntegers(op, "a width", broadcastView(op, toView(op, given), [axes, 2]), 0);
  if (!isRecord(widths)) return [...read(widths, ndim)];
  const sides = new Array(2 * ndim).fill(0);
  for (const [key, pair] of Object.entries(widths)) {
    const axis = normalizeAxis(op, /^-?\d+$/.test(key) ? Number(key) : (key as never), ndim);
    sides.splice(2 * axis, 2, ...read(pair, 1));
  }
  return sides;
}

/** Its second input, if there is one, has the constants. */
const padOp = composite("pad", ([view, values], params: { widths: PadWidths; mode: PadMode }) => {
  const op = "pad";
  const mode = checkChoice(op, "mode", params.mode, ["constant", ...Object.keys(padSources)] as PadMode[]);
  if (mode !== "constant" && values !== undefined) {
    throw new ArgumentError(`${op}: constantValues needs the mode "constant", received ${describe(mode)}`);
  }
  const sides = readWidths(op, params.widths, view.ndim);
  const constants = broadcastView(op, values ?? zeroView(view.dtype), [view.ndim, 2]);
  const shape = view.shape.map((length, axis) => sides[2 * axis] + length + sides[2 * axis + 1]);
  const empty = view.shape.findIndex((length, axis) => length === 0 && shape[axis] > 0);
  if (mode !== "constant" && empty >= 0) {
    throw new ShapeError(
      `${op}: the mode ${describe(mode)} needs items to extend, but axis ${empty} has none`,
    );
  }
  checkLimits(op, shape);
  return apply(ops.pad, [view, constants], { mode, sides });
});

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
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["mode", "constantValues"]);
  const view = toView(op, x);
  const values = options?.constantValues;
  const inputs = values === undefined ? [view] : [view, readValues(op, values, view.dtype)];
  return new NDArray(apply(padOp, inputs, { widths, mode: options?.mode ?? "constant" }));
}
