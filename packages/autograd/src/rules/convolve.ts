// The cotangent takes the role of the result, and the op then gives the role of either input.
import {
  apply,
  type Convolution,
  composite,
  convolve,
  needsRescue,
  ROLES,
  type View,
  type Vjp,
  withZerosWinning,
} from "@ndkit/engine";
import { conjugate } from "@ndkit/ndarray/internal";
import type { NumericDType } from "@ndkit/primitives";

interface Backward extends Convolution {
  /** Whether the cotangent's role comes before that of the other factor. */
  readonly isFirst: boolean;
}

const backwardOp = composite("convolveBackward", ([g, saved], { isFirst, ...convolution }: Backward) => {
  const multiply = (own: View, other: View, dtype: NumericDType) =>
    convolve(isFirst ? own : other, isFirst ? other : own, { ...convolution, dtype });
  const other = conjugate(saved);
  const plain = multiply(g, other, g.dtype as NumericDType);
  // Either would show an item that is not finite, and one of them is usually the filters, which are small.
  const witness = plain.size < other.size ? plain : other;
  return witness.size > 0 && needsRescue(witness, "isNotFinite")
    ? withZerosWinning(multiply, g, other)
    : plain;
});

export const convolveRule: Vjp<Convolution> = {
  save: ([a, b], _, [ofA, ofB]) => [ofA.isWanted ? b : undefined, ofB.isWanted ? a : undefined],
  pull([g], others, convolution, infos) {
    const roles = ROLES.filter((role) => role !== convolution.gives);
    return roles.map((gives, i) => {
      const isFirst = ROLES.indexOf(convolution.gives) < ROLES.indexOf(roles[1 - i]);
      const size = infos[i].descriptor.shape.slice(2);
      return others[i] && apply(backwardOp, [g, others[i]], { ...convolution, gives, size, isFirst });
    });
  },
};
