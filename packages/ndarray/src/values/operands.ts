// Everything that a function accepts in place of an array, and the dtype that a mix of such things has.

import { View } from "@ndkit/engine";
import {
  ArgumentError,
  type DType,
  defaultDTypes,
  describe,
  isInexact,
  OrderedScalar,
  promoteTypes,
  promoteWeak,
  type WeakKind,
} from "@ndkit/primitives";
import { NDArray, viewOf } from "../ndarray.ts";
import { convertExactly } from "./exact.ts";
import type { Literal } from "./items.ts";
import { type Scalar, scalarView, weakKindOf } from "./items.ts";
import { materialize, readLists, scalarLiteral, widerKind } from "./literal.ts";
import { textDTypeOf } from "./texts.ts";
import { type AnyTypedArray, dtypeOfTypedArray, wrapTypedArray } from "./typed-arrays.ts";
import { guardWideIntegers } from "./wide-integers.ts";

/** An array, a typed array, a JavaScript value, a `Float` or a `Double`, or nested lists of those. */
export type Operand = NDArray | AnyTypedArray | Scalar | OrderedScalar | string | readonly Operand[];

/** An operand that has been read: either it has a dtype, or it is weak. */
export type Source = View | Literal;

/** Whether an argument is an object such as `{ axis: 0 }`, and so no operand. */
export function isRecord<Options = object>(value: unknown): value is Options {
  if (typeof value !== "object" || value instanceof NDArray) return false;
  const isObject = Object.prototype.toString.call(value) === "[object Object]";
  return isObject && weakKindOf(value) === undefined && !(value instanceof OrderedScalar);
}

/** A value that has a dtype of its own, as a view. */
function asView(op: string, value: unknown): View | undefined {
  if (value instanceof NDArray) return viewOf(value);
  if (value instanceof OrderedScalar) return scalarView(op, value.dtype, value.data);
  return dtypeOfTypedArray(value) === undefined ? undefined : wrapTypedArray(op, value as AnyTypedArray);
}

/**
 * @param expected The dtype that the operand is bound for, if known. A list that holds arrays goes straight
 * into it, and `bytes` makes a Uint8Array one item.
 */
export function toSource(op: string, operand: unknown, expected?: DType): Source {
  return operand instanceof NDArray ? viewOf(operand) : readValue(op, operand, expected);
}

function readValue(op: string, operand: unknown, expected?: DType): Source {
  const kind = weakKindOf(operand);
  return kind === undefined ? readCompound(op, operand, expected) : scalarLiteral(operand as Scalar, kind);
}

function readCompound(op: string, operand: unknown, expected?: DType): Source {
  const text = textDTypeOf(operand, expected);
  if (text !== undefined) return scalarView(op, text, operand);
  const view = asView(op, operand);
  if (view !== undefined) return view;
  if (Array.isArray(operand)) return readLists(op, operand, (value) => asView(op, value), expected);
  throw new ArgumentError(
    `${op}: expected an array, a typed array, a list, a number or a string, received ${describe(operand)}`,
  );
}

export function isInexactView(source: Source): source is View {
  return source instanceof View && isInexact(source.dtype);
}

/**
 * The dtype that operands are promoted to.
 *
 * @param numbersAreIntegers Whether an integer result is already fixed, so that a `number` counts as a `bigint`.
 */
export function commonDType(op: string, sources: readonly Source[], numbersAreIntegers = false): DType {
  // A float goes first, as in NumPy: float16 holds int8 and uint8, though not their common int16.
  let dtype = sources.length > 2 ? sources.find(isInexactView)?.dtype : undefined;
  let weak: WeakKind | undefined;
  for (const source of sources) {
    if (source instanceof View) dtype = promoteTypes(op, dtype ?? source.dtype, source.dtype);
    else weak = widerKind(weak, numbersAreIntegers && source.kind === "number" ? "bigint" : source.kind);
  }
  if (dtype === undefined) return defaultDTypes[weak ?? "number"];
  return weak === undefined ? dtype : promoteWeak(op, dtype, weak);
}

/**
 * A view whose items can be cast to `dtype` with no loss but rounding. It may still have a narrower dtype.
 *
 * @throws if `dtype` is an integer dtype that cannot hold a value exactly.
 */
export function readyFor(op: string, source: Source, dtype: DType): View {
  return source instanceof View ? convertExactly(op, source, dtype) : materialize(op, source, dtype);
}

/** An operand that is to be stored in an array of `dtype`, as {@link readyFor} gives it. */
export function readValues(op: string, operand: unknown, dtype: DType): View {
  if (typeof operand === "number") return scalarView(op, dtype, operand);
  return readyFor(op, toSource(op, operand, dtype), dtype);
}

/** An operand as a view. Weak values get their default dtype. */
export function toView(op: string, operand: unknown, expected?: DType): View {
  const source = toSource(op, operand, expected);
  if (source instanceof View) return source;
  // Only a list can mix numbers with bigints.
  if (source.kind === "number" && source.shape.length > 0) guardWideIntegers(op, [source]);
  return materialize(op, source, defaultDTypes[source.kind]);
}
