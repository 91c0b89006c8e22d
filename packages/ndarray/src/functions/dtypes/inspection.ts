// Questions about dtypes.
import { zerosView } from "@ndkit/engine";
import {
  ArgumentError,
  canCastSafely,
  checkChoice,
  checkDType,
  type DType,
  DTypeError,
  dtypeInfo,
  dtypes,
  type FloatDType,
  floatFormats,
  integerRange,
  isInexact,
  isInteger,
  type Kind,
  realDType,
} from "@ndkit/primitives";
import type { NDArray } from "../../ndarray.ts";
import type { Scalar } from "../../values/items.ts";
import { commonDType, toSource, toView } from "../../values/operands.ts";
import type { AnyTypedArray } from "../../values/typed-arrays.ts";

/** A dtype, or an array that has one. */
export type DTypeSource = DType | NDArray | AnyTypedArray;

/** What {@link finfo} gives. */
export interface FloatInfo {
  /** The dtype described, which for a complex one is that of its parts. */
  readonly dtype: FloatDType;
  /** The width of one float. */
  readonly bits: number;
  /** The gap between 1 and the next float above it. */
  readonly eps: number;
  /** The greatest finite value. */
  readonly max: number;
  /** The least finite value, which is `-max`. */
  readonly min: number;
  /** The least positive value that has full precision. */
  readonly smallestNormal: number;
}

/** What {@link iinfo} gives. The limits are bigints, which as operands leave an integer array's dtype alone. */
export interface IntegerInfo {
  /** The dtype described. */
  readonly dtype: DType;
  /** The width of one item. */
  readonly bits: number;
  /** The greatest value. */
  readonly max: bigint;
  /** The least value. */
  readonly min: bigint;
}

const families = {
  "signed integer": ["signed"],
  "unsigned integer": ["unsigned"],
  integral: ["signed", "unsigned"],
  "real floating": ["float"],
  "complex floating": ["complex"],
  numeric: ["signed", "unsigned", "float", "complex"],
} satisfies Record<string, Kind[]>;

/** The array API standard's name for a family of dtypes. `"numeric"` leaves out `bool`. */
export type DTypeFamily = keyof typeof families;

function dtypeOf(op: string, source: DTypeSource): DType {
  return typeof source === "object" ? toView(op, source).dtype : checkDType(op, source);
}

/**
 * Whether `from` promotes to `to`. That keeps every value, except that 64-bit integers promote to float64.
 *
 * @example
 * import { canCast } from "@ndkit/ndarray";
 * canCast("uint8", "int16"); // => true
 * canCast("int32", "float32"); // => false
 */
export function canCast(from: DTypeSource, to: DType): boolean {
  return canCastSafely(dtypeOf("canCast", from), checkDType("canCast", to));
}

/**
 * The limits of a float dtype, or of the parts of a complex one.
 *
 * @throws {@link DTypeError} for any other dtype.
 * @example
 * import { finfo } from "@ndkit/ndarray";
 * finfo("float16").max; // => 65504
 */
export function finfo(type: DTypeSource): FloatInfo {
  const dtype = realDType(dtypeOf("finfo", type)) as FloatDType;
  if (!isInexact(dtype)) throw new DTypeError(`finfo: expected a float or complex dtype, received ${dtype}`);
  const { bits, fractionBits, bias } = floatFormats[dtype];
  const eps = 2 ** -fractionBits;
  const max = (2 - eps) * 2 ** bias;
  return { dtype, bits, eps, max, min: -max, smallestNormal: 2 ** (1 - bias) };
}

/**
 * The limits of an integer dtype.
 *
 * @throws {@link DTypeError} for any other dtype.
 * @example
 * import { iinfo } from "@ndkit/ndarray";
 * iinfo("int8").min; // => -128n
 */
export function iinfo(type: DTypeSource): IntegerInfo {
  const dtype = dtypeOf("iinfo", type);
  if (!isInteger(dtype)) throw new DTypeError(`iinfo: expected an integer dtype, received ${dtype}`);
  return { dtype, bits: dtypeInfo[dtype].itemSize * 8, ...integerRange(dtype) };
}

/**
 * Whether `dtype` is the dtype named, belongs to the family named, or does so for any of a list.
 *
 * @example
 * import { isdtype } from "@ndkit/ndarray";
 * isdtype("uint8", ["bool", "integral"]); // => true
 */
export function isdtype(dtype: DType, kind: DType | DTypeFamily | readonly (DType | DTypeFamily)[]): boolean {
  const op = "isdtype";
  const own = dtypeInfo[checkDType(op, dtype)].kind;
  const choices = [...Object.keys(families), ...dtypes];
  const names = [kind].flat().map((name) => checkChoice(op, "kind", name, choices));
  return names.some((name) => name === dtype || (families as Record<string, Kind[]>)[name]?.includes(own));
}

/**
 * The dtype that dtypes, arrays and JavaScript values promote to, in whatever order they come.
 *
 * @throws {@link DTypeError} if there is none, as with text and numbers.
 * @example
 * import { resultType } from "@ndkit/ndarray";
 * resultType("int8", "uint8"); // => "int16"
 * resultType("uint8", 1n); // => "uint8"
 * resultType("uint8", 1); // => "float64"
 */
export function resultType(...operands: (DTypeSource | Scalar)[]): DType {
  const op = "resultType";
  if (operands.length === 0)
    throw new ArgumentError(`${op}: expected a dtype, an array or a value, received none`);
  const sources = operands.map((operand) =>
    typeof operand === "string" ? zerosView(checkDType(op, operand), [0]) : toSource(op, operand),
  );
  return commonDType(op, sources);
}
