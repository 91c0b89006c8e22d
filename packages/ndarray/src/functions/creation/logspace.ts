// Values that are evenly spaced on a logarithmic scale.

import { along, castView, copyInto, reshapeView, type View } from "@ndkit/engine";
import {
  ArgumentError,
  checkArity,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  type Integer,
  isComplexDType,
} from "@ndkit/primitives";
import {
  checkShape,
  type DTypeFrom,
  formatShape,
  type Inexact,
  type Lengths,
  type Promote,
  ShapeError,
  sizeOf,
} from "@ndkit/shape";
import { NDArray, viewOf } from "../../ndarray.ts";
import type { KindOf, Or, Result, Typed } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { inexactDType } from "../../values/dtypes.ts";
import { castExactly } from "../../values/exact.ts";
import { onlyItem, scalarView } from "../../values/items.ts";
import { commonDType, type Operand, readyFor, toSource } from "../../values/operands.ts";
import { mapRowIn } from "../elementwise/compose.ts";
import { type LinspaceOptions, linspace } from "./linspace.ts";
import { created, dtypeOption } from "./options.ts";

/** The options of {@link logspace}. */
export interface LogspaceOptions extends LinspaceOptions {
  /** The default is 10. */
  readonly base?: number;
}

const OPTIONS = ["dtype", "endpoint", "shared"];

/** The work is done in double precision, since a power magnifies the rounding of its exponent. */
function readSpacing(op: string, numbers: Operand[], num: Integer, options: LinspaceOptions | undefined) {
  const [length] = checkShape(op, checkInteger(op, "num", num, 0));
  const endpoint = checkFlag(op, "endpoint", options?.endpoint, true);
  const sources = numbers.map((number) => toSource(op, number));
  const common = numericDType(op, commonDType(op, sources));
  const dtype = dtypeOption(op, options, inexactDType(common));
  const working = isComplexDType(common) || isComplexDType(dtype) ? "complex128" : "float64";
  const views = sources.map((source) => {
    if (sizeOf(source.shape) === 1) return reshapeView(castView(readyFor(op, source, working), working), []);
    throw new ShapeError(`${op}: expected an array of one item, received shape ${formatShape(source.shape)}`);
  });
  const row = mapRowIn(working);
  return {
    views,
    length,
    endpoint,
    row,
    powers: (base: View, first: View, last: View) =>
      row("pow", base, viewOf(linspace(new NDArray(first), new NDArray(last), length, { endpoint }))),
    finish: (values: View): NDArray => created(op, castExactly(op, values, dtype), options),
  };
}

type Spaced<A, B, N, D> = Result<Or<D, Inexact<DTypeFrom<Promote<KindOf<A>, KindOf<B>>>>>, Lengths<N>>;

/**
 * `base` to the power of each value of {@link linspace}.
 *
 * @throws if `dtype` is an integer dtype and a value is not whole. `astype` truncates.
 * @example
 * import { logspace } from "@ndkit/ndarray";
 * logspace(0, 3, 4).toArray(); // => [1, 10, 100, 1000]
 * logspace(-1, 1, 3, { base: 2 }).toArray(); // => [0.5, 1, 2]
 */
export function logspace<
  const A extends Operand,
  const B extends Operand,
  N extends Integer,
  D extends DType = never,
>(start: A, stop: B, num: N, options?: Typed<LogspaceOptions, D>): Spaced<A, B, N, D> {
  const op = "logspace";
  checkArity(op, arguments, 4);
  checkOptions(op, options, [...OPTIONS, "base"]);
  const { views, powers, finish } = readSpacing(op, [options?.base ?? 10, start, stop], num, options);
  return finish(powers(views[0], views[1], views[2]));
}

/**
 * `num` values from `start` to `stop`, each the same multiple of the one before. The ends are exact. Between real ends
 * of opposite signs, the values are NaN.
 *
 * @throws {@link ArgumentError} if an end is 0, and as {@link logspace} does.
 * @example
 * import { geomspace } from "@ndkit/ndarray";
 * geomspace(1000, 1, 4).toArray(); // => [1000, 100, 10, 1]
 */
export function geomspace<
  const A extends Operand,
  const B extends Operand,
  N extends Integer,
  D extends DType = never,
>(start: A, stop: B, num: N, options?: Typed<LinspaceOptions, D>): Spaced<A, B, N, D> {
  const op = "geomspace";
  checkArity(op, arguments, 4);
  checkOptions(op, options, OPTIONS);
  const { views, length, endpoint, row, powers, finish } = readSpacing(op, [start, stop], num, options);
  if (!views.every((end) => onlyItem(op, castView(end, "bool")))) {
    const ends = views.map((end) => onlyItem(op, end));
    throw new ArgumentError(`${op}: expected ends other than 0, received ${ends.join(" and ")}`);
  }
  // Both ends are turned so that the first is positive, which lets negative ones have logarithms.
  const direction = row("sign", views[0]);
  const [first, last] = views.map((end) => row("log10", row("divide", end, direction)));
  const values = row("multiply", powers(scalarView(op, first.dtype, 10), first, last), direction);
  if (length > 0) copyInto(along(values, 0, 0), views[0]);
  if (length > 1 && endpoint) copyInto(along(values, 0, -1), views[1]);
  return finish(values);
}
