// Evenly spaced values, and grids of them.

import {
  ArgumentError,
  Complex,
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  type DType,
  describe,
  isComplexDType,
  isInexact,
  isInteger,
  type OrderedScalar,
  unwrapScalar,
} from "@ndkit/primitives";
import {
  type Counted,
  checkLimits,
  checkShape,
  type DTypeFrom,
  type Inexact,
  type Lengths,
  type Promote,
  type Unknown,
} from "@ndkit/shape";
import { copyView, reshapeView } from "../../engine/compute.ts";
import { allocate, type View } from "../../engine/view.ts";
import { NDArray } from "../../ndarray.ts";
import type { KindOf, Or, Result, Typed } from "../../typing.ts";
import { numericDType } from "../../values/checks.ts";
import { castExactly } from "../../values/exact.ts";
import { itemWriter } from "../../values/items.ts";
import { commonDType, isRecord, type Operand, readyFor, toSource, toView } from "../../values/operands.ts";
import { onlyItem } from "../indexing/access.ts";
import { type CreationOptions, dtypeOption } from "./options.ts";

type Limit = number | bigint;
type Bound = Limit | OrderedScalar;
/** As in NumPy, a `Float` does not narrow the range. */
type KindOfBound<X> = X extends OrderedScalar ? "number" : KindOf<X>;

function countingInIntegers(op: string, bounds: Limit[], dtype: DType): View {
  const [start, stop, step] = bounds.map(BigInt);
  const count = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  const result = allocate(dtype, checkShape(op, Math.max(0, Number(count))));
  const write = itemWriter(op, result);
  for (let i = 0, value = start; i < result.size; i++, value += step) write(i, value);
  return result;
}

function countingInFloats(op: string, bounds: Limit[], dtype: DType): View {
  const [start, stop, step] = bounds.map(Number);
  // The quotient can be too small for a float, though the range still holds its start.
  const count = (step > 0 ? start < stop : start > stop) ? Math.ceil((stop - start) / step) || 1 : 0;
  const result = allocate("float64", checkShape(op, count));
  const items = result.storage.elements("float64");
  // NumPy steps by the distance between the first two items, as rounded.
  const spacing = start + step - start;
  items.fill(start, 0, 1);
  for (let i = 1; i < items.length; i++) items[i] = start + i * spacing;
  return castExactly(op, result, dtype);
}

/**
 * Evenly spaced values from `start`, which defaults to 0, up to but not including `stop`. They are int64
 * if every argument is a bigint, and otherwise float64.
 *
 * @example
 * import { arange } from "@ndkit/ndarray";
 * arange(2, 11, 4).toArray(); // => [2, 6, 10]
 */
export function arange<Stop extends Bound, D extends DType = never>(
  stop: Stop,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, KindOfBound<Stop>>, Counted<Stop>>;
export function arange<Start extends Bound, Stop extends Bound, D extends DType = never>(
  start: Start,
  stop: Stop,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, Promote<KindOfBound<Start>, KindOfBound<Stop>>>, [Unknown]>;
export function arange<Start extends Bound, Stop extends Bound, Step extends Bound, D extends DType = never>(
  start: Start,
  stop: Stop,
  step: Step,
  options?: Typed<CreationOptions, D>,
): Result<Or<D, Promote<Promote<KindOfBound<Start>, KindOfBound<Stop>>, KindOfBound<Step>>>, [Unknown]>;
export function arange(...given: unknown[]): NDArray {
  const op = "arange";
  const args: unknown[] = given.map(unwrapScalar);
  const hasOptions = args.length > 1 && (typeof args.at(-1) === "object" || args.at(-1) === undefined);
  const options = (hasOptions ? args.pop() : undefined) as CreationOptions | undefined;
  checkOptions(op, options, ["dtype"]);
  const isBound = (value: unknown): value is Limit => typeof value === "bigint" || Number.isFinite(value);
  if (args.length < 1 || args.length > 3 || !args.every(isBound) || Number(args[2]) === 0) {
    throw new ArgumentError(
      `${op}: expected a finite start, stop and non-zero step, received ${describe(args)}`,
    );
  }
  const bounds = args.length === 1 ? [0, args[0], 1] : [args[0], args[1], args[2] ?? 1];
  const dtype = dtypeOption(
    op,
    options,
    args.every((bound) => typeof bound === "bigint") ? "int64" : "float64",
  );
  const isWhole = bounds.every((bound) => Number.isInteger(Number(bound)));
  // Floats are faster, and exact until a value or a distance passes 2^53.
  const needsIntegers =
    isInteger(dtype) && isWhole && bounds.some((bound) => Math.abs(Number(bound)) > 2 ** 52);
  return new NDArray((needsIntegers ? countingInIntegers : countingInFloats)(op, bounds, dtype));
}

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
  N extends number,
  D extends DType = never,
>(
  start: A,
  stop: B,
  num: N,
  options?: Typed<LinspaceOptions, D>,
): Result<Or<D, Inexact<DTypeFrom<Promote<KindOf<A>, KindOf<B>>>>>, Lengths<N>> {
  const op = "linspace";
  checkOptions(op, options, ["dtype", "endpoint"]);
  const shape = checkShape(op, checkInteger(op, "num", num, 0));
  const endpoint = checkFlag(op, "endpoint", options?.endpoint, true);
  const bounds = [start, stop].map((bound) => toSource(op, bound));
  const common = numericDType(op, commonDType(op, bounds));
  const dtype = dtypeOption(op, options, isInexact(common) ? common : "float64");
  const isComplex = isComplexDType(common);
  const wide = isComplex ? "complex128" : "float64";
  const [first, last] = bounds.map((bound) => {
    const item = onlyItem(op, readyFor(op, bound, wide));
    return item instanceof Complex ? [item.real, item.imag] : [Number(item), 0];
  });

  const result = allocate(wide, shape);
  const elements = result.storage.elements("float64");
  const parts = isComplex ? 2 : 1;
  const steps = Math.max(endpoint ? num - 1 : num, 1);
  for (let part = 0; part < parts; part++) {
    const from = first[part];
    const distance = last[part] - from;
    const step = distance / steps;
    for (let i = 0; i < num; i++) {
      // A step can be too small for a float, where the distance is not.
      elements[i * parts + part] = (step === 0 ? (i / steps) * distance : i * step) + from;
    }
    if (endpoint && num > 1) elements[(num - 1) * parts + part] = last[part];
  }
  return new NDArray(castExactly(op, result, dtype));
}

/** The options of {@link meshgrid}. */
export interface MeshgridOptions {
  /** With "ij", vector `i` runs along axis `i`. The default, "xy", swaps the first two, as an image has them. */
  readonly indexing?: "xy" | "ij";
}

/**
 * For each vector, a new array of its coordinate at every point of the grid that they span together.
 *
 * @example
 * import { meshgrid } from "@ndkit/ndarray";
 * const [x, y] = meshgrid([1, 2, 3], [8, 9]);
 * x.toArray(); // => [[1, 2, 3], [1, 2, 3]]
 * y.toArray(); // => [[8, 8, 8], [9, 9, 9]]
 */
export function meshgrid(...args: Operand[] | [...Operand[], MeshgridOptions]): NDArray[] {
  const op = "meshgrid";
  const options = (isRecord(args.at(-1)) ? args.pop() : undefined) as MeshgridOptions | undefined;
  checkOptions(op, options, ["indexing"]);
  const swaps =
    checkChoice(op, "indexing", options?.indexing ?? "xy", ["xy", "ij"]) === "xy" && args.length > 1;
  const axisOf = (i: number) => (swaps && i < 2 ? 1 - i : i);
  const vectors = args.map((x) => toView(op, x));
  const shape = checkLimits(
    op,
    vectors.map((_, axis) => vectors[axisOf(axis)].size),
  );
  return vectors.map((vector, i) => {
    const line = reshapeView(
      vector,
      shape.map((length, axis) => (axis === axisOf(i) ? length : 1)),
    );
    return new NDArray(copyView(line.broadcastTo(op, shape)));
  });
}
