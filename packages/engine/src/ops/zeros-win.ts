// Products in which a zero of one factor contributes zero, even against an infinity or a NaN, as a cotangent's must.
import type { NumericDType } from "@ndkit/primitives";
import { currentTrace, isTracing } from "../trace.ts";
import type { View } from "../view.ts";
import { mapRow } from "./map.ts";
import { immediate } from "./sources.ts";

/** Any function that is linear in each of its factors. */
export type Bilinear = (g: View, other: View, dtype: NumericDType) => View;

/** Unless the device can do it in one, it takes three products, and so is for when the plain one is not finite. */
export function withZerosWinning(multiply: Bilinear, g: View, other: View): View {
  const dtype = g.dtype as NumericDType;
  if (isTracing() && currentTrace().device.letsZerosWin && dtype === "float32") {
    const trace = currentTrace();
    trace.winningZeros = new Set([g.storage]);
    const product = multiply(g, other, dtype);
    trace.winningZeros = undefined;
    return product;
  }
  const zero = immediate("float32", 0);
  const isBounded = mapRow("isfinite", dtype, other);
  const meetings = multiply(
    mapRow("notEqual", dtype, g, zero),
    mapRow("logicalNot", "bool", isBounded),
    "float32",
  );
  const bounded = mapRow("where", dtype, isBounded, other, zero);
  return mapRow("where", dtype, meetings, multiply(g, other, dtype), multiply(g, bounded, dtype));
}
