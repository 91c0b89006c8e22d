// Matrices made by their diagonals.

import {
  apply,
  bitcast,
  broadcastView,
  composite,
  copyInto,
  immediate,
  iota,
  mapRow,
  type Op,
  type View,
  windowOf,
  zerosView,
} from "@ndkit/engine";
import { checkArity, checkInteger, checkOptions, type DType, type Integer, isHalf } from "@ndkit/primitives";
import { checkShape, type Dims, type IsUnknown, type Literal, type Unknown } from "@ndkit/shape";
import { NDArray } from "../../ndarray.ts";
import type { Like, Or, Result, ShapeOf, Typed } from "../../typing.ts";
import { checkHasAxes } from "../../values/checks.ts";
import { diagonalView } from "../../values/diagonal.ts";
import { scalarView, zeroView } from "../../values/items.ts";
import { isRecord, type Operand, toView } from "../../values/operands.ts";
import { evaluateRow } from "../elementwise/compose.ts";
import { type CreationOptions, created, dtypeOption } from "./options.ts";

/** The options of {@link tril}, {@link triu} and {@link diag}. */
export interface DiagonalOptions {
  /** Which diagonal: 0, the default, is the main one, and positive is above it. */
  readonly k?: Integer;
}

/** The options of {@link eye}. */
export interface EyeOptions extends CreationOptions, DiagonalOptions {}

type LengthOf<N> = [N] extends [number] ? Literal<N, number> : Unknown;

const eyeOp = composite("eye", (_, { shape, k, dtype }: { shape: Dims; k: number; dtype: DType }) => {
  const one = scalarView("eye", dtype, 1);
  const matrix = zerosView(dtype, shape);
  copyInto(diagonalView(matrix, k), one);
  return matrix;
});

/**
 * A matrix with ones on a diagonal and zeros elsewhere. It is square unless `columns` is given.
 *
 * @example
 * import { eye } from "@ndkit/ndarray";
 * eye(2, 3, { k: 1 }).toArray(); // => [[0, 1, 0], [0, 0, 1]]
 */
export function eye<N extends Integer, D extends DType = never>(
  rows: N,
  options?: Typed<EyeOptions, D>,
): Result<Or<D, "float64">, [LengthOf<N>, LengthOf<N>]>;
export function eye<N extends Integer, M extends Integer = never, D extends DType = never>(
  rows: N,
  columns: M | null | undefined,
  options?: Typed<EyeOptions, D>,
): Result<Or<D, "float64">, [LengthOf<N>, LengthOf<Or<M, N>>]>;
export function eye(rows: Integer, second?: Integer | null | EyeOptions, third?: EyeOptions): NDArray {
  const op = "eye";
  checkArity(op, arguments, 3);
  const [columns, options] =
    isRecord<EyeOptions>(second) && third === undefined
      ? [rows, second]
      : [(second ?? rows) as number, third];
  checkOptions(op, options, ["dtype", "k", "shared"]);
  const dtype = dtypeOption(op, options, "float64");
  const k = checkInteger(op, "k", options?.k ?? 0);
  return created(op, apply(eyeOp, [], { shape: checkShape(op, [rows, columns]), k, dtype }), options);
}

/** The bits of the items, so that choosing among them changes no NaN. */
function asBits(view: View): View {
  return isHalf(view.dtype) ? bitcast(view, "uint16") : view;
}

const triangleOp: Op<{ op: "tril" | "triu"; k: number }, View> = composite(
  "triangle",
  ([given], { op, k }) => {
    checkHasAxes(op, given, 1);
    // As in NumPy, a vector stands for every row of a square.
    const view = given.ndim === 1 ? broadcastView(op, given, [given.size, given.size]) : given;
    if (view.size === 0) return zerosView(view.dtype, view.shape);
    const [rows, columns] = view.shape.slice(-2);
    // Each item's column less its row is its diagonal. Going down a row goes back one in a single list of them.
    const diagonals = iota(rows + columns - 1, immediate("float64", 1 - rows), immediate("float64", 1));
    const isKept = mapRow(
      op === "tril" ? "lessEqual" : "greaterEqual",
      "float64",
      diagonals,
      immediate("float64", k),
    );
    const items = asBits(view);
    const result = evaluateRow(
      op,
      "where",
      windowOf(isKept, [rows, columns], [-1, 1], rows - 1),
      items,
      zeroView(items.dtype),
    );
    return items === view ? result : bitcast(result, view.dtype);
  },
  {
    // Its composition reads the 16-bit floats as bits.
    gradient: { pull: (cotangents, _, params) => [apply(triangleOp, cotangents, params)] },
  },
);

function triangle(op: "tril" | "triu", x: Operand, options: DiagonalOptions | undefined): NDArray {
  checkOptions(op, options, ["k"]);
  const k = checkInteger(op, "k", options?.k ?? 0);
  return new NDArray(apply(triangleOp, [toView(op, x)], { op, k }));
}

/** A vector stands for each row of a square matrix. */
type Triangle<X, S = ShapeOf<X>> = Like<
  X,
  IsUnknown<S> extends true ? S : S extends readonly [infer N] ? [N, N] : S
>;

/**
 * A copy of a matrix, or of each in a stack, with zeros above diagonal `k`.
 *
 * @example
 * import { tril } from "@ndkit/ndarray";
 * tril([[1, 2], [3, 4]]).toArray(); // => [[1, 0], [3, 4]]
 */
export function tril<const X extends Operand>(x: X, options?: DiagonalOptions): Triangle<X> {
  checkArity("tril", arguments, 2);
  return triangle("tril", x, options);
}

/**
 * A copy of a matrix, or of each in a stack, with zeros below diagonal `k`.
 *
 * @example
 * import { triu } from "@ndkit/ndarray";
 * triu([[1, 2], [3, 4]], { k: 1 }).toArray(); // => [[0, 2], [0, 0]]
 */
export function triu<const X extends Operand>(x: X, options?: DiagonalOptions): Triangle<X> {
  checkArity("triu", arguments, 2);
  return triangle("triu", x, options);
}
