// Rounds weights to blocks, and gives the bytes that the encoders of llama.cpp's Python package do.
import {
  along,
  apply,
  bitcast,
  castView,
  composite,
  concatViews,
  copyInto,
  describeDense,
  evenBlock,
  forEachBlock,
  immediate,
  mapRow,
  ops,
  reduce,
  reshapeView,
  search,
  sliceView,
  unlikely,
  type View,
} from "@ndkit/engine";
import { blockFormats } from "@ndkit/kernels";
import { NDArray, type Operand, takeAlongAxis } from "@ndkit/ndarray";
import { mapRowIn, toView, viewOf } from "@ndkit/ndarray/internal";
import {
  checkArity,
  checkChoice,
  checkOptions,
  DTypeError,
  isComplexDType,
  isNumeric,
  PrecisionError,
} from "@ndkit/primitives";
import { formatShape, ShapeError, span } from "@ndkit/shape";
import { QuantizedMatrix } from "./quantized-matrix.ts";

const op = "quantize";

/** So many weights are rounded at a time, which keeps the temporaries in the cache. */
const BATCH_ITEMS = 2 ** 18;

/** The options of {@link quantize}. */
export interface QuantizeOptions {
  /** `"q8_0"` takes 8.5 bits a weight, and `"q4_0"` 4.5. */
  readonly format: "q8_0" | "q4_0";
}

const row = mapRowIn("float32");

interface Encoder {
  /** One for each of `[blocks, items]`, as a column. */
  scales(weights: View): View;
  /** The bytes after the scale, from the weights and the reciprocals of their scales. */
  codes(weights: View, inverses: View): View;
}

const encoders: Record<QuantizeOptions["format"], Encoder> = {
  q8_0: {
    scales: (weights) =>
      row("divide", reduce("max", "float32", [row("abs", weights)], [1], [weights.shape[0], 1]), 127),
    // Ties go away from zero. The sum is exact in float64.
    codes(weights, inverses) {
      const ratios = row("multiply", weights, inverses);
      const nudged = mapRow("add", "float64", ratios, row("copysign", 0.5, ratios));
      return bitcast(castView(nudged, "int8"), "uint8");
    },
  },
  q4_0: {
    // The weight of the greatest size gets the code that has no opposite.
    scales(weights) {
      const [, place] = search("argmax", row("abs", weights), [1], [weights.shape[0], 1]);
      return row("divide", viewOf(takeAlongAxis(new NDArray(weights), new NDArray(place), { axis: 1 })), -8);
    },
    // llama.cpp's C leaves it to the compiler whether the product is rounded before the sum. Its Python does not round it.
    codes(weights, inverses) {
      const ratios = mapRow("multiply", "float64", weights, inverses);
      const shifted = mapRow("add", "float64", ratios, immediate("float64", 8.5));
      const codes = castView(row("minimum", shifted, 15), "uint8");
      const high = mapRow("bitwiseLeftShift", "uint8", along(codes, 1, span(16)), immediate("uint8", 4));
      return mapRow("bitwiseOr", "uint8", along(codes, 1, span(0, 16)), high);
    },
  },
};

const encodeOp = composite(op, ([given], format: QuantizeOptions["format"]) => {
  const { items, bytes } = blockFormats[format];
  const count = given.size / items;
  const weights = reshapeView(castView(given, "float32"), [count, items]);
  const scales = encoders[format].scales(weights);
  const halves = castView(scales, "float16");
  if (unlikely(halves, "isNotFinite"))
    throw new PrecisionError(
      `${op}: expected finite weights whose ${format} scale fits in float16, but one is NaN, infinite or too large`,
    );
  const inverses = row("reciprocal", scales);
  const codes = encoders[format].codes(weights, row("where", row("isfinite", inverses), inverses, 0));
  const blocks = concatViews(op, [bitcast(halves, "uint8"), codes], 1, "uint8");
  return reshapeView(blocks, [given.shape[0], (given.shape[1] / items) * bytes]);
});

const quantizeOp = composite(
  op,
  ([weights], format: QuantizeOptions["format"]) => {
    const { items, bytes } = blockFormats[format];
    const [rows, columns] = weights.shape;
    const blocks = apply(ops.empty, [], describeDense("uint8", [rows, (columns / items) * bytes]));
    if (weights.size === 0) return blocks;
    forEachBlock([rows], evenBlock([rows], BATCH_ITEMS / columns), (spans) =>
      copyInto(sliceView(op, blocks, spans), apply(encodeOp, [sliceView(op, weights, spans)], format)),
    );
    return blocks;
  },
  { isUntraced: true, gradient: "constant" },
);

/**
 * Rounds a matrix to blocks of 32 weights along each row, which share a float16 scale.
 *
 * @throws {@link ShapeError} unless it is a matrix whose rows have a multiple of 32 items, and {@link PrecisionError} for
 * a weight that is not finite or is too large for such a scale.
 * @example
 * import { quantize } from "@ndkit/quantized";
 * import { ones } from "@ndkit/ndarray";
 * quantize(ones([3, 64]), { format: "q4_0" }).data.shape; // => [3, 36]
 */
export function quantize(weights: Operand, options: QuantizeOptions): QuantizedMatrix {
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["format"]);
  const format = checkChoice(
    op,
    "format",
    options?.format,
    Object.keys(encoders) as QuantizeOptions["format"][],
  );
  const view = toView(op, weights);
  const { items } = blockFormats[format];
  if (!isNumeric(view.dtype) || isComplexDType(view.dtype))
    throw new DTypeError(`${op}: expected real numbers, received ${view.dtype}`);
  if (view.ndim !== 2 || view.shape[1] % items !== 0)
    throw new ShapeError(
      `${op}: expected shape [rows, a multiple of ${items}], received ${formatShape(view.shape)}`,
    );
  return new QuantizedMatrix(new NDArray(apply(quantizeOp, [view], format)), { format });
}
