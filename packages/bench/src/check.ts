// Decides whether a library's result for a row is NumPy's, and so whether the right work is timed.
import { difference, itemDifference, numbersOf, RawArray, type Tolerance } from "@ndkit/oracle";
import type { NDArray } from "ndkit";
import type { Contender } from "./contenders/contender.ts";

/** Some peers sum float32 one item at a time, or approximate `exp`. */
const PEER_ERROR = 1e-3;

const partsOf = (result: unknown) =>
  [result].flat().map((part) => (part instanceof RawArray ? part : RawArray.of(part as NDArray)));

/** Shapes are not compared, since the JavaScript peers give bare items. */
function isRoughly(part: RawArray, expected: RawArray, tolerance: Tolerance): boolean {
  if (part.dtype !== expected.dtype || part.content.length !== expected.content.length) return false;
  const [found, wanted] = [part, expected].map(numbersOf) as Float32Array[];
  const isNear = (item: number, i: number) =>
    Math.abs(found[i] - item) <= PEER_ERROR * Math.max(Math.abs(item), PEER_ERROR);
  // A sum that cancels is not near in that sense, and its row's tolerance says what to allow.
  return wanted.every(isNear) || itemDifference(part, expected, tolerance) === undefined;
}

/** Says what is wrong with a contender's result, or gives undefined. */
export function problemWith(
  { isPeer }: Pick<Contender, "isPeer">,
  result: unknown,
  expected: unknown,
  tolerance: Tolerance = {},
): string | undefined {
  if (!isPeer) return difference(result, expected, tolerance);
  const [found, wanted] = [result, expected].map(partsOf);
  const agrees =
    found.length === wanted.length && found.every((part, i) => isRoughly(part, wanted[i], tolerance));
  return agrees ? undefined : "the result is not NumPy's";
}
