// The expected draws are those of NumPy 2.4's default_rng.
import { arange, array, zeros } from "@ndkit/ndarray";
import { ArgumentError, Double, DTypeError, Float, LimitError, PrecisionError } from "@ndkit/primitives";
import { defaultRng, Generator } from "@ndkit/random";
import { AxisError, ShapeError } from "@ndkit/shape";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";

describe("seeds", () => {
  test.each([
    [0, [0.6369616873214543, 0.2697867137638703]],
    [42, [0.7739560485559633, 0.4388784397520523]],
    [42n, [0.7739560485559633, 0.4388784397520523]],
    [2 ** 53 - 1, [0.7862681066761149, 0.6063032385025929]],
    [2n ** 200n + 5n, [0.4818309945045387, 0.5145213605595005]],
    [
      [1, 2, 3n, 4, 5, 2 ** 40],
      [0.9726136414668289, 0.5646134002436041],
    ],
    [[], [0.6369616873214543, 0.2697867137638703]],
  ])("%s starts NumPy's stream", (seed, draws) => {
    expect(defaultRng(seed).random({ shape: 2 }).toArray()).toEqual(draws);
  });

  test("no seed gives a new stream each time", () => {
    expect(defaultRng().random({ shape: 2 }).toArray()).not.toEqual(
      defaultRng().random({ shape: 2 }).toArray(),
    );
  });

  test.each([[-1], [-1n], [1.5], [2 ** 53], [Number.NaN], ["1"], [null], [[1, [2]]]])(
    "%s is refused",
    (seed) => {
      expect(() => defaultRng(seed as never)).toThrow(ArgumentError);
    },
  );
});

describe("floats", () => {
  test("float32 has its own stream", () => {
    const draws = defaultRng(42).random({ shape: 3, dtype: "float32" });
    expect(draws.dtype).toBe("float32");
    expect(draws.toArray()).toEqual([0.08925092220306396, 0.7739560008049011, 0.6545714735984802]);
  });

  test("uniform", () => {
    const draws = defaultRng(42).uniform({ low: -1, high: 3, shape: [1, 2] });
    expect(draws.toArray()).toEqual([[2.0958241942238534, 0.7555137590082093]]);
  });

  test("normal", () => {
    const draws = defaultRng(42).normal({ loc: 10, scale: 2, shape: 3 });
    expect(draws.toArray()).toEqual([10.609434159508863, 7.920031787519009, 11.500902391612914]);
  });

  test("normal follows NumPy through every layer, the rejections and the tail", async () => {
    const draws = defaultRng(1).normal({ shape: 100_000 }).data;
    const isInTail = (x: number) => Math.abs(x) > 3.654152885361009;
    const body = draws.filter((x) => !isInTail(x));
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
    expect(Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("")).toBe(
      "c3291a6d7c5570e7b023b136635bbef5668490cbc17de39a4c2d0c8ccfd3ed60",
    );
    // The tail takes a logarithm, whose last bit is up to the engine.
    const tail = [3.7516349672663583, 3.717640457214948, 3.931777880377655, -3.6642496010783234];
    expect([...draws.filter(isInTail).slice(0, 4)]).toEqual(tail.map((x) => expect.closeTo(x, 14)));
  });

  test.each(["float16", "bfloat16", "float32"] as const)(
    "%s draws are the float64 ones, rounded",
    (dtype) => {
      for (const method of ["uniform", "normal"] as const) {
        const draws = defaultRng(5)[method]({ shape: 50, dtype });
        expect(draws.dtype).toBe(dtype);
        expect(draws.toArray()).toEqual(defaultRng(5)[method]({ shape: 50 }).astype(dtype).toArray());
      }
    },
  );

  test("no shape gives a 0-d array, and an empty one draws nothing", () => {
    const rng = defaultRng(42);
    expect(rng.normal({ shape: [2, 0] }).shape).toEqual([2, 0]);
    expect(rng.normal().toArray()).toBe(0.30471707975443135);
    for (const draw of [rng.random(), rng.uniform(), rng.integers({ high: 3 })])
      expect(draw.shape).toEqual([]);
  });
});

describe("integers", () => {
  // The float that follows shows that just as many bits were used.
  test.each([
    ["bool", 0, 1, [true, true, true], 0.7756856902451935],
    ["int8", -100, 50, [-60, 5, -80], 0.9889601476818849],
    ["uint8", 0, 255, [47, 184, 31], 0.4450763058826466],
    ["int16", -5, 5, [-2, -5, -4], 0.4662060253252891],
    ["uint16", 0, 40000, [17921, 35213, 7448], 0.8471502463658693],
    ["int32", -(2 ** 31), 2 ** 30, [-2101541017, -546345778, 668115533], 0.6622147383384538],
    ["uint32", 0, 2 ** 32 - 1, [2632588050, 3742374126, 2946438869], 0.5981840672072131],
    ["int64", -5, 5, [1n, 4n, 2n], 0.5981840672072131],
    [
      "int64",
      -(2n ** 63n),
      2n ** 62n,
      [3893979396373758661n, -4518510581339846866n, -5466813158361812845n],
      0.9520394907075223,
    ],
    ["uint64", 0, 2 ** 32, [130353521n, 527817560n, 4153870042n], 0.6577607300385144],
    [
      "uint64",
      0,
      2n ** 64n - 1n,
      [559864113065453168n, 2266959158055965594n, 17840735979715044338n],
      0.6577607300385144,
    ],
  ] as const)("%s from %s to %s", (dtype, low, high, lastDraws, nextFloat) => {
    const rng = defaultRng(7);
    const draws = rng.integers({ low, high, endpoint: true, shape: 101, dtype });
    expect(draws.dtype).toBe(dtype);
    expect(draws.toArray().slice(-3)).toEqual(lastDraws);
    expect(rng.random().item()).toBe(nextFloat);
  });

  test("a lone choice uses no bits, and half a draw is kept across calls", () => {
    const rng = defaultRng(3);
    expect(rng.integers({ low: 5, high: 6 }).item()).toBe(5n);
    expect(rng.integers({ high: 100 }).item()).toBe(81n);
    expect(rng.random().item()).toBe(0.2368105065960997);
    expect(rng.integers({ high: 100 }).item()).toBe(8n);
    expect(rng.permutation(6).toArray()).toEqual([3, 5, 0, 2, 1, 4]);
  });

  test("draws stay within any 64-bit bounds", async () => {
    const bound = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
    await fc.assert(
      fc.property(fc.nat(), bound, bound, (seed, a, b) => {
        const [low, high] = a < b ? [a, b] : [b, a];
        const draws = defaultRng(seed).integers({ low, high, endpoint: true, shape: 20 });
        expect([...draws.data].filter((x) => x < low || x > high)).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});

describe("shuffling", () => {
  test("a count gives int32 indices", () => {
    const order = defaultRng(42).permutation(5);
    expect(order.dtype).toBe("int32");
    expect(order.toArray()).toEqual([4, 2, 3, 1, 0]);
    expect(defaultRng(42).permutation(0).shape).toEqual([0]);
  });

  test("permutation copies, along any axis", () => {
    const x = arange(6);
    expect(
      defaultRng(42)
        .permutation(x.reshape([3, 2]))
        .toArray()
        .flat(),
    ).toEqual([4, 5, 2, 3, 0, 1]);
    expect(
      defaultRng(42)
        .permutation(x.reshape([2, 3]), { axis: 1 })
        .toArray()
        .flat(),
    ).toEqual([2, 1, 0, 5, 4, 3]);
    expect(x.toArray()).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test("shuffle works in place, through a view", () => {
    const x = arange(10);
    defaultRng(42).shuffle(x.slice("::2"));
    expect(x.toArray()).toEqual([8, 1, 4, 3, 6, 5, 2, 7, 0, 9]);
  });

  test("shuffling an empty array draws nothing", () => {
    const rng = defaultRng(42);
    rng.shuffle(zeros([5, 0]));
    expect(rng.random().item()).toBe(0.7739560485559633);
  });
});

test("a Float or a Double stands for its number", () => {
  const draws = (wrap) => {
    const rng = defaultRng(1);
    const results = [
      rng.gamma({ alpha: wrap(0.5) }),
      rng.integers({ high: wrap(9) }),
      rng.choice(wrap(9)),
      rng.permutation(wrap(4)),
    ];
    return results.map((result) => result.toArray());
  };
  for (const Scalar of [Float, Double]) expect(draws((x) => new Scalar(x))).toEqual(draws((x) => x));
});

test("a count that its dtype cannot hold throws, rather than wrap", () => {
  expect(() => defaultRng(1).poisson({ lam: 1000, dtype: "uint8" })).toThrow(PrecisionError);
  expect(defaultRng(1).binomial({ n: 255, p: 1, dtype: "uint8" }).item()).toBe(255);
});

test("bad input is refused before any bits are drawn", () => {
  const rng = defaultRng(42);
  expect(() => rng.random({ size: 3 } as never)).toThrow(/unknown option "size"/);
  expect(() => rng.random({ dtype: "int32" as never })).toThrow(DTypeError);
  expect(() => rng.random({ shape: [-1] })).toThrow(ShapeError);
  expect(() => rng.random({ shape: [2 ** 26, 2 ** 26] })).toThrow(LimitError);
  expect(() => rng.uniform({ low: 2, high: 1 })).toThrow(ArgumentError);
  expect(() => rng.choice(5, { shuffle: false })).toThrow("needs replace: false");
  expect(() => rng.normal({ scale: -1 })).toThrow(ArgumentError);
  expect(() => rng.normal({ loc: Number.NaN })).toThrow(ArgumentError);
  expect(() => rng.integers(undefined as never)).toThrow(/high must be a whole number/);
  expect(() => rng.integers({ high: 1.5 })).toThrow(ArgumentError);
  expect(() => rng.integers({ low: 3, high: 3 })).toThrow(ArgumentError);
  expect(() => rng.integers({ high: 257, dtype: "uint8" })).toThrow(PrecisionError);
  expect(() => rng.permutation(-1)).toThrow(ArgumentError);
  expect(() => rng.permutation(2 ** 31)).toThrow(LimitError);
  expect(() => rng.shuffle([1, 2] as never)).toThrow(ArgumentError);
  expect(() => rng.shuffle(array(1))).toThrow(AxisError);
  expect(() => rng.normal({ scale: [1, -2] })).toThrow(
    "scale must be a finite number of at least 0, received -2",
  );
  expect(() => rng.normal({ loc: [1, 2], scale: [1, 2, 3] })).toThrow(ShapeError);
  expect(() => rng.normal({ loc: [1, 2], shape: 3 })).toThrow(ShapeError);
  expect(() => rng.normal({ loc: "1" })).toThrow(DTypeError);
  expect(() => rng.normal({ loc: zeros(2, { dtype: "complex64" }) })).toThrow(DTypeError);
  expect(() => rng.uniform({ low: [0, 2] })).toThrow("low 2 and high 1");
  expect(() => rng.exponential({ dtype: "int32" as never })).toThrow(DTypeError);
  expect(() => rng.gamma({ shape: 2 } as never)).toThrow("alpha must be");
  expect(() => rng.beta({ a: 1, b: 0 })).toThrow("b must be a finite number above 0");
  expect(() => rng.binomial({ n: 1.5, p: 0.5 })).toThrow("n must be a whole number");
  expect(() => rng.binomial({ n: 2n ** 60n, p: 0.5 })).toThrow(ArgumentError);
  expect(() => rng.poisson({ lam: Infinity })).toThrow(ArgumentError);
  expect(() => rng.multivariateNormal(undefined as never)).toThrow(ArgumentError);
  expect(() => rng.multivariateNormal({ mean: [0], cov: [[-1]] })).toThrow(ArgumentError);
  expect(() => rng.integers({ high: [3, 0] })).toThrow("high must be above low");
  expect(() => rng.integers({ high: [3, 1.5] })).toThrow(PrecisionError);
  expect(() => rng.integers({ high: [3, 300], dtype: "uint8" })).toThrow(PrecisionError);
  expect(() => rng.choice(2.5)).toThrow(ArgumentError);
  expect(() => rng.choice([])).toThrow("cannot pick 1 from 0");
  expect(() => rng.choice(3, { shape: 4, replace: false })).toThrow("4 from 3 without replacement");
  expect(() => rng.choice(2 ** 31 + 1)).toThrow('pass dtype: "int64"');
  expect(() => rng.choice(2, { p: [1, 2] })).toThrow("sums to 3");
  expect(() => rng.choice(2, { p: [[0.5, 0.5]] })).toThrow(ShapeError);
  expect(() => rng.choice(2, { p: [1, 0], shape: 2, replace: false })).toThrow("only 1 of p");
  expect(() => rng.choice([1, 2], { axis: 1 })).toThrow(AxisError);
  expect(() => new Generator(42 as never)).toThrow(/defaultRng/);
  expect(rng.random().item()).toBe(0.7739560485559633);
});

test.each([
  ["uniform", (size) => ({ low: -1.5 * size, high: 1.5 * size })],
  ["normal", (size) => ({ loc: -1.5 * size, scale: 1.5 * size })],
])("%s with huge parameters overflows only where the draw does", (method, parameters) => {
  const draws = (size) => defaultRng(1)[method]({ ...parameters(size), shape: 3000 });
  expect(draws(2 ** 1023).toArray()).toEqual(
    draws(1)
      .multiply(2 ** 1023)
      .toArray(),
  );
});
