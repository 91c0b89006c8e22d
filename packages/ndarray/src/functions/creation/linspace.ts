// Evenly spaced values, between two ends.

import { along, apply, copyInto, immediate, iota, mapRow, routine, View } from "@ndkit/engine";
import {
  Complex,
  checkArity,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  type Integer,
  type Item,
  isComplexDType,
  isInteger,
  PrecisionError,
} from "@ndkit/primitives";
import { checkShape, type DTypeFrom, type Inexact, type Lengths, type Promote } from "@ndkit/shape";
import type { KindOf, Or, Result, Typed } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { inexactDType } from "../../values/dtypes.ts";
import { castExactly } from "../../values/exact.ts";
import { onlyItem } from "../../values/items.ts";
import {
  commonDType,
  isInexactView,
  type Operand,
  type Source,
  toSource,
  toView,
} from "../../values/operands.ts";
import { type CreationOptions, created, dtypeOption } from "./options.ts";
import { asFloat, wholeSteps } from "./whole-steps.ts";

const op = "linspace";

const float = (value: number) => immediate("float64", value);

function spaceReals(first: number, last: number, length: number, steps: number): View {
  // The distance between finite ends can be too large for a float, but half of it cannot.
  if (Number.isFinite(first) && Number.isFinite(last) && !Number.isFinite(last - first)) {
    return mapRow("multiply", "float64", spaceReals(first / 2, last / 2, length, steps), float(2));
  }
  const distance = last - first;
  const step = distance / steps;
  const isPlain = step !== 0 && Number.isFinite(step);
  let values = isPlain
    ? iota(length, float(0 * step + first), float(step))
    : iota(length, float(0), float(1));
  if (!isPlain) {
    // A step can be too small for a float, where the distance is not.
    const fractions = mapRow("divide", "float64", values, float(steps));
    values = mapRow(
      "add",
      "float64",
      mapRow("multiply", "float64", fractions, float(distance)),
      float(first),
    );
  }
  // The steps need not lead exactly to the end.
  const arrives = isPlain && Object.is(steps * step + first, last);
  if (length > steps && !arrives) copyInto(along(values, 0, steps), float(last));
  return values;
}

function spaceIntegers(first: bigint, last: bigint, length: number, steps: number, dtype: DType): View {
  if (length < 2 || (last - first) % BigInt(steps) === 0n) {
    return wholeSteps(op, length, first, (last - first) / BigInt(steps), dtype);
  }
  const step = Number(last - first) / steps;
  throw new PrecisionError(`${op}: a step of ${step} does not fit ${dtype}, from ${first} to ${last}`);
}

const isWhole = (end: Item) => typeof end === "bigint" || Number.isInteger(end);

function partsOf(end: Item): [number, number] {
  return end instanceof Complex ? [end.real, end.imag] : [asFloat(op, end as number | bigint), 0];
}

function readEnd(given: Operand, source: Source): Item {
  return "values" in source && source.shape.length === 0 ? source.values[0] : onlyItem(op, toView(op, given));
}

interface Spacing {
  readonly ends: readonly Item[];
  readonly length: number;
  readonly steps: number;
  readonly dtype: DType;
  readonly isComplex: boolean;
}

function space({ ends: [first, last], length, steps, dtype, isComplex }: Spacing): View {
  if (isInteger(dtype) && isWhole(first) && isWhole(last)) {
    return spaceIntegers(BigInt(first as number), BigInt(last as number), length, steps, dtype);
  }
  const [from, to] = [partsOf(first), partsOf(last)];
  const real = spaceReals(from[0], to[0], length, steps);
  const values = isComplex
    ? mapRow("complex", "float64", real, spaceReals(from[1], to[1], length, steps))
    : real;
  return castExactly(op, values, dtype);
}

/** Its inputs are the arrays that the ends were read from, so that a gradient can reach them. */
const linspaceOp = routine(op, (_, spacing: Spacing) => space(spacing), {
  gradient: {
    pull([g], _, { length, steps }) {
      const ofLast = mapRow("multiply", g.dtype, g, spaceReals(0, 1, length, steps));
      return [mapRow("subtract", g.dtype, g, ofLast), ofLast];
    },
  },
});

/** The options of {@link linspace}. */
export interface LinspaceOptions extends CreationOptions {
  /** Whether the last value is `stop`, as it is by default, or one step short of it. */
  readonly endpoint?: boolean;
}

/**
 * `num` evenly spaced values from `start` to `stop`. They are float64, or complex128 if a bound is complex,
 * unless a bound is an array of one item with a narrower float dtype.
 *
 * @throws if `dtype` is an integer dtype and a value is not whole. `astype` truncates.
 * @example
 * import { linspace } from "@ndkit/ndarray";
 * linspace(0, 1, 5).toArray(); // => [0, 0.25, 0.5, 0.75, 1]
 * linspace(0, 1, 2, { endpoint: false }).toArray(); // => [0, 0.5]
 */
export function linspace<
  const A extends Operand,
  const B extends Operand,
  N extends Integer,
  D extends DType = never,
>(
  start: A,
  stop: B,
  num: N,
  options?: Typed<LinspaceOptions, D>,
): Result<Or<D, Inexact<DTypeFrom<Promote<KindOf<A>, KindOf<B>>>>>, Lengths<N>> {
  checkArity("linspace", arguments, 4);
  checkOptions(op, options, ["dtype", "endpoint", "shared"]);
  const [length] = checkShape(op, checkInteger(op, "num", num, 0));
  const steps = Math.max(checkFlag(op, "endpoint", options?.endpoint, true) ? length - 1 : length, 1);
  const sources = [toSource(op, start), toSource(op, stop)];
  const common = numericDType(op, commonDType(op, sources));
  const dtype = dtypeOption(op, options, inexactDType(common));
  const ends = [readEnd(start, sources[0]), readEnd(stop, sources[1])];
  const spacing = { ends, length, steps, dtype, isComplex: isComplexDType(common) };
  if (!sources.some(isInexactView)) return created(op, space(spacing), options);
  const inputs = sources.map((source) => (source instanceof View ? source : float(0)));
  return created(op, apply(linspaceOp, inputs, spacing), options);
}
