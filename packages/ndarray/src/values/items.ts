// Single items, between JavaScript's values and an array's storage.
import {
  ArgumentError,
  Complex,
  type DType,
  DTypeError,
  decodeHalf,
  describe,
  dtypeInfo,
  encodeHalf,
  type Item,
  integerRange,
  isComplexDType,
  isHalf,
  isInteger,
  isNumeric,
  PrecisionError,
  type WeakKind,
} from "@ndkit/primitives";
import type { View } from "../engine/view.ts";
import { fromStoredBytes, toStoredText } from "./texts.ts";

/** A JavaScript value that can be an item of a numeric array. */
export type Scalar = number | bigint | boolean | Complex;

export function weakKindOf(value: unknown): WeakKind | undefined {
  const type = typeof value;
  if (type === "number" || type === "bigint" || type === "boolean") return type;
  return value instanceof Complex ? "Complex" : undefined;
}

/** A function that reads the item at a position in the view's storage. Make it again after calling user code. */
export function itemReader({ dtype, storage }: View): (position: number) => Item {
  if (!isNumeric(dtype)) {
    const { texts } = storage;
    return (position) => (dtype === "string" ? texts[position] : fromStoredBytes(texts[position]));
  }
  const elements = storage.readElements(dtype) as ArrayLike<number>;
  if (dtype === "bool") return (position) => elements[position] !== 0;
  if (isHalf(dtype)) return (position) => decodeHalf(dtype, elements[position]);
  if (!isComplexDType(dtype)) return (position) => elements[position];
  return (position) => new Complex(elements[2 * position], elements[2 * position + 1]);
}

const ranges: Partial<Record<DType, { min: bigint; max: bigint }>> = {};

/** Whether an integer dtype holds exactly this value. */
export function fitsInteger(dtype: DType, value: number | bigint): boolean {
  ranges[dtype] ??= integerRange(dtype);
  const { min, max } = ranges[dtype];
  return (typeof value === "bigint" || Number.isInteger(value)) && value >= min && value <= max;
}

export function doesNotFit(op: string, value: unknown, dtype: DType): PrecisionError {
  const { min, max } = integerRange(dtype);
  return new PrecisionError(
    `${op}: ${describe(value)} does not fit ${dtype}, which holds the integers from ${min} to ${max}`,
  );
}

/** The real number that `value` stands for in an array of `dtype`. */
function realValue(op: string, dtype: DType, value: unknown): number | bigint {
  if (typeof value === "number" || typeof value === "bigint") return value;
  if (typeof value === "boolean") return Number(value);
  if (value instanceof Complex)
    throw new DTypeError(`${op}: ${dtype} cannot hold the complex number ${value}`);
  throw new ArgumentError(
    `${op}: expected a number, a bigint or a boolean for ${dtype}, received ${describe(value)}`,
  );
}

/**
 * A function that stores a value at a position in the view's storage. Floats round, and a value that an
 * integer dtype cannot hold exactly throws.
 */
export function itemWriter(op: string, { dtype, storage }: View): (position: number, value: unknown) => void {
  if (!isNumeric(dtype)) {
    const { texts } = storage;
    return (position, value) => {
      texts[position] = toStoredText(op, dtype, value);
    };
  }
  const elements = storage.elements(dtype) as Record<number, number | bigint>;
  const { kind, itemSize } = dtypeInfo[dtype];
  if (kind === "complex") {
    return (position, value) => {
      const isComplex = value instanceof Complex;
      elements[2 * position] = isComplex ? value.real : Number(realValue(op, dtype, value));
      elements[2 * position + 1] = isComplex ? value.imag : 0;
    };
  }
  let encode: (value: number | bigint) => number | bigint = Number;
  if (dtype === "bool") encode = (value) => (Number(value) === 0 ? 0 : 1);
  else if (isHalf(dtype)) encode = (value) => encodeHalf(dtype, Number(value));
  else if (isInteger(dtype)) {
    encode = (value) => {
      if (!fitsInteger(dtype, value)) throw doesNotFit(op, value, dtype);
      return itemSize === 8 ? BigInt(value) : Number(value);
    };
  }
  return (position, value) => {
    elements[position] = encode(realValue(op, dtype, value));
  };
}
