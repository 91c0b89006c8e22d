import { copyInto, type View } from "@ndkit/engine";
import { NDArray } from "../ndarray.ts";
import { convertExactly } from "./exact.ts";
import { checkOut, readOut } from "./output.ts";

/** Returns a finished result, or moves it into `out` if one was given. If it does not fit, `out` is untouched. */
export function deliver(op: string, result: View, out: NDArray | undefined): NDArray {
  const target = readOut(op, out);
  if (target === undefined) return new NDArray(result);
  checkOut(op, target, result.shape, result.dtype);
  copyInto(target, convertExactly(op, result, target.dtype));
  return out as NDArray;
}
