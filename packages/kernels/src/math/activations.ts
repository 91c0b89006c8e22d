// The smooth steps that neural networks make of the error function and of the exponential.
import { select, type Value } from "../language/value.ts";
import { erfcTail, erfcx } from "./error-function.ts";
import { exp, expOfNegative } from "./exponential.ts";
import { atLeast, atMost, byWidth } from "./floats.ts";
import { log1p } from "./logarithm.ts";
import { wide } from "./wide.ts";

/** x Φ(x), where Φ is the normal distribution function, as max(x, 0) − |x| Φ(−|x|). */
export function gelu(x: Value): Value {
  const size = atMost(x.abs(), byWidth(x, 15, 39));
  const half = size.multiply(0.5);
  const tail = erfcTail(size.multiply(Math.SQRT1_2), wide(size).multiply(half.negate()), half);
  return atLeast(x, -0).subtract(tail);
}

/** Φ(x) + x φ(x), whose terms share one exponential. Its values at x and −x add up to 1. */
export function geluSlope(x: Value): Value {
  const size = atMost(x.abs(), byWidth(x, 15, 39));
  const terms = size.mulAdd(-1 / Math.sqrt(2 * Math.PI), erfcx(size.multiply(Math.SQRT1_2), x.like(0.5)));
  const below = exp(size.multiply(size).multiply(-0.5)).multiply(terms);
  return select(x.less(0), below, x.like(1).subtract(below));
}

/** 1 / (1 + e^−x), or for a negative x, e^x / (1 + e^x), which does not overflow. */
export function sigmoid(x: Value): Value {
  const small = expOfNegative(x.abs().negate());
  return select(x.less(0), small, 1).divide(small.add(1));
}

/** x sigmoid(x). The bound makes it −0 at −∞. */
export function silu(x: Value): Value {
  return atLeast(x, -1000).multiply(sigmoid(x));
}

/** ln(1 + e^(βx)) / β, in a form that neither overflows nor loses a small result, or x where βx passes the threshold. */
export function softplus(x: Value, beta: Value, threshold: Value): Value {
  const scaled = x.multiply(beta);
  const curve = atLeast(scaled, 0).add(log1p(expOfNegative(scaled.abs().negate())));
  return select(scaled.greater(threshold), x, curve.divide(beta));
}

export function leakyRelu(x: Value, negativeSlope: Value): Value {
  return select(x.greater(0), x, x.multiply(negativeSlope));
}

/** x (1 + tanh u) / 2 with u = √(2/π) (x + 0.044715 x³), as x sigmoid(2u), which does not cancel. */
export function geluTanh(input: Value): Value {
  // Below this the answer is −0, even at −∞.
  const x = atLeast(input, -30);
  const slope = Math.sqrt(8 / Math.PI);
  return x.multiply(
    sigmoid(
      x
        .multiply(x)
        .mulAdd(0.044715 * slope, slope)
        .multiply(x),
    ),
  );
}
