import {
  along,
  apply,
  composite,
  type Descriptor,
  dequantize,
  evenBlock,
  forEachBlock,
  gemm,
  mapRow,
  needsRescue,
  reshapeView,
  swapAxes,
  transposed,
  type View,
  type Vjp,
  withZerosWinning,
} from "@ndkit/engine";
import type { BlockFormatName } from "@ndkit/kernels";
import { conjugate } from "@ndkit/ndarray/internal";
import type { NumericDType } from "@ndkit/primitives";
import { sizeOf } from "@ndkit/shape";
import { unbroadcast } from "../tape/variable.ts";

/** `g × other`, laid out by columns if asked. A zero of `g` contributes zero, even against an infinity or a NaN. */
function product(g: View, other: View, byColumns: boolean): View {
  const multiply = (a: View, b: View, dtype: NumericDType) =>
    byColumns ? transposed(gemm(transposed(b), transposed(a), dtype)) : gemm(a, b, dtype);
  const plain = multiply(g, other, g.dtype as NumericDType);
  // An infinity or a NaN in `other` spoils a whole column of the product, so searching one row is enough.
  if (plain.size === 0 || !needsRescue(along(plain, plain.ndim - 2, 0), "isNotFinite")) return plain;
  return withZerosWinning(multiply, g, other);
}

/** Whether a matrix is column-major, as `w.T` is. A column-major cotangent needs no transposing on its way to `w`. */
const liesByColumns = ({ strides }: Descriptor) =>
  strides[strides.length - 2] === 1 && strides[strides.length - 1] !== 1;

/** A stack as one matrix of all its rows. */
const asRows = (view: View) =>
  reshapeView(view, [sizeOf(view.shape.slice(0, -1)), view.shape[view.ndim - 1]]);

const ofLeftOp = composite("gemmBackward", ([g, b], a: Descriptor) =>
  unbroadcast(product(g, transposed(conjugate(b)), liesByColumns(a)), a),
);

const ofRightOp = composite("gemmBackward", (inputs, b: Descriptor) => {
  // One matrix that served a whole stack gets one product, not a stack of them to sum.
  const [g, a] = b.shape.length === 2 ? inputs.map(asRows) : inputs;
  return unbroadcast(transposed(product(transposed(g), conjugate(a), !liesByColumns(b))), b);
});

export const gemmRule: Vjp<NumericDType> = {
  save: ([a, b], _, [ofA, ofB]) => [ofB.isWanted ? a : undefined, ofA.isWanted ? b : undefined],
  pull: ([g], [a, b], _, [ofA, ofB]) => [
    b && apply(ofLeftOp, [g, b], ofA.descriptor),
    a && apply(ofRightOp, [g, a], ofB.descriptor),
  ],
};

/** The weights are widened this many at a time. */
const DEQUANTIZED_ITEMS = 2 ** 20;

/** The quantisation of x is ignored (a straight-through estimator), and the weights are constants. */
export const quantizedGemmRule: Vjp<BlockFormatName> = {
  save: ([, blocks]) => [blocks],
  pull([g], [blocks], format, [{ descriptor }]) {
    const [rows] = blocks.shape;
    let total: View | undefined;
    if (rows === 0) return [total];
    forEachBlock([rows], evenBlock([rows], DEQUANTIZED_ITEMS / descriptor.shape[1]), ([own]) => {
      const part = apply(
        ofLeftOp,
        [along(g, 1, own), swapAxes(dequantize(along(blocks, 0, own), format), 0, 1)],
        descriptor,
      );
      total = total === undefined ? part : mapRow("add", part.dtype, total, part);
    });
    return [total];
  },
};
