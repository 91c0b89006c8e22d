// Shows that both sides of a row do the same work. Accuracy is a matter for the tests, so the tolerance is wide.
import { difference, numbersOf, type RawArray } from "@ndkit/oracle";
import * as nd from "ndkit";

/** Half of the digits, as a share of the result's largest item. */
const ULPS: Partial<Record<nd.DType, number>> = {
  float32: 2 ** 12,
  complex64: 2 ** 12,
  float64: 2 ** 26,
  complex128: 2 ** 26,
};

/** A result as a list of arrays. `parts` in peer.py does the same. */
function partsOf(result: unknown): nd.NDArray[] {
  if (result instanceof nd.NDArray) return [result];
  const isData = typeof result !== "object" || ArrayBuffer.isView(result);
  const parts = isData ? [] : Object.values(result as object);
  return parts[0] instanceof nd.NDArray ? parts : [nd.array(result as number[])];
}

function partDifference(ours: nd.NDArray, theirs: RawArray): string | undefined {
  // Our indices and counts are int32, and the peers' int64.
  const widened = ours.dtype === "int32" && theirs.dtype === "int64" ? ours.astype("int64") : ours;
  const ulps = ULPS[theirs.dtype];
  if (ulps === undefined) return difference(widened, theirs);
  const largest = (numbersOf(theirs) as Float64Array).reduce(
    (most, item) => (Number.isFinite(item) ? Math.max(most, Math.abs(item)) : most),
    0,
  );
  return difference(widened, theirs, { ulps, floor: largest });
}

/** Says how our result differs from the parts of a peer's, or gives undefined. */
export function mismatch(result: unknown, expected: readonly RawArray[]): string | undefined {
  const parts = partsOf(result);
  if (parts.length !== expected.length) return `there are ${parts.length} parts, not ${expected.length}`;
  return parts.map((part, i) => partDifference(part, expected[i])).find(Boolean);
}
