// Single items, between JavaScript's values and an array's storage.

import {
  apply,
  constant,
  copyInto,
  fitsImmediate,
  host,
  immediate,
  notOnHost,
  reshapeView,
  routine,
  type View,
  windowOf,
  zerosView,
} from "@ndkit/engine";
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
  isHalf,
  isInteger,
  isNumeric,
  type NumericDType,
  PrecisionError,
  type WeakKind,
} from "@ndkit/primitives";
import { type Dims, formatShape, ShapeError } from "@ndkit/shape";
import { fromStoredBytes, toStoredText } from "./texts.ts";

/** A JavaScript value that can be an item of a numeric array. */
export type Scalar = number | bigint | boolean | Complex;

/** Values that have a shape and a kind, but no dtype until they meet one. */
export interface Literal {
  readonly shape: Dims;
  readonly kind: WeakKind;
  readonly values: readonly Scalar[];
  /** The same values as float64, if they are a long list of numbers. */
  readonly numbers: View | undefined;
}

export function weakKindOf(value: unknown): WeakKind | undefined {
  const type = typeof value;
  if (type === "number" || type === "bigint" || type === "boolean") return type;
  return value instanceof Complex ? "Complex" : undefined;
}

function decode(dtype: DType, elements: ArrayLike<number>, position: number): Item {
  if (dtype === "bool") return elements[position] !== 0;
  if (dtype === "float16" || dtype === "bfloat16") return decodeHalf(dtype, elements[position]);
  if (dtype !== "complex64" && dtype !== "complex128") return elements[position];
  return new Complex(elements[2 * position], elements[2 * position + 1]);
}

/** For routines: a function that reads the item at a position in the view's storage. */
export function itemReader(view: View): (position: number) => Item {
  const { dtype } = view;
  if (isNumeric(dtype)) {
    const elements = host.read(view, dtype) as ArrayLike<number>;
    return (position) => decode(dtype, elements, position);
  }
  const texts = host.readTexts(view);
  return (position) => (dtype === "string" ? texts[position] : fromStoredBytes(texts[position]));
}

const getOp = routine(
  "get",
  (inputs, position: number) => {
    const view = inputs[0];
    if (view.dtype === "float64") return host.peek(view, "float64")[position];
    if (view.descriptor.isText) return itemReader(view)(position);
    return decode(view.dtype, host.peek(view, view.dtype as NumericDType) as ArrayLike<number>, position);
  },
  { gradient: "constant" },
);

/** The item at a position in the view's storage. */
export function itemAt(view: View, position: number): Item {
  return apply(getOp, [view], position);
}

export function onlyItem(op: string, view: View): Item {
  if (view.storage.device !== undefined) throw notOnHost(op, view.storage.device.name);
  if (view.size === 1) return itemAt(view, view.offset);
  throw new ShapeError(`${op}: expected an array of one item, received shape ${formatShape(view.shape)}`);
}

const ranges: Partial<Record<DType, { min: bigint; max: bigint }>> = {};

/** Whether an integer dtype holds exactly this value. */
export function fitsInteger(dtype: DType, value: number | bigint): boolean {
  // Comparing a number with a bigint is slow.
  if (dtype === "int32" && typeof value === "number") return (value | 0) === value;
  ranges[dtype] ??= integerRange(dtype);
  const { min, max } = ranges[dtype];
  return (typeof value === "bigint" || Number.isInteger(value)) && value >= min && value <= max;
}

/** Whether it is a bigint that no float64 is exactly. */
export function isRounded(value: unknown): boolean {
  return typeof value === "bigint" && !(Number.isFinite(Number(value)) && BigInt(Number(value)) === value);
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

/** The element that a real dtype stores for a value. Floats round, and integers must be exact. */
function encode(op: string, dtype: DType, given: unknown): number | bigint {
  const value = realValue(op, dtype, given);
  if (dtype === "int32" && typeof value === "number" && (value | 0) === value) return value;
  if (dtype === "float64" || dtype === "float32") return Number(value);
  if (dtype === "bool") return Number(value) === 0 ? 0 : 1;
  if (isHalf(dtype)) return encodeHalf(dtype, Number(value));
  if (!isInteger(dtype)) return Number(value);
  if (!fitsInteger(dtype, value)) throw doesNotFit(op, value, dtype);
  return dtypeInfo[dtype].itemSize === 8 ? BigInt(value) : Number(value);
}

/** For routines: a function that stores a value at a position in the view's storage, by the rules of `set`. */
export function itemWriter(op: string, view: View): (position: number, value: unknown) => void {
  const { dtype } = view;
  if (view.descriptor.isText) {
    const texts = host.writeTexts(view);
    return (position, value) => {
      texts[position] = toStoredText(op, dtype, value);
    };
  }
  const elements = host.write(view, dtype as NumericDType) as Record<number, number | bigint>;
  if (dtype === "complex64" || dtype === "complex128") {
    return (position, value) => {
      const isComplex = value instanceof Complex;
      elements[2 * position] = isComplex ? value.real : encode(op, dtype, value);
      elements[2 * position + 1] = isComplex ? value.imag : 0;
    };
  }
  return (position, value) => {
    elements[position] = encode(op, dtype, value);
  };
}

/** If the value was read from an array, that is its second input, so that a gradient can reach it. */
export const setOp = routine(
  "set",
  (inputs, { position, value }: { position: number; value: unknown }) => {
    const view = inputs[0];
    if (typeof value === "number" && view.dtype === "float64") host.write(view, "float64")[position] = value;
    else itemWriter("set", view)(position, value);
  },
  {
    writes: true,
    gradient: {
      compose([view, source], { position, value }) {
        const item = scalarView("set", view.dtype, value);
        copyInto(windowOf(view, [], [], position - view.offset), source ? reshapeView(source, []) : item);
      },
    },
  },
);

function storedScalar(op: string, dtype: DType, value: unknown): View {
  return constant(dtype, [], (view) => itemWriter(op, view)(0, value));
}

/** A new 0-d array. */
export function scalarView(op: string, dtype: DType, value: unknown): View {
  if (typeof value === "number" && (dtype === "float64" || dtype === "float32"))
    return immediate(dtype, value);
  if (!fitsImmediate(dtype)) return storedScalar(op, dtype, value);
  if (dtype === "complex64" && value instanceof Complex) return immediate(dtype, value.real, value.imag);
  return immediate(dtype, encode(op, dtype, value));
}

/** A new 0-d array that holds zero, false or an empty text. */
export function zeroView(dtype: DType): View {
  return zerosView(dtype, []);
}
