// The one op behind every convolution here: any box of the full result. Its gradients are such boxes too.
import {
  apply,
  castView,
  composite,
  contiguous,
  type Op,
  unlikely,
  type View,
  zerosView,
} from "@ndkit/engine";
import { conjugate } from "@ndkit/ndarray/internal";
import { isInexact, type NumericDType, PrecisionError } from "@ndkit/primitives";
import { checkLimits } from "@ndkit/shape";
import { type Box, clipped, cut, relativeTo, reversed } from "../views.ts";
import { convolveDirectly, directCost } from "./direct.ts";
import { convolveBySpectra, spectralCost, staysExact } from "./spectral.ts";

export const METHODS = ["auto", "direct", "fft"] as const;

export interface Convolving extends Box {
  /** What errors call it. */
  readonly op: string;
  readonly method: (typeof METHODS)[number];
  readonly dtype: NumericDType;
}

function byBestMethod(a: View, b: View, box: Box, { op, method, dtype }: Convolving): View {
  const [x, kernel] = a.size < b.size ? [b, a] : [a, b];
  const isForced = method === "fft";
  if (
    isForced ||
    (method === "auto" && spectralCost(a.shape, b.shape, box) < directCost(kernel, box, dtype))
  ) {
    if (isInexact(dtype)) {
      const result = convolveBySpectra(a, b, box, dtype);
      // One NaN, infinity or overflow reaches every result of a transform.
      if (isForced || !unlikely(result, "isNotFinite")) return result;
    } else if (staysExact(a, b)) {
      return convolveBySpectra(a, b, box, dtype);
    } else if (isForced) {
      throw new PrecisionError(
        `${op}: the method "fft" could round integers as large as these; use "auto" or "direct", or a float dtype`,
      );
    }
  }
  return convolveDirectly(x, kernel, box, dtype);
}

const convolveOp: Op<Convolving, View> = composite(
  "convolve",
  ([a, b], convolving: Convolving) => {
    const { op, dtype } = convolving;
    const lengths = checkLimits(op, convolving.lengths);
    const box = clipped(
      convolving,
      a.shape.map((length, axis) => Math.max(length + b.shape[axis] - 1, 0)),
    );
    if (a.size === 0 || b.size === 0 || box.lengths.includes(0)) return zerosView(dtype, lengths);
    return contiguous(cut(castView(byBestMethod(a, b, box, convolving), dtype), relativeTo(convolving, box)));
  },
  {
    gradient: {
      save: ([a, b], _, [ofA, ofB]) => [ofA.isWanted ? b : undefined, ofB.isWanted ? a : undefined],
      // That of each operand is the correlation of the cotangent with the other.
      pull: ([g], others, convolving, infos) =>
        infos.map(({ descriptor, isWanted }, i) => {
          if (!isWanted) return undefined;
          const other = others[i];
          const starts = convolving.starts.map((start, axis) => other.shape[axis] - 1 - start);
          const dtype = g.dtype as NumericDType;
          return convolution(g, conjugate(reversed(other)), {
            ...convolving,
            starts,
            lengths: descriptor.shape,
            dtype,
          });
        }),
    },
  },
);

/** A new array of a box of the full convolution, which is 0 beyond its ends. The operands have as many axes. */
export function convolution(a: View, b: View, convolving: Convolving): View {
  return apply(convolveOp, [a, b], convolving);
}
