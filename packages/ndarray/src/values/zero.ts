import { type DType, isNumeric } from "@ndkit/primitives";
import { allocate, type View } from "../engine/view.ts";
import { scalarView } from "./exact.ts";

/** A new 0-d array that holds zero, false or an empty text. */
export function zeroView(dtype: DType): View {
  return isNumeric(dtype) ? scalarView("zeros", dtype, 0) : allocate(dtype, []);
}
