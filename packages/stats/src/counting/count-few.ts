// The fast path of bincount. The length of its result depends on the items, so the general way takes two plans, which
// cost more than counting a short vector does.
import { apply, host, routine, type View } from "@ndkit/engine";

/** It limits the totals too. */
const MAX_ITEMS = 256;

const countFewOp = routine(
  "bincount",
  (inputs, minlength: number): View | undefined => {
    const { dtype, size, offset, strides } = inputs[0];
    const items = host.read(inputs[0], dtype as "int32" | "float64");
    const step = strides[0];
    let length = minlength;
    for (let i = 0, at = offset; i < size; i++, at += step) {
      const item = items[at];
      if (!(Number.isInteger(item) && item >= 0 && item < MAX_ITEMS)) return undefined;
      if (item >= length) length = item + 1;
    }

    const weights: View | undefined = inputs[1];
    const result = host.allocate(weights ? "float64" : "int32", [length]);
    if (weights) {
      const [totals, addends] = [host.write(result, "float64").fill(0), host.read(weights, "float64")];
      const [first, stride] = [weights.offset, weights.strides[0]];
      for (let i = 0; i < size; i++) totals[items[offset + i * step]] += addends[first + i * stride];
    } else {
      const counts = host.write(result, "int32").fill(0);
      for (let i = 0; i < size; i++) counts[items[offset + i * step]]++;
    }
    return result;
  },
  { gradient: { compose: () => undefined } },
);

/**
 * The totals of a short vector of small whole numbers in a default dtype, and otherwise undefined.
 *
 * @param inputs The vector, and its weights if it has any.
 */
export function countFew(inputs: readonly View[], minlength: number): View | undefined {
  const { dtype, size } = inputs[0];
  const weights: View | undefined = inputs[1];
  if (size > MAX_ITEMS || minlength > MAX_ITEMS || (dtype !== "int32" && dtype !== "float64"))
    return undefined;
  if (weights && (weights.dtype !== "float64" || weights.ndim !== 1 || weights.size !== size))
    return undefined;
  return apply(countFewOp, inputs, minlength);
}
