// Arrays of one value.
import { type DType, isNumeric } from "@ndkit/primitives";
import { copyInto } from "../engine/compute.ts";
import { allocate, type View } from "../engine/view.ts";
import { itemWriter } from "./items.ts";

/** A new 0-d array. */
export function scalarView(op: string, dtype: DType, value: unknown): View {
  const view = allocate(dtype, []);
  itemWriter(op, view)(0, value);
  return view;
}

/** A new 0-d array that holds zero, false or an empty text. */
export function zeroView(dtype: DType): View {
  return isNumeric(dtype) ? scalarView("zeros", dtype, 0) : allocate(dtype, []);
}

/** Overwrites every item of `target`, and returns it. */
export function fillWith(op: string, target: View, value: number): View {
  return copyInto(target, scalarView(op, target.dtype, value));
}
