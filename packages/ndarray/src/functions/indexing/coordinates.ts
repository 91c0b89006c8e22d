// The indices of a grid, and conversions between an index for each axis and one row-major position.

import {
  apply,
  broadcastView,
  castView,
  composite,
  concatViews,
  immediate,
  mapRow,
  positionsUpTo,
  type View,
  zerosView,
} from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import {
  ArgumentError,
  checkArity,
  checkChoice,
  checkOptions,
  type DType,
  describe,
  LimitError,
} from "@ndkit/primitives";
import {
  checkLimits,
  checkShape,
  commonShape,
  type Dims,
  formatShape,
  ShapeError,
  type ShapeLike,
  sizeOf,
  type Unknown,
} from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Indices, Or, Result, ShapeOf, Typed } from "../../typing.ts";
import { lyingAlong } from "../../values/axes.ts";
import { numericDType } from "../../values/checks.ts";
import { castExactly } from "../../values/exact.ts";
import { readIndicesBetween } from "../../values/indices.ts";
import { type Operand, toView } from "../../values/operands.ts";
import { readList } from "../arranging/pieces.ts";
import { dtypeOption } from "../creation/options.ts";

// Positions are below 2^53, so float64 holds them and their quotients exactly, and divides sooner than integers do.
const double = (name: ElementwiseName, view: View, value: number) =>
  mapRow(name, "float64", view, immediate("float64", value));

/** The options of {@link indices}. */
export interface IndicesOptions {
  /** The default is int32. */
  readonly dtype?: DType;
}

const gridOp = composite("indices", (_, { shape, dtype }: { shape: Dims; dtype: DType }) => {
  const op = "indices";
  const whole = checkLimits(op, [shape.length, ...shape]);
  if (sizeOf(whole) === 0) return zerosView(dtype, whole);
  const planes = shape.map((length, axis) => {
    const line = lyingAlong(castExactly(op, positionsUpTo(length), dtype), axis, shape.length);
    return broadcastView(op, line, [1, ...shape]);
  });
  return concatViews(op, planes, 0, dtype);
});

/**
 * The index of every item of a shape. Sub-array `i` of the result holds those along axis `i`.
 *
 * @example
 * import { indices } from "@ndkit/ndarray";
 * const [rows, columns] = indices([2, 3]);
 * rows.toArray(); // => [[0, 0, 0], [1, 1, 1]]
 * columns.toArray(); // => [[0, 1, 2], [0, 1, 2]]
 */
export function indices<D extends DType = never>(
  shape: ShapeLike,
  options?: Typed<IndicesOptions, D>,
): Result<Or<D, "int32">> {
  const op = "indices";
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["dtype"]);
  const dtype = numericDType(op, dtypeOption(op, options, "int32"));
  return new NDArray(apply(gridOp, [], { shape: checkShape(op, shape), dtype }));
}

const unravelOp = composite("unravelIndex", ([flat], shape: Dims) => {
  let left = readIndicesBetween("unravelIndex", flat, 0, sizeOf(shape) - 1, `shape ${formatShape(shape)}`);
  const alongAxes = new Array<View>(shape.length);
  for (let axis = shape.length - 1; axis > 0; axis--) {
    const above = mapRow("floor", "float64", double("divide", left, shape[axis]));
    alongAxes[axis] = castView(
      mapRow("subtract", "float64", left, double("multiply", above, shape[axis])),
      "int32",
    );
    left = above;
  }
  if (shape.length > 0) alongAxes[0] = castView(left, "int32");
  return alongAxes;
});

/**
 * Turns row-major positions in a shape into an int32 array of indices for each axis.
 *
 * @throws {@link IndexError} for a position that is negative, fractional or past the last item.
 * @example
 * import { array, unravelIndex } from "@ndkit/ndarray";
 * const a = array([[1, 2, 3], [9, 5, 6]]);
 * const where = unravelIndex(a.argmax(), a.shape);
 * where.map((index) => index.item()); // => [1, 0]
 * a.get(...where); // => 9
 */
export function unravelIndex<const X extends Operand>(positions: X, shape: ShapeLike): Indices<ShapeOf<X>>[] {
  const op = "unravelIndex";
  checkArity(op, arguments, 2);
  return apply(unravelOp, [toView(op, positions)], checkShape(op, shape)).map((view) => new NDArray(view));
}

const MODES = ["raise", "wrap", "clip"] as const;
type Mode = (typeof MODES)[number];

/** The options of {@link ravelMultiIndex}. */
export interface RavelMultiIndexOptions {
  /** Whether an index outside its axis throws, which is the default, wraps round or moves to the nearer end. A list has a mode for each axis. */
  readonly mode?: Mode | readonly Mode[];
  /** The default is int32, which serves a shape of up to 2^31 items. A larger one needs int64. */
  readonly dtype?: DType;
}

function fitToAxis(op: string, given: View, length: number, axis: number, mode: Mode): View {
  if (mode === "raise" || length === 0) return readIndicesBetween(op, given, 0, length - 1, `axis ${axis}`);
  const most = Number.MAX_SAFE_INTEGER;
  const index = readIndicesBetween(op, given, -most, most, `axis ${axis}`);
  if (mode === "wrap") return double("remainder", index, length);
  return double("minimum", double("maximum", index, 0), length - 1);
}

const ravelOp = composite(
  "ravelMultiIndex",
  (alongAxes, { shape, mode = "raise", dtype = "int32" }: RavelMultiIndexOptions & { shape: Dims }) => {
    const op = "ravelMultiIndex";
    if (checkChoice(op, "dtype", dtype, ["int32", "int64"]) === "int32" && sizeOf(shape) > 2 ** 31) {
      throw new LimitError(
        `${op}: an int32 cannot count through ${formatShape(shape)}; pass { dtype: "int64" }`,
      );
    }
    const modes = Array.isArray(mode) ? mode : shape.map(() => mode);
    if (modes.length !== shape.length) {
      throw new ArgumentError(
        `${op}: expected a mode for each axis of ${formatShape(shape)}, received ${describe(mode)}`,
      );
    }
    commonShape(
      op,
      alongAxes.map((index) => index.shape),
    );
    const position = alongAxes.reduce(
      (above, given, axis) => {
        const index = fitToAxis(op, given, shape[axis], axis, checkChoice(op, "mode", modes[axis], MODES));
        return axis === 0 ? index : mapRow("add", "float64", double("multiply", above, shape[axis]), index);
      },
      immediate("float64", 0),
    );
    return castView(position, dtype);
  },
);

/**
 * The reverse of {@link unravelIndex}. It takes a list with the indices along each axis, which broadcast together, or
 * an array whose sub-arrays are those.
 *
 * @throws {@link IndexError} for an index that is fractional, or by default outside its axis.
 * @example
 * import { ravelMultiIndex } from "@ndkit/ndarray";
 * ravelMultiIndex([[0, 1], [2, 0]], [2, 3]).toArray(); // => [2, 3]
 * ravelMultiIndex([-1, 4], [2, 3], { mode: "wrap" }).item(); // => 4
 */
export function ravelMultiIndex<D extends DType = never>(
  multiIndex: Operand,
  shape: ShapeLike,
  options?: Typed<RavelMultiIndexOptions, D>,
): Result<Or<D, "int32">, Unknown> {
  const op = "ravelMultiIndex";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["mode", "dtype"]);
  const lengths = checkShape(op, shape);
  const alongAxes = readList(op, multiIndex);
  if (alongAxes.length !== lengths.length) {
    throw new ShapeError(
      `${op}: expected indices for each of the ${lengths.length} axes of ${formatShape(lengths)}, received ${alongAxes.length}`,
    );
  }
  return new NDArray(
    apply(ravelOp, alongAxes, { shape: lengths, mode: options?.mode, dtype: options?.dtype }),
  );
}
