// A convolution relates three arrays, its roles: images, filters and outputs. The op computes any one from the other two, so
// an input's cotangent is the same op, with the result's cotangent in the role of the result.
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
  // An infinity or a NaN in `other` shows in `plain` too, so the smaller of the two is searched. That is usually the filters.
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
