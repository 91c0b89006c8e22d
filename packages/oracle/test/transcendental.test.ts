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

    test("the float64 nearest to a multiple of π/2 keeps its digits", () => {
      expect(nd.cos(6381956970095103 * 2 ** 797).item() / -4.687165924254628e-19).toBeCloseTo(1, 14);
      expect(nd.cos(45.553093477052).item() / -6.189806365883577e-19).toBeCloseTo(1, 14);
    });
  },
);
