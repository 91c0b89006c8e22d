// What the transcendental functions promise beyond closeness to NumPy.
import * as nd from "ndkit";
import { beforeAll, describe, expect, test } from "vitest";
import { difference, everyBackend, ordinary, RawArray, sample, seed } from "../src/index.ts";

const functions = { ...nd };
const unaryNames =
  "sqrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split(
    " ",
  );
const dtypes = ["float32", "float64", "complex64", "complex128"];
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

/** Ordinary items, with a huge one in some blocks and not in others. */
const sprinkled = (dtype, index) => (index % 700 === 301 ? 1e30 : ordinary(dtype, index));

describe.each(everyBackend().map((settings) => [settings.isa ?? "wasm", settings]))(
  "on %s",
  (_, settings) => {
    beforeAll(() => void nd.configure(settings));

    test.each(unaryNames)("%s of an item depends on neither its place nor its neighbours", (name) => {
      seed(name);
      for (const dtype of dtypes) {
        const x = sample(dtype, [900], "dense", sprinkled).forNdkit();
        const alone = nd.array(range(0, x.size - 1).map((i) => functions[name](x.at(i))));
        expect(difference(functions[name](x), RawArray.of(alone)), dtype).toBeUndefined();
        expect(
          difference(functions[name](x, { out: x }), RawArray.of(alone)),
          `${dtype} in place`,
        ).toBeUndefined();
      }
    });

    test.each([
      ["float32", 127, 10],
      ["float64", 1023, 22],
    ])("logarithms of exact %s powers are whole", (dtype, mostTwos, mostTens) => {
      const [twos, tens] = [range(-mostTwos - 22, mostTwos), range(0, mostTens)];
      expect(
        nd
          .log2(
            nd.array(
              twos.map((n) => 2 ** n),
              { dtype },
            ),
          )
          .toArray(),
      ).toEqual(twos);
      expect(
        nd
          .log10(
            nd.array(
              tens.map((n) => Number(`1e${n}`)),
              { dtype },
            ),
          )
          .toArray(),
      ).toEqual(tens);
    });

    test.each(["float32", "float64"])("%s functions reach their landmarks exactly", (dtype) => {
      const at = (name, x) => functions[name](nd.array(x, { dtype })).item();
      const pi = nd.array(Math.PI, { dtype }).item();
      expect([at("exp", 0), at("cos", 0), at("cosh", 0), at("sin", pi / 2), at("cos", pi)]).toEqual([
        1, 1, 1, 1, -1,
      ]);
      expect([at("log", 1), at("acos", 1), at("acosh", 1)]).toEqual([0, 0, 0]);
      expect([at("acos", -1), at("asin", 1), at("atan", Infinity), at("atan", 1)]).toEqual([
        pi,
        pi / 2,
        pi / 2,
        pi / 4,
      ]);
    });

    test.each([
      ["float32", 24n],
      ["float64", 53n],
    ])("a power that %s holds is exact", (dtype, bits) => {
      const pairs = range(-40, 40)
        .flatMap((base) => range(0, 53).map((exponent) => [BigInt(base), BigInt(exponent)]))
        .filter(([base, exponent]) => (base ** exponent) ** 2n < 4n ** bits);
      const [bases, exponents] = [0, 1].map((side) =>
        nd.array(
          pairs.map((pair) => pair[side]),
          { dtype },
        ),
      );
      expect(nd.pow(bases, exponents).toArray()).toEqual(
        pairs.map(([base, exponent]) => Number(base ** exponent)),
      );
    });

    test("whole powers of a complex number are exact, and large ones do not overflow early", () => {
      const powers = (real, imag, exponents) =>
        nd
          .pow(new nd.Complex(real, imag), exponents)
          .toArray()
          .map((z) => [z.real + 0, z.imag + 0]);
      expect(powers(0, 1, [2, 3, 4, -1])).toEqual([
        [-1, 0],
        [0, -1],
        [1, 0],
        [0, -1],
      ]);
      expect(powers(2, 1, [5])).toEqual([[-38, 41]]);
      expect(powers(1e200, 0, [3, -3])).toEqual([
        [Infinity, 0],
        [0, 0],
      ]);
    });

    test.each([...dtypes, "int32", "uint64"])(
      "a %s power depends on neither its place nor its neighbours",
      (dtype) => {
        seed(dtype);
        const bases = sample(dtype, [600], "dense", ordinary).forNdkit();
        const exponents = nd.array(
          range(0, 599).map((i) => (i === 301 ? 101 : 3 + (i % 9))),
          { dtype },
        );
        const alone = nd.array(range(0, 599).map((i) => nd.pow(bases.at(i), exponents.at(i), { dtype })));
        expect(
          difference(nd.pow(bases, exponents, { out: bases, dtype }), RawArray.of(alone)),
        ).toBeUndefined();
      },
    );

    test("the float64 nearest to a multiple of π/2 keeps its digits", () => {
      expect(nd.cos(6381956970095103 * 2 ** 797).item() / -4.687165924254628e-19).toBeCloseTo(1, 14);
      expect(nd.cos(45.553093477052).item() / -6.189806365883577e-19).toBeCloseTo(1, 14);
    });
  },
);

describe("pow", () => {
  const integers = () => nd.array([2, 3], { dtype: "int32" });

  test.each([[-1n], [[1n, -2n]], [nd.array(-1, { dtype: "int8" })]])(
    "refuses the exponent %s of an integer",
    (exponent) => {
      const out = integers();
      expect(() => nd.pow(out, exponent, { out })).toThrow(nd.ArgumentError);
      expect(() => nd.pow(out, exponent)).toThrow(
        /^pow: expected exponents of 0 or more for int32, received -[12]/,
      );
      expect(out.toArray()).toEqual([2, 3]);
      expect(nd.pow(out, exponent, { dtype: "float64" }).get(1)).toBeLessThan(1);
    },
  );

  test("a simple exponent follows the rules of any other", () => {
    const out = nd.zeros([2, 2], { dtype: "int64" });
    expect(nd.pow(integers(), 2, { out })).toBe(out);
    expect(out.toArray()).toEqual([
      [4n, 9n],
      [4n, 9n],
    ]);
    expect(nd.pow(integers(), 2, { dtype: "float32" }).dtype).toBe("float32");
    expect(() => nd.pow(integers(), 0.5, { dtype: "int32" })).toThrow(/^pow: .*0\.5/);
    expect(() => nd.pow(integers(), 2, { out: nd.zeros([3]) })).toThrow(/^pow: /);
    expect(() => nd.pow(integers(), 2, { axis: 0 })).toThrow(/^pow: .*axis/);
  });
});
