// The error function, its complement and its inverse.
import { select, type Value } from "../language/value.ts";
import { expOfNegative } from "./exponential.ts";
import { atMost, byWidth, copySign } from "./floats.ts";
import { log } from "./logarithm.ts";
import { approximate, factorial, polynomial } from "./polynomials.ts";
import { type Wide, wide } from "./wide.ts";

/**
 * (x + 3) e^(x²) erfc x as a polynomial in q = (x − 3) / (x + 3), a change of variable due to Shepherd and
 * Laframboise. It interpolates at the Chebyshev points of q for x in [0, 28], with an error below 1e-16.
 */
const SCALED_ERFC = [
  1.0740069070883398, -0.8833944531698822, 0.5902283571040834, -0.3104672619007076, 0.11952776128820793,
  -0.0268272346202972, -0.00121241664472374, 0.00303406194264764, -0.000548309523208722,
  -0.000276777385409292, 0.000107560562944574, 3.0395933600043e-5, -1.7467524604954e-5, -4.74231262892e-6,
  2.759343651273e-6, 9.85018740454e-7, -4.01114950068e-7, -2.15841342519e-7, 4.2575172946e-8, 3.7117580087e-8,
  -1.362583848e-9, -2.989972084e-9,
];

/** `factor × e^(x²) erfc x` for x ≥ 0. */
export function erfcx(x: Value, factor: Value): Value {
  const inverse = x.like(1).divide(x.add(3));
  const q = x.subtract(3).multiply(inverse);
  // float32 underflows at a smaller x, so it needs only part of the interval.
  const scaled = approximate(q, [-1, 0.57], byWidth(x, 10, SCALED_ERFC.length), (n) => SCALED_ERFC[n] ?? 0);
  return scaled.multiply(inverse.multiply(factor));
}

/** `factor × erfc x` for x ≥ 0. The caller gives −x² too, since the tail magnifies any error in that. */
export function erfcTail(x: Value, negatedSquare: Wide | Value, factor: Value): Value {
  return expOfNegative(negatedSquare, erfcx(x, factor));
}

/** Taylor's series, for |x| < 1. z is x². */
function erfSeries(x: Value, z: Value): Value {
  const term = (n: number) => (2 / Math.sqrt(Math.PI)) * ((-1) ** n / (factorial(n) * (2 * n + 1)));
  // The first term is split into x and the rest, so that rounding touches only the rest.
  return x.mulAdd(
    approximate(z, [0, 1], byWidth(x, 7, 13), (n) => (n === 0 ? 0.1283791670955126 : term(n))),
    x,
  );
}

export function erf(x: Value): Value {
  const size = atMost(x.abs(), 6);
  const z = size.multiply(size);
  return copySign(select(size.less(1), erfSeries(size, z), erfcTail(size, z.negate(), x.like(-1)).add(1)), x);
}

export function erfc(x: Value): Value {
  const size = atMost(x.abs(), byWidth(x, 10.5, 27.5));
  const negatedSquare = wide(size).multiply(size.negate());
  const tail = erfcTail(size, negatedSquare, x.like(1));
  const near = x.like(1).subtract(erfSeries(x, negatedSquare.high.negate()));
  return select(size.less(0.5), near, select(x.less(0), x.like(2).subtract(tail), tail));
}

// The inverse is x times a function of w = −ln(1 − x²), a change of variable due to Giles. Each table interpolates at
// the Chebyshev points of its interval, with an error below 2e-17.

/** That function, as a polynomial in w − 3, for w in [0, 6]. */
const INVERSE_MIDDLE = [
  1.6235420064648298, 0.24163040416615827, -0.005738135221005968, -0.0008361817769093166,
  0.00019506132441372799, -1.2716422638720585e-5, -1.7480020967030342e-6, 4.4998542545718333e-7,
  -2.368872626492295e-8, -5.4671789842189004e-9, 1.1107974232037305e-9, -3.1425551279949383e-11,
  -1.7328538731928835e-11, 2.6989652309090837e-12, 6.190781479406349e-15, -5.292972044721015e-14,
  6.339002394406591e-15, 2.7405937576493665e-16, -1.62547328079684e-16, 1.2874404438465058e-17,
  2.0411289874716924e-18, -3.916147418354864e-19, -1.0208579184069643e-20, 4.3365108728076584e-21,
];

/** That function over √w, as a polynomial in 1 / √w − 9/32, for w from 6 to the 36.1 that a float64 can reach. */
const INVERSE_TAIL = [
  0.9538482434653854, -0.19152455453629183, 0.13269674795117892, 0.57362986980168, 0.8757306888145655,
  12.898136598414666, 27.523930225371608, -273.7686968000616, -1705.1962132246117, 6668.440108192834,
  57680.328642849134, -238086.80746182025, -1529671.586501289, 10066233.265001165, 23165662.81984843,
  -367181608.98446584, 487669881.26913124, 9212363934.335312, -50934404798.27388, -70046665409.9062,
  1900993997199.092, -5687551972426.023, -36508692068705.69, 281624400630621.44, 109602243182883.03,
  -6071031837884872, 1.0312106037733106e16, 5.517510669112634e16, -1.611975014831518e17,
];

export function erfinv(x: Value): Value {
  const one = x.like(1);
  const w = log(one.subtract(x).multiply(one.add(x))).negate();
  const count = byWidth(x, 11, INVERSE_MIDDLE.length);
  const middle = approximate(w.subtract(3), [-3, 3], count, (n) => INVERSE_MIDDLE[n] ?? 0);
  // One item in 800 of an even spread is in the tail, which is too many for `rarely`.
  const root = w.sqrt();
  const tail = root.multiply(polynomial(one.divide(root).subtract(9 / 32), INVERSE_TAIL));
  return x.multiply(select(w.less(6), middle, select(w.less(Infinity), tail, w)));
}
