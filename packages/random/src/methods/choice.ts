// Checks a request for a sample, and chooses how to pick it.
import { castView, gatherAlong, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkFlag,
  checkInteger,
  checkOptions,
  integerRange,
  PrecisionError,
} from "@ndkit/primitives";
import { checkLimits, formatShape, normalizeAxis, ShapeError, sameShape, sizeOf } from "@ndkit/shape";
import { pickDistinct, pickEvenly, pickWeighted, pickWeightedDistinct } from "../algorithms/sampling.ts";
import type { Pcg64 } from "../bits/pcg64.ts";
import type { ChoiceOptions } from "./options.ts";
import {
  checkDTypeAmong,
  checkedValues,
  checkSumsToOne,
  notNegative,
  readArray,
  resultShape,
  spreadOver,
} from "./parameters.ts";
import { drawn, INTEGER_DTYPES, type IntegerDType } from "./results.ts";

const op = "choice";
const COMMON_OPTIONS = ["shape", "replace", "p", "shuffle"];

/** A copy of the probabilities, of which at least `needed` must be above zero. */
function readWeights(view: View, population: number, needed: number): Float64Array {
  checkedValues(op, "p", notNegative, view);
  const weights = spreadOver(op, view.shape, view, "float64");
  if (!sameShape(view.shape, [population])) {
    throw new ShapeError(`${op}: p must have shape [${population}], received ${formatShape(view.shape)}`);
  }
  let total = 0;
  let possible = 0;
  for (let i = 0; i < population; i++) {
    total += weights[i];
    if (weights[i] > 0) possible++;
  }
  checkSumsToOne(op, total, view.dtype);
  if (possible < needed) {
    throw new ArgumentError(
      `${op}: cannot pick ${needed} without replacement when only ${possible} of p are above 0`,
    );
  }
  return weights;
}

/** Positions below `population`, as int32 or float64. */
function pickPositions(bits: Pcg64, population: number, options: ChoiceOptions | undefined): View {
  const replaces = checkFlag(op, "replace", options?.replace, true);
  const shuffles = checkFlag(op, "shuffle", options?.shuffle, true);
  const shape = resultShape(op, options?.shape, []);
  const count = sizeOf(shape);
  if (count > population && (population === 0 || !replaces)) {
    throw new ArgumentError(
      `${op}: cannot pick ${count} from ${population}${replaces ? "" : " without replacement"}`,
    );
  }
  const p = options?.p ?? undefined;
  if (!shuffles && (replaces || p !== undefined)) {
    throw new ArgumentError(`${op}: shuffle: false needs replace: false and no p`);
  }
  if (p === undefined && replaces) {
    const dtype = population <= 2 ** 31 ? "int32" : "float64";
    return drawn(dtype, shape, [], (picks) => pickEvenly(bits, picks, population));
  }
  const given = p === undefined ? [] : [readArray(op, "p", notNegative, p)];
  return drawn("float64", shape, given, (picks) => {
    const weights = p === undefined ? undefined : readWeights(given[0], population, replaces ? 0 : count);
    if (weights !== undefined) (replaces ? pickWeighted : pickWeightedDistinct)(bits, picks, weights);
    else pickDistinct(bits, picks, population, shuffles);
  });
}

export function choosePositions(
  bits: Pcg64,
  count: number,
  options?: ChoiceOptions & { readonly dtype?: IntegerDType },
): NDArray {
  checkOptions(op, options, [...COMMON_OPTIONS, "dtype"]);
  const population = checkInteger(op, "count", count, 0);
  const dtype = checkDTypeAmong(op, options?.dtype ?? "int32", INTEGER_DTYPES);
  if (population - 1 > integerRange(dtype).max) {
    throw new PrecisionError(
      `${op}: ${dtype} cannot hold every number below ${population}; pass dtype: "int64"`,
    );
  }
  return new NDArray(castView(pickPositions(bits, population, options), dtype));
}

export function chooseItems(
  bits: Pcg64,
  x: Operand,
  options?: ChoiceOptions & { readonly axis?: number },
): NDArray {
  checkOptions(op, options, [...COMMON_OPTIONS, "axis"]);
  const source = toView(op, x);
  const axis = normalizeAxis(op, options?.axis ?? 0, source.ndim);
  checkLimits(op, source.shape.toSpliced(axis, 1, ...resultShape(op, options?.shape, [])));
  const positions = castView(pickPositions(bits, source.shape[axis], options), "int32");
  return new NDArray(gatherAlong(op, source, axis, positions));
}
