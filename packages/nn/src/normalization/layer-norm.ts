import type { View } from "@ndkit/engine";
import { divide, NDArray, type Operand } from "@ndkit/ndarray";
import { checkOptions } from "@ndkit/primitives";
import { formatShape, ShapeError, sameShape } from "@ndkit/shape";
import {
  type Along,
  type AlongOptions,
  checkEps,
  readAlong,
  readFloats,
  readReals,
  type Working,
} from "../arguments.ts";
import type { FloatFunction } from "../typing.ts";
import { areSound, sumOfSquares, unitsOf } from "./sizes.ts";

const op = "layerNorm";

/** The options of {@link layerNorm}. */
export interface LayerNormOptions extends AlongOptions {
  /** Multiplies the normalised items. It has the lengths of the chosen axes, or is one number. */
  readonly weight?: Operand | null;
  /** Is added last, and is shaped like `weight`. */
  readonly bias?: Operand | null;
  /** Is added to the variance. The default is 1e-5. */
  readonly eps?: number;
}

/** A weight or a bias, laid along `axes` of `x`. */
function readParameter(name: string, value: unknown, x: View, axes: number[]): NDArray | undefined {
  if (value === undefined || value === null) return undefined;
  const parameter = new NDArray(readReals(op, value));
  if (parameter.ndim === 0) return parameter;
  const lengths = axes.map((axis) => x.shape[axis]);
  if (!sameShape(parameter.shape, lengths)) {
    throw new ShapeError(
      `${op}: expected a ${name} of shape ${formatShape(lengths)} for axes ${formatShape(axes)} of ` +
        `${formatShape(x.shape)}, received ${formatShape(parameter.shape)}`,
    );
  }
  return parameter.reshape(x.shape.map((length, axis) => (axes.includes(axis) ? length : 1)));
}

/** The items less their means, and `sqrt(variance + eps)`. */
function centre(items: NDArray, eps: number | NDArray, along: Along, working: Working) {
  const out: NDArray = items.subtract(items.mean({ ...along, dtype: working }));
  // The first mean is rounded. In a nearly constant row, the division would magnify what that leaves behind.
  out.subtract(out.mean(along), { out });
  const squares = sumOfSquares(op, out, along, working);
  const spreads: NDArray = squares
    .divide(out.size / squares.size)
    .add(eps)
    .sqrt();
  return { out, spreads };
}

/** Dividing by such a unit is exact, so the differences within a nearly constant row keep their digits. */
const powerOfTwoNear = (size: number) => 2 ** Math.min(Math.floor(Math.log2(size)), 1023);

const LEAST_NORMAL = { float32: 2 ** -126, float64: 2 ** -1022 };

function standardize(items: NDArray, eps: number, along: Along, working: Working): NDArray {
  let { out, spreads } = centre(items, eps, along, working);
  if (!areSound(spreads, working)) {
    const units = unitsOf(items, along, working, spreads, (peak) =>
      powerOfTwoNear(Math.max(peak, Math.sqrt(eps))),
    );
    // However large the unit, eps must still keep a constant row from dividing 0 by 0.
    const scaledEps = divide(eps, units).divide(units).maximum(Math.min(eps, LEAST_NORMAL[working]));
    ({ out, spreads } = centre(items.divide(units), scaledEps, along, working));
  }
  return out.divide(spreads, { out });
}

/**
 * `(x - mean) / sqrt(variance + eps) * weight + bias`, with the mean and the population variance taken along `axis`.
 * The result has the dtype of `x`, or float64 for integers, whatever the dtypes of `weight` and `bias`.
 *
 * @throws {@link ShapeError} if `weight` or `bias` does not have the lengths of those axes.
 * @example
 * import { layerNorm } from "@ndkit/nn";
 * layerNorm([[1, 3], [50, 10]], { weight: [1, 2], bias: 10, eps: 0 }).toArray(); // => [[9, 12], [11, 8]]
 */
export const layerNorm: FloatFunction<LayerNormOptions> = (x, options) => {
  checkOptions(op, options, ["weight", "bias", "eps", "axis"]);
  const { view, items, dtype, working } = readFloats(op, x);
  const along = readAlong(op, options, view.ndim);
  const weight = readParameter("weight", options?.weight, view, along.axis);
  const bias = readParameter("bias", options?.bias, view, along.axis);
  const { eps = 1e-5 } = options ?? {};
  checkEps(op, eps);
  if (items.size === 0) return items.astype(dtype);

  const out = standardize(items, eps, along, working);
  if (weight) out.multiply(weight, { out, dtype: working });
  if (bias) out.add(bias, { out, dtype: working });
  return out.astype(dtype, { copy: false });
};
