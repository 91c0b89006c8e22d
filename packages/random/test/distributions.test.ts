// Seeded goodness-of-fit tests. The probabilities come from the definitions, not from the samplers.
import { array, matmul, mean, subtract } from "@ndkit/ndarray";
import { defaultRng } from "@ndkit/random";
import { describe, expect, test } from "vitest";
import { isUnderCurve } from "../src/algorithms/binomial.ts";

const DRAWS = 100_000;

/** Pearson's statistic, as a normal deviate by Wilson and Hilferty's cube root. Thin bins are merged. */
function misfit(counts, weights) {
  const sum = (values) => values.reduce((a, b) => a + b);
  const scale = sum(counts) / sum(weights);
  const bins = [[0, 0]];
  for (const [i, weight] of weights.entries()) {
    if (bins.at(-1)[1] >= 50) bins.push([0, 0]);
    bins.at(-1)[0] += counts[i];
    bins.at(-1)[1] += weight * scale;
  }
  const freedom = bins.length - 1;
  const statistic = sum(bins.map(([seen, expected]) => (seen - expected) ** 2 / Math.max(expected, 5)));
  return (Math.cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / Math.sqrt(2 / (9 * freedom));
}

function histogram(draws, binCount, binOf) {
  const counts = new Array(binCount).fill(0);
  for (const x of draws) counts[Math.min(Math.max(Math.floor(binOf(x)), 0), binCount - 1)]++;
  return counts;
}

/** Against a density, known up to a factor, that is negligible outside `low` to `high`. */
function continuousMisfit(draws, density, low, high) {
  const [binCount, slices] = [400, 16];
  const width = (high - low) / binCount;
  const weights = Array.from({ length: binCount }, (_, bin) => {
    let weight = 0;
    for (let i = 0; i < slices; i++) weight += density(low + (bin + (i + 0.5) / slices) * width);
    return weight;
  });
  return misfit(
    histogram(draws, binCount, (x) => (x - low) / width),
    weights,
  );
}

/** Against the ratio of each count's probability to that of the one before. */
function discreteMisfit(draws, ratio, low, high) {
  const weights = [1];
  for (let k = low + 1; k <= high; k++) weights.push(weights.at(-1) * ratio(k));
  return misfit(
    histogram(draws, weights.length, (k) => k - low),
    weights,
  );
}

const draw = (method, options) =>
  defaultRng(11)
    [method]({ ...options, shape: DRAWS, dtype: "float64" })
    .toTypedArray();
const bell = (z) => Math.exp((-z * z) / 2);

/** The logarithm of a gamma draw has a density with no pole. */
const gammaMisfit = (draws, alpha) =>
  continuousMisfit(
    draws.map(Math.log),
    (t) => Math.exp(alpha * (t - Math.log(alpha) + 1) - Math.exp(t)),
    -20 / alpha,
    4 + Math.log1p(alpha),
  );

describe("draws fit their distribution", () => {
  test.each([0.1, 0.7, 1, 1.2, 9, 200])("gamma, alpha %s", (alpha) => {
    expect(
      gammaMisfit(
        draw("gamma", { alpha, scale: 2 }).map((x) => x / 2),
        alpha,
      ),
    ).toBeLessThan(3.5);
  });

  test("the test notices a parameter that is 2% off", () => {
    expect(gammaMisfit(draw("gamma", { alpha: 9.18 }), 9)).toBeGreaterThan(3.5);
    expect(discreteMisfit(draw("poisson", { lam: 10.2 }), (k) => 10 / k, 0, 50)).toBeGreaterThan(3.5);
  });

  test("exponential", () => {
    expect(gammaMisfit(draw("exponential", {}), 1)).toBeLessThan(3.5);
  });

  test.each([
    [0.5, 0.5],
    [0.6, 1],
    [0.5, 6],
    [3, 2],
    [50, 80],
  ])("beta, a %s and b %s", (a, b) => {
    const logits = draw("beta", { a, b }).map((x) => Math.log(x / (1 - x)));
    const density = (t) => (1 + Math.exp(-t)) ** -a * (1 + Math.exp(t)) ** -b;
    expect(continuousMisfit(logits, density, -2 - 16 / a, 2 + 16 / b)).toBeLessThan(3.5);
  });

  // NumPy is no oracle here: 2.0 gives 0 for many of these draws.
  test("beta, with parameters so small that its powers underflow", () => {
    const [a, b] = [1e-3, 2e-3];
    // Near 0, the share of draws below x is b / (a + b) × x^a. The bins are 30 decades wide, from 1e-330.
    const shareBelow = (bin) =>
      bin === 0 ? 0 : bin === 11 ? 1 : (b / (a + b)) * 10 ** (a * 30 * (bin - 11));
    const weights = Array.from({ length: 11 }, (_, bin) => shareBelow(bin + 1) - shareBelow(bin));
    const counts = histogram(draw("beta", { a, b }), 11, (x) => Math.log10(x) / 30 + 11);
    expect(misfit(counts, weights)).toBeLessThan(3.5);
  });

  test.each([
    [12, 0.3],
    [60, 0.5],
    [1e6, 1e-5],
    [70, 0.5],
    [500, 0.85],
    [1e5, 0.4],
  ])("binomial, n %s and p %s", (n, p) => {
    const reach = 7 * Math.sqrt(n * p * (1 - p)) + 5;
    const [low, high] = [Math.max(Math.floor(n * p - reach), 0), Math.min(Math.floor(n * p + reach), n)];
    const ratio = (k) => ((n - k + 1) * p) / (k * (1 - p));
    expect(discreteMisfit(draw("binomial", { n, p }), ratio, low, high)).toBeLessThan(3.5);
  });

  // An error here is too small for a sample of any practical size to show.
  test.each([
    [400, 0.2],
    [1000, 0.5],
    [1e5, 0.003],
  ])("binomial, n %s and p %s, accepts a draw by its exact probability", (n, p) => {
    const mode = Math.floor((n + 1) * p);
    for (const step of [1, -1]) {
      for (let k = mode + step, ratio = 1; Math.abs(k - mode) <= 60; k += step) {
        const larger = Math.max(k, k - step);
        ratio *= (((n - larger + 1) * p) / (larger * (1 - p))) ** step;
        const verdicts = [1 - 1e-9, 1 + 1e-9].map((factor) => isUnderCurve(n, p, mode, k, ratio * factor));
        expect(verdicts, `k = ${k}`).toEqual([true, false]);
      }
    }
  });

  test.each([0.3, 9.9, 10, 77, 1e5])("poisson, lam %s", (lam) => {
    const reach = 7 * Math.sqrt(lam) + 5;
    const low = Math.max(Math.floor(lam - reach), 0);
    expect(discreteMisfit(draw("poisson", { lam }), (k) => lam / k, low, lam + reach)).toBeLessThan(3.5);
  });

  test.each([
    ["poisson", { lam: 1e11 }, 1e11, 1e11],
    ["poisson", { lam: 2 ** 52 }, 2 ** 52, 2 ** 52],
    ["binomial", { n: 2 ** 52, p: 0.25 }, 2 ** 50, 0.75 * 2 ** 50],
  ])("%s with %j is as good as normal", (method, options, centre, variance) => {
    const scores = draw(method, options).map((k) => (k - centre) / Math.sqrt(variance));
    expect(continuousMisfit(scores, bell, -6, 6)).toBeLessThan(3.5);
  });
});

describe("multivariateNormal", () => {
  const drawWith = (cov, shape = 20_000) =>
    defaultRng(5).multivariateNormal({ mean: array(cov).at(0).multiply(0).add(3), cov, shape });
  const gram = (rows, columns, seed) => {
    const basis = defaultRng(seed).normal({ shape: [rows, columns] });
    return matmul(basis, basis.T);
  };

  test.each([
    [
      "a definite",
      [
        [4, -1, 0.5],
        [-1, 1, 0],
        [0.5, 0, 2],
      ],
    ],
    [
      "a singular",
      [
        [1, 2, 0],
        [2, 4, 0],
        [0, 0, 9],
      ],
    ],
    [
      "a constant variable's",
      [
        [0, 0],
        [0, 2],
      ],
    ],
    [
      "a badly scaled singular",
      [
        [1e-18, 0, 0],
        [0, 1e18, 1e18],
        [0, 1e18, 1e18],
      ],
    ],
    ["a rounded low-rank", gram(12, 3, 1).toArray()],
  ])("draws have %s covariance", (_, cov) => {
    const centred = subtract(drawWith(cov), 3);
    const measured = matmul(centred.T, centred).divide(20_000).toArray();
    const averages = mean(centred, { axis: 0 }).toArray();
    for (const [i, row] of cov.entries()) {
      expect(Math.abs(averages[i])).toBeLessThanOrEqual(0.03 * Math.sqrt(row[i]));
      for (const [j, item] of row.entries()) {
        expect(Math.abs(measured[i][j] - item)).toBeLessThanOrEqual(0.04 * Math.sqrt(row[i] * cov[j][j]));
      }
    }
  });

  test("a mix of its variables is normal", () => {
    const mix = matmul(
      subtract(
        drawWith(
          [
            [4, -1],
            [-1, 1],
          ],
          DRAWS,
        ),
        3,
      ),
      [1, 2],
    );
    expect(continuousMisfit(mix.toTypedArray(), (x) => bell(x / 2), -12, 12)).toBeLessThan(3.5);
  });

  test("a singular covariance keeps its draws on their line", () => {
    for (const [x, y] of drawWith(
      [
        [0.1, 0.3],
        [0.3, 0.9],
      ],
      50,
    ).toArray())
      expect(y - 3).toBeCloseTo(3 * (x - 3), 13);
  });

  test("rounded matrices of every rank are accepted, and refused once they are bent", () => {
    for (let seed = 0; seed < 100; seed++) {
      const n = 2 + (seed % 25);
      const cov = gram(n, 1 + ((7 * seed) % (n - 1)), seed);
      expect(drawWith(cov, 1).shape).toEqual([1, n]);
      expect(drawWith(cov.astype("float32"), 1).shape).toEqual([1, n]);
      for (let i = 0; i < n; i++) cov.set([i, i], cov.get(i, i) * (1 - 1e-6));
      expect(() => drawWith(cov, 1)).toThrow("positive semi-definite");
    }
  });

  test.each([
    [
      [
        [1, 2],
        [2, 1],
      ],
      "positive semi-definite",
    ],
    [
      [
        [0, 1],
        [1, 0],
      ],
      "positive semi-definite",
    ],
    [
      [
        [1, 0],
        [0, -1e-9],
      ],
      "positive semi-definite",
    ],
    [
      [
        [1, 0.5],
        [0.4, 1],
      ],
      "symmetric, but has 0.4 at [1, 0] and 0.5 at [0, 1]",
    ],
    [
      [
        [1, 0],
        [0, Infinity],
      ],
      "must be a finite number",
    ],
    [
      [
        [1, 0, 0],
        [0, 1, 0],
      ],
      "received [3] and [2, 3]",
    ],
  ])("%j is refused", (cov, message) => {
    expect(() => drawWith(cov, 1)).toThrow(message);
  });
});

test("extreme parameters give draws in range", () => {
  const rng = defaultRng(1);
  const extremes = [Number.MIN_VALUE, 1e-300, 1e-5, 1, 1e300, Number.MAX_VALUE];
  const betas = rng.beta({ a: extremes, b: extremes.map((b) => [b]), shape: [20, 6, 6] }).toTypedArray();
  expect(betas.filter((x) => !(x >= 0 && x <= 1))).toHaveLength(0);
  expect(betas.at(-1)).toBe(0.5);
  expect(
    rng
      .gamma({ alpha: extremes, shape: [20, 6] })
      .toTypedArray()
      .filter((x) => !(x >= 0)),
  ).toHaveLength(0);
  expect(rng.binomial({ n: 2 ** 52, p: [Number.MIN_VALUE, 1] }).toArray()).toEqual([0n, 2n ** 52n]);
});
