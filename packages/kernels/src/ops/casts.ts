// The rule for converting between any two numeric dtypes.
import { integerRange, isHalf, isInteger, type NumericDType } from "@ndkit/primitives";
import { memoryFormat, partsOf, type Term } from "../language/term.ts";
import { constant, type ScalarType, select, type Value } from "../language/value.ts";
import { narrowToHalf, widenHalf } from "../math/halves.ts";

/** Truncates a float. Processors disagree about values out of range, so we saturate, and NaN gives 0. */
function saturate(x: Value, type: ScalarType): Value {
  const { min, max } = integerRange(type);
  const tooHigh = x.greaterEqual(max + 1n);
  const raised = select(x.less(min), min, x);
  const inRange = select(raised.less(max + 1n), raised, 0);
  return select(tooHigh, max, inRange.convert(type));
}

export function cast(item: Term, from: NumericDType, to: NumericDType): Term {
  const [stored, imag] = partsOf(item);
  const real = isHalf(from) ? widenHalf(from, stored) : stored;
  const { type, parts } = memoryFormat(to);
  if (parts === 2) return { real: real.convert(type), imag: imag?.convert(type) ?? constant(type, 0) };
  if (to === "bool" && imag) return real.notEqual(0).or(imag.notEqual(0));
  if (isHalf(to)) {
    const fitsFloat32 = real.type === "float32" || real.bits <= 16;
    return narrowToHalf(to, real.convert(fitsFloat32 ? "float32" : "float64"));
  }
  return real.isFloat && isInteger(to) ? saturate(real, type) : real.convert(type);
}
