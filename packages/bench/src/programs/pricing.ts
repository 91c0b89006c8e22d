// The prices of options, by formula and by simulation.
import * as nd from "ndkit";
import { type Program, within } from "./program.ts";

const RATE = 0.02;
const VOLATILITY = 0.3;
const DRIFT = RATE - VOLATILITY ** 2 / 2;

/** Abramowitz and Stegun's 26.2.17, since NumPy has no `erf`. */
function normalCdf(x: nd.NDArray): nd.NDArray {
  const t = nd.divide(1, x.abs().multiply(0.2316419).add(1));
  let series = t.multiply(1.330274429);
  for (const coefficient of [-1.821255978, 1.781477937, -0.356563782, 0.31938153]) {
    series = series.add(coefficient).multiply(t);
  }
  const tail = x
    .square()
    .multiply(-0.5)
    .exp()
    .multiply(series)
    .divide(Math.sqrt(2 * Math.PI));
  return nd.where(x.greater(0), nd.subtract(1, tail), tail);
}

function blackScholes(spot: nd.NDArray, strike: nd.NDArray, years: nd.NDArray): nd.NDArray[] {
  const spread = years.sqrt().multiply(VOLATILITY);
  const d1 = spot
    .divide(strike)
    .log()
    .add(years.multiply(RATE + VOLATILITY ** 2 / 2))
    .divide(spread);
  const discounted = strike.multiply(years.multiply(-RATE).exp());
  const [n1, n2] = [normalCdf(d1), normalCdf(d1.subtract(spread))];
  const call = spot.multiply(n1).subtract(discounted.multiply(n2));
  const put = discounted.multiply(nd.subtract(1, n2)).subtract(spot.multiply(nd.subtract(1, n1)));
  return [call, put];
}

/** The price of a call, and its standard error. */
function europeanCall(normals: nd.NDArray): nd.NDArray[] {
  const final = normals.multiply(VOLATILITY).add(DRIFT).exp().multiply(100);
  const payoff = final.subtract(105).maximum(0).multiply(Math.exp(-RATE));
  return [payoff.mean(), payoff.std().divide(Math.sqrt(normals.size))];
}

/** Each row of `normals` drives one path. */
function asianCall(normals: nd.NDArray): nd.NDArray {
  const dt = 1 / normals.shape[1];
  const returns = normals.multiply(VOLATILITY * Math.sqrt(dt)).add(DRIFT * dt);
  const paths = returns.cumulativeSum({ axis: 1 }).exp().multiply(100);
  return paths.mean({ axis: 1 }).subtract(105).maximum(0).mean().multiply(Math.exp(-RATE));
}

export const pricing: Program[] = [
  {
    name: "Black–Scholes, f64 200k",
    inputs(draw) {
      const shape = draw.scaled(200_003);
      return [
        draw.uniform("float64", shape, 50, 150),
        draw.uniform("float64", shape, 50, 150),
        draw.uniform("float64", shape, 0.25, 5),
      ];
    },
    ndkit: blackScholes,
    python: "black_scholes",
    tolerance: within(16),
  },
  {
    name: "Monte Carlo call, f64 1M",
    inputs: (draw) => [draw.normal("float64", draw.scaled(1_000_003))],
    ndkit: europeanCall,
    python: "european_call",
    tolerance: within(32),
  },
  {
    name: "Monte Carlo Asian call, 20k × 63",
    inputs: (draw) => [draw.normal("float32", [...draw.scaled(20_011), 63])],
    ndkit: asianCall,
    python: "asian_call",
    tolerance: within(32),
  },
];
