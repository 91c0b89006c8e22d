// Reads the parameters of distributions. All the checks run before any bits are drawn.

import { broadcastView, copyView, host, type View } from "@ndkit/engine";
import { toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkDType,
  type DType,
  DTypeError,
  dtypeInfo,
  type FloatDType,
  floatFormats,
  isNumeric,
  type NumericDType,
  type TypedArrayOf,
  unwrapScalar,
} from "@ndkit/primitives";
import { invalidArgument } from "@ndkit/primitives/internal";
import { broadcastPair, checkShape, type Dims, type ShapeLike } from "@ndkit/shape";

/** What each value of a parameter must be. Both bounds are allowed. */
export interface Rule {
  readonly expected: string;
  readonly least: number;
  readonly greatest: number;
  readonly isWhole: boolean;
}

export function between(expected: string, least: number, greatest = Number.MAX_VALUE, isWhole = false): Rule {
  return { expected, least, greatest, isWhole };
}

export const finite = between("a finite number", -Number.MAX_VALUE);
export const positive = between("a finite number above 0", Number.MIN_VALUE);
export const notNegative = between("a finite number of at least 0", 0);
export const probability = between("a number from 0 to 1", 0, 1);

const isWithin = (x: number, least: number, greatest: number, isWhole: boolean) =>
  x >= least && x <= greatest && (!isWhole || Number.isInteger(x));

/** An array of real numbers, whose values {@link checkedValues} has yet to check. */
export function readArray(op: string, name: string, rule: Rule, value: unknown): View {
  if (value === undefined || value === null) throw invalidArgument(op, name, rule.expected, value);
  const view = toView(op, value);
  if (isNumeric(view.dtype) && dtypeInfo[view.dtype].kind !== "complex") return view;
  throw new DTypeError(`${op}: ${name} must hold real numbers, received ${view.dtype}`);
}

/** For routines: a row-major copy of a parameter's value for each draw. */
export function spreadOver<D extends NumericDType>(
  op: string,
  shape: Dims,
  array: View,
  dtype: D,
): TypedArrayOf<D> {
  return host.write(copyView(broadcastView(op, array, shape), dtype), dtype);
}

/** The items in row-major order, without a copy unless another thread could change them. */
function valuesOf(op: string, array: View): Float64Array {
  const { dtype, isContiguous, offset, size, storage } = array;
  if (dtype !== "float64" || !isContiguous || storage.isExposed || array.ndim === 0)
    return spreadOver(op, array.shape, array, "float64");
  const items = host.read(array, dtype);
  return items.length === size ? items : items.subarray(offset, offset + size);
}

/** For routines: the items in row-major order, which must all meet the rule. They must not be written to. */
export function checkedValues(op: string, name: string, rule: Rule, array: View): Float64Array {
  const items = valuesOf(op, array);
  const { least, greatest, isWhole } = rule;
  for (let i = 0; i < items.length; i++)
    if (!isWithin(items[i], +least, +greatest, isWhole))
      throw invalidArgument(op, name, rule.expected, items[i]);
  return items;
}

/** How far rounding may plausibly have moved a sum of items of this dtype, as a fraction: half its digits. */
export function roundingTolerance(dtype: DType): number {
  const format = dtypeInfo[dtype].kind === "float" ? (dtype as FloatDType) : "float64";
  return 2 ** (-floatFormats[format].fractionBits / 2);
}

/** A lone number, or else an array of them. */
export function readParameter(op: string, name: string, rule: Rule, value: unknown): number | View {
  const number = unwrapScalar(value);
  if (typeof number !== "number") return readArray(op, name, rule, value);
  if (isWithin(number, rule.least, rule.greatest, rule.isWhole)) return number;
  throw invalidArgument(op, name, rule.expected, number);
}

/** The shape that was asked for, or else the one that the array parameters broadcast to. */
export function resultShape(op: string, shape: ShapeLike | undefined, arrays: readonly View[]): Dims {
  if (shape !== undefined) return checkShape(op, shape);
  return arrays.reduce((common: Dims, array) => broadcastPair(op, common, array.shape), []);
}

export function checkDTypeAmong<D extends DType>(op: string, value: unknown, allowed: readonly D[]): D {
  const dtype = checkDType(op, value) as D;
  if (allowed.includes(dtype)) return dtype;
  throw new DTypeError(`${op}: cannot draw ${dtype}; expected one of ${allowed.join(", ")}`);
}

/** @param dtype That in which the probabilities were given. */
export function checkSumsToOne(op: string, total: number, dtype: DType): void {
  if (Math.abs(total - 1) > roundingTolerance(dtype))
    throw new ArgumentError(`${op}: p must sum to 1, but sums to ${total}; divide it by its sum`);
}
