import { DTypeError, describe, dtypeInfo } from "@ndkit/primitives";
import { IndexError, normalizeIndex } from "@ndkit/shape";
import { copyView } from "../engine/compute.ts";
import type { View } from "../engine/view.ts";

/**
 * The items of an index array, in row-major order and counted from the start of the axis.
 *
 * @throws {@link IndexError} for a fractional index or one out of range.
 */
export function readIndices(op: string, indices: View, length: number, axis: number): Float64Array {
  const { kind } = dtypeInfo[indices.dtype];
  if (kind === "bool") throw new IndexError(`${op}: expected integer indices, received a mask`);
  if (kind !== "signed" && kind !== "unsigned" && kind !== "float") {
    throw new DTypeError(`${op}: expected integer indices, received ${describe(indices.dtype)}`);
  }
  // An integer that float64 rounds is far out of range either way.
  const positions = copyView(indices, "float64").storage.elements("float64");
  for (let i = 0; i < positions.length; i++) positions[i] = normalizeIndex(op, positions[i], length, axis);
  return positions;
}
