// How an item of an array appears inside a kernel.
import { isComplexDType, isHalf, type NumericDType, realDType } from "@ndkit/primitives";
import { type ScalarType, select, Value } from "./value.ts";

/** A complex number. */
export interface Pair {
  readonly real: Value;
  readonly imag: Value;
}

export type Term = Value | Pair;

/** How a dtype lies in memory: as one or two scalars. The 16-bit floats are their bit patterns. */
export function memoryFormat(dtype: NumericDType): { type: ScalarType; parts: number } {
  if (isHalf(dtype)) return { type: "uint16", parts: 1 };
  return { type: realDType(dtype) as ScalarType, parts: isComplexDType(dtype) ? 2 : 1 };
}

export function partsOf(term: Term): Value[] {
  return term instanceof Value ? [term] : [term.real, term.imag];
}

export function termOf(parts: readonly Value[]): Term {
  return parts.length === 1 ? parts[0] : { real: parts[0], imag: parts[1] };
}

/** {@link select}, for real and complex values alike. */
export function selectTerm<T extends Term>(condition: Value, whenTrue: T, whenFalse: T): T {
  const others = partsOf(whenFalse);
  return termOf(partsOf(whenTrue).map((part, i) => select(condition, part, others[i]))) as T;
}
