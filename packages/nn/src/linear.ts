import { castView, gemm, mapRow, quantizedGemm, reshapeView, swapAxes, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { type KindOf, type Result, readInputs, type ShapeOf, toView } from "@ndkit/ndarray/internal";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { QuantizedMatrix } from "@ndkit/quantized";
import { blocksOf } from "@ndkit/quantized/internal";
import {
  type Dims,
  type DTypeFrom,
  formatShape,
  type Inexact,
  type IsUnknown,
  type MatrixProduct,
  type Promote,
  ShapeError,
  sizeOf,
  type Unknown,
  type Unless,
} from "@ndkit/shape";
import { checkOnePer, checkReals, commonFloats, readReals, workingIn } from "./arguments.ts";
import type { Weights } from "./typing.ts";

const op = "linear";
const OPTIONS = ["bias"];

/** The options of {@link linear}. */
export interface LinearOptions {
  /** Of shape `[out]`. It does not change the result's dtype. */
  readonly bias?: Operand | null;
}

type Transposed<S> = IsUnknown<S> extends true ? Unknown : S extends [infer M, infer N] ? [N, M] : Unknown;
type LinearShape<X, W> = MatrixProduct<ShapeOf<X>, Transposed<ShapeOf<Weights<W>>>>;
type LinearDType<X, W> = W extends QuantizedMatrix
  ? "float32"
  : Inexact<DTypeFrom<Promote<KindOf<X>, KindOf<W>>>>;

/** `x` as a matrix of all its rows. */
function rowsOf(x: View, weight: Dims): View {
  if (weight.length === 2 && x.shape.at(-1) === weight[1])
    return x.ndim === 2 ? x : reshapeView(x, [sizeOf(x.shape.slice(0, -1)), weight[1]]);
  throw new ShapeError(
    `${op}: expected x of shape [..., in] and a weight of shape [out, in], received ` +
      `${formatShape(x.shape)} and ${formatShape(weight)}`,
  );
}

function multiplyDense(x: Operand, weight: Operand) {
  const factors = readInputs(op, x, weight, undefined);
  const [input, matrix] = [checkReals(op, factors[0]), checkReals(op, factors[1])];
  const rows = rowsOf(input, matrix.shape);
  const floats = commonFloats(op, factors);
  return { input, floats, product: gemm(rows, swapAxes(matrix, 0, 1), floats.working) };
}

function multiplyQuantized(x: Operand, weight: QuantizedMatrix) {
  const input = readReals(op, x);
  const product = quantizedGemm(rowsOf(input, weight.shape), blocksOf(weight), weight.format);
  return { input, floats: workingIn("float32"), product };
}

/**
 * `x × weightᵀ + bias`: takes `[..., in]` to `[..., out]` by a weight of shape `[out, in]`. The dtypes of `x` and
 * `weight` promote as in `matmul`, but integers give float64. A `QuantizedMatrix` gives float32, and may round `x` to
 * 8 bits in runs of 16 items.
 *
 * @throws {@link ShapeError} if the lengths do not agree.
 * @example
 * import { linear } from "@ndkit/nn";
 * linear([[1, 2]], [[1, 0], [0, 1], [1, 1]], { bias: [0, 0, 10] }).toArray(); // => [[1, 2, 13]]
 */
export function linear<const X extends Operand, const W extends Operand | QuantizedMatrix>(
  x: X,
  weight: W & Unless<LinearShape<X, W>>,
  options?: LinearOptions,
): Result<LinearDType<X, W>, LinearShape<X, W>> {
  checkArity(op, arguments, 3);
  checkOptions(op, options, OPTIONS);
  // This is no composite, so that adding the bias can wait in the queue and fuse with what follows.
  const { input, floats, product } =
    weight instanceof QuantizedMatrix ? multiplyQuantized(x, weight) : multiplyDense(x, weight as Operand);
  const outputs = product.shape[1];
  const { bias = null } = options ?? {};
  let result = input.ndim === 2 ? product : reshapeView(product, input.shape.with(-1, outputs));
  if (bias !== null)
    result = mapRow(
      "add",
      floats.working,
      result,
      checkOnePer(op, "bias", toView(op, bias), outputs, "output"),
    );
  return new NDArray(castView(result, floats.dtype));
}
