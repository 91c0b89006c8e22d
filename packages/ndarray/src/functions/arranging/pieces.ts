// Reads several arrays, checks that they fit together, and lays them end to end.
import { along, concatViews, reshapeView, View } from "@ndkit/engine";
import { ArgumentError, type DType, describe } from "@ndkit/primitives";
import { formatShape, normalizeAxis, ShapeError, sameShape } from "@ndkit/shape";
import { checkHasAxes, checkViewCount } from "../../values/checks.ts";
import { commonDType, type Operand, readyFor, type Source, toSource, toView } from "../../values/operands.ts";
import { guardWideIntegers } from "../../values/wide-integers.ts";

/** JavaScript values take the common dtype here. The arrays are cast to it as they are joined. */
export function readPieces(op: string, arrays: readonly Operand[]): View[] {
  if (!Array.isArray(arrays) || arrays.length === 0) {
    throw new ArgumentError(`${op}: expected a list of at least one array, received ${describe(arrays)}`);
  }
  checkViewCount(op, arrays.length);
  const sources: Source[] = [];
  for (let i = 0; i < arrays.length; i++) sources.push(toSource(op, arrays[i]));
  if (sources.every((source) => source instanceof View)) return sources;
  const dtype = commonDType(op, sources);
  if (dtype === "float64") guardWideIntegers(op, sources);
  return sources.map((source) => readyFor(op, source, dtype));
}

/** The arrays of a list, each in its own dtype, or the sub-arrays of one array along its first axis. */
export function readList(op: string, arrays: Operand): View[] {
  if (Array.isArray(arrays)) {
    checkViewCount(op, arrays.length);
    return Array.from(arrays, (array) => toView(op, array));
  }
  const whole = checkHasAxes(op, toView(op, arrays), 1);
  checkViewCount(op, whole.shape[0]);
  return Array.from({ length: whole.shape[0] }, (_, i) => along(whole, 0, i));
}

/** @throws {@link ShapeError} unless the pieces have the shape of `model`, but for their lengths along `free`. */
export function checkSameShapes(op: string, pieces: readonly View[], free?: number, model = pieces[0]): void {
  const wanted = model.shape;
  const odd = pieces.findIndex(
    ({ shape }) =>
      !sameShape(
        wanted,
        shape.map((length, axis) => (axis === free ? wanted[axis] : length)),
      ),
  );
  if (odd < 0) return;
  throw new ShapeError(
    `${op}: expected every shape to be ${formatShape(wanted)}${free === undefined ? "" : `, except along axis ${free}`}; ` +
      `array ${odd} has ${formatShape(pieces[odd].shape)}`,
  );
}

/** A new array of the pieces, one after another along an axis. */
export function joinAlong(
  op: string,
  pieces: readonly View[],
  axis: number,
  dtype: DType,
  model = pieces[0],
): View {
  checkSameShapes(op, pieces, axis, model);
  return concatViews(op, pieces, axis, dtype);
}

/** As {@link joinAlong}, in their common dtype. Without an axis, each is read as one row-major list. */
export function joinPieces(op: string, pieces: readonly View[], axis: number | null): View {
  const dtype = commonDType(op, pieces);
  if (axis !== null) return joinAlong(op, pieces, normalizeAxis(op, axis, pieces[0].ndim), dtype);
  const lists = pieces.map((piece) => reshapeView(piece, [piece.size]));
  return concatViews(op, lists, 0, dtype);
}
