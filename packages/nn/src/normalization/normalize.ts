import { divide, type NDArray, pow } from "@ndkit/ndarray";
import { ArgumentError, checkOptions, describe } from "@ndkit/primitives";
import {
  type Along,
  type AlongOptions,
  checkEps,
  readAlong,
  readFloats,
  type Working,
} from "../arguments.ts";
import type { FloatFunction } from "../typing.ts";
import { areSound, sumOfSquares, unitsOf } from "./sizes.ts";

const op = "normalize";

/** The options of {@link normalize}. */
export interface NormalizeOptions extends AlongOptions {
  /** The order of the norm: any positive number, or Infinity. The default is 2. */
  readonly p?: number;
  /** The least divisor, which keeps a vector of zeros as it is. The default is 1e-12. */
  readonly eps?: number;
}

function normsOf(items: NDArray, p: number, along: Along, working: Working): NDArray {
  if (p === 2) return sumOfSquares(op, items, along, working).sqrt();
  const out: NDArray = items.abs({ dtype: working });
  if (p === 1) return out.sum(along);
  if (p === Infinity) return out.max(along);
  return pow(pow(out, p, { out }).sum(along), 1 / p);
}

/** With any other order, the powers can vanish even though the norm looks sound. */
const PLAIN_ORDERS = [1, 2, Infinity];

function directionsOf(items: NDArray, p: number, eps: number, along: Along, working: Working): NDArray {
  const plain = PLAIN_ORDERS.includes(p) ? normsOf(items, p, along, working).maximum(eps) : undefined;
  if (plain && areSound(plain, working)) return items.divide(plain);
  const units = unitsOf(items, along, working, plain, (peak) => Math.max(peak, eps));
  const out: NDArray = items.divide(units);
  return out.divide(normsOf(out, p, along, working).maximum(divide(eps, units)), { out });
}

/**
 * Scales each vector along `axis` to length 1: `x / max(norm(x), eps)`. Integers give float64.
 * The result is right even where the norm itself is too large for the dtype.
 *
 * @throws {@link ArgumentError} unless `p` is positive.
 * @example
 * import { normalize } from "@ndkit/nn";
 * normalize([[3, 4], [0, 0]]).toArray(); // => [[0.6, 0.8], [0, 0]]
 * normalize([1, -3], { p: 1 }).toArray(); // => [0.25, -0.75]
 */
export const normalize: FloatFunction<NormalizeOptions> = (x, options) => {
  checkOptions(op, options, ["p", "axis", "eps"]);
  const { items, dtype, working } = readFloats(op, x);
  const along = readAlong(op, options, items.ndim);
  const { p = 2, eps = 1e-12 } = options ?? {};
  if (typeof p !== "number" || !(p > 0)) {
    throw new ArgumentError(`${op}: p must be a positive number, received ${describe(p)}`);
  }
  checkEps(op, eps);
  if (items.size === 0) return items.astype(dtype);
  return directionsOf(items, p, eps, along, working).astype(dtype, { copy: false });
};
