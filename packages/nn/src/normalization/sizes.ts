// The sizes of vectors. The powers of very large or very small items overflow or vanish, even though the normalised
// items are in range. Such vectors are measured again, each in a unit near its largest item.
import { NDArray } from "@ndkit/ndarray";
import { readReduction, sumTerms, viewOf } from "@ndkit/ndarray/internal";
import type { Along, Working } from "../arguments.ts";

/** Below this, a float32 size may have lost squares that underflowed. */
const LEAST_SOUND_SIZE = 1e-15;

const isSound = (size: number) => size > LEAST_SOUND_SIZE && size < Infinity;

/** The items of a new array, which fills its storage. */
const itemsOf = (array: NDArray, working: Working) => viewOf(array).storage.write(working);

export function sumOfSquares(op: string, items: NDArray, along: Along, working: Working): NDArray {
  return new NDArray(sumTerms("dot", readReduction(op, items, along), working, [viewOf(items)]));
}

/** Whether no vector needs to be measured again. */
export function areSound(sizes: NDArray, working: Working): boolean {
  const values = itemsOf(sizes, working);
  for (let i = 0; i < values.length; i++) if (!isSound(values[i])) return false;
  return true;
}

/**
 * The unit of each vector, which `unitFor` chooses from its largest magnitude. One that is 0 or not finite becomes 1.
 *
 * @param sizes A first measurement. A vector whose size is sound gets 1, so that the others do not change its result.
 */
export function unitsOf(
  items: NDArray,
  along: Along,
  working: Working,
  sizes: NDArray | undefined,
  unitFor: (peak: number) => number,
): NDArray {
  const result: NDArray = items.abs({ dtype: working }).max(along);
  const measured = sizes && itemsOf(sizes, working);
  const units = itemsOf(result, working);
  for (let i = 0; i < units.length; i++) {
    units[i] = measured && isSound(measured[i]) ? 1 : unitFor(units[i]);
    if (!(units[i] > 0 && units[i] < Infinity)) units[i] = 1;
  }
  return result;
}
