// Sums of powers overflow or vanish for very large or very small items, even where the norm that follows from them is
// in range. Such vectors are measured again, each in a unit near its largest item.
import { mapAuxiliary, mapRow, needsRescue, reduce, reducedShape, type View } from "@ndkit/engine";
import { isComplexDType, type NumericDType, realDType } from "@ndkit/primitives";

/** For each vector along `axes`, a power of two near its largest part. Dividing by that is exact. */
export function unitsOf(view: View, axes: readonly number[], dtype: NumericDType): View {
  const real = realDType(dtype);
  const sizeOf = (part: View) => mapRow("abs", real, part);
  const sizes = isComplexDType(dtype)
    ? mapRow("maximum", real, sizeOf(mapRow("real", dtype, view)), sizeOf(mapRow("imag", dtype, view)))
    : sizeOf(view);
  return mapAuxiliary("unitOf", real, reduce("max", real, [sizes], axes, reducedShape(view.shape, axes)));
}

/**
 * Measures the vectors along `axes`. `items` is `view` divided by `units`, which keep those axes, or if there was no
 * need for any, `view` itself. `totals` is what `measure` gives for those items.
 *
 * @param dtype A float or complex dtype of at least 32 bits, to compute in.
 * @param measure Gives a sum of powers for each vector. It must be 0 only where that is exact, as the sums of the
 * rows `squaredMagnitude` and `squaredDistance` are.
 */
export function inSafeUnits(
  view: View,
  axes: readonly number[],
  dtype: NumericDType,
  measure: (items: View) => View,
): { items: View; totals: View; units?: View } {
  const totals = measure(view);
  if (view.size === 0 || !needsRescue(totals, "isOutOfRange")) return { items: view, totals };
  const units = unitsOf(view, axes, dtype);
  const real = realDType(dtype);
  // A complex quotient would make NaN of the part beside an infinite one.
  const scaled = (part: "real" | "imag") => mapRow("divide", real, mapRow(part, dtype, view), units);
  const items = isComplexDType(dtype)
    ? mapRow("complex", real, scaled("real"), scaled("imag"))
    : mapRow("divide", dtype, view, units);
  return { items, totals: measure(items), units };
}
