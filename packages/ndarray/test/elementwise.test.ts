// What the elementwise functions promise beyond NumPy's answers, or where NumPy cannot be asked.
import * as nd from "@ndkit/ndarray";
import { Complex } from "@ndkit/primitives";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const functions = { ...nd };
const of = (dtype, ...items) => nd.array(items, { dtype });
const contents = (x) => [x.dtype, ...x.toArray()];

onBothBackends(() => {
  describe("a number", () => {
    test("is a weak float, and a bigint a weak integer", () => {
      const pixels = of("uint8", 7, 200);
      expect(contents(nd.floorDivide(pixels, 2))).toEqual(["float64", 3, 100]);
      expect(contents(nd.remainder(pixels, 2n))).toEqual(["uint8", 1, 0]);
      expect(contents(nd.clip(pixels, 0, 100))).toEqual(["float64", 7, 100]);
      expect(contents(nd.clip(pixels, [10n, 0n], nd.iinfo("int16").max))).toEqual(["uint8", 10, 200]);
      expect(contents(nd.copysign(of("bfloat16", 2), [-1]))).toEqual(["bfloat16", -2]);
    });

    test("is an integer in a bitwise op", () => {
      expect(contents(nd.bitwiseAnd(of("uint8", 0xab), 0x0f))).toEqual(["uint8", 0x0b]);
      expect(contents(nd.bitwiseXor([1, 2], 3))).toEqual(["int64", 2n, 1n]);
      expect(contents(nd.bitwiseLeftShift(1, of("uint64", 63)))).toEqual(["uint64", 2n ** 63n]);
      expect(contents(nd.bitwiseInvert([0]))).toEqual(["int64", -1n]);
      fails(() => nd.bitwiseOr(of("uint8", 1), 256), "PrecisionError", "256 does not fit uint8");
      fails(() => nd.bitwiseRightShift(of("int8", 1), 0.5), "PrecisionError", "0.5 does not fit int8");
    });

    test("takes the dtype of an integer out", () => {
      const pixels = of("uint8", 7, 200);
      expect(nd.subtract(pixels, 128, { out: of("int16", 0, 0) }).toArray()).toEqual([-121, 72]);
      expect(nd.multiply(pixels, 300, { out: of("uint64", 0, 0) }).toArray()).toEqual([2100n, 60000n]);
      expect(nd.floorDivide(pixels, 2, { out: pixels }).toArray()).toEqual([3, 100]);
      expect(nd.clip(pixels, { min: 5, max: 50, out: pixels }).toArray()).toEqual([5, 50]);
      fails(() => nd.remainder(pixels, 2.5, { out: pixels }), "PrecisionError", "2.5 does not fit uint8");
      expect(pixels.toArray()).toEqual([5, 50]);
    });

    test.each(["add", "subtract", "multiply", "floorDivide"])(
      "never rounds a 64-bit integer in %s",
      (name) => {
        for (const ids of [of("uint64", 1n, 2n ** 53n + 1n), of("int64", -(2n ** 53n) - 1n)]) {
          fails(() => functions[name](ids, 1), "PrecisionError", "1n");
          fails(() => functions[name]([2], ids), "PrecisionError", "1n");
          expect(functions[name](ids, 1, { out: ids.copy() }).toArray()).toEqual(
            functions[name](ids, 1n).toArray(),
          );
        }
        for (const ids of [of("int64", 2n ** 53n), of("int64")])
          expect(functions[name](ids, 1).dtype).toBe("float64");
      },
    );
  });

  describe("comparisons", () => {
    const operators = {
      equal: (a, b) => a <= b && a >= b,
      notEqual: (a, b) => !(a <= b && a >= b),
      less: (a, b) => a < b,
      lessEqual: (a, b) => a <= b,
      greater: (a, b) => a > b,
      greaterEqual: (a, b) => a >= b,
    };
    const nearPower = fc
      .tuple(fc.constantFrom(1n, -1n), fc.constantFrom(0n, 24n, 53n, 63n, 64n, 1030n), fc.bigInt(-2n, 2n))
      .map(([sign, exponent, offset]) => sign * 2n ** exponent + offset);

    test("agree with JavaScript's, which are exact, on integers of any size", async () => {
      const values = fc.array(nearPower, { minLength: 1, maxLength: 12 });
      const dtypes = fc.constantFrom(
        "int8",
        "int64",
        "uint64",
        "bfloat16",
        "float32",
        "float64",
        "complex128",
      );
      const property = fc.property(values, dtypes, (list, dtype) => {
        const wrapped = list.map((value) => [BigInt.asIntN(64, value)]);
        const x = nd.astype(dtype.includes("int") ? wrapped : list.map((value) => [Number(value)]), dtype);
        const items = nd.real(x).toArray().flat();
        for (const [name, operator] of Object.entries(operators)) {
          const table = (rows, compare) => rows.map((item) => list.map((value) => compare(item, value)));
          expect(functions[name](x, list).toArray()).toEqual(table(items, operator));
          expect(functions[name](list, x).toArray()).toEqual(
            table(items, (item, value) => operator(value, item)),
          );
        }
      });
      await fc.assert(property, { seed: 1, numRuns: 150 });
    });

    test("are exact between two JavaScript values", () => {
      expect(nd.less(2n ** 64n + 1n, [2n ** 64n + 2n, 2 ** 64, 0.5]).toArray()).toEqual([true, false, false]);
    });

    test("are exact between complex items and 64-bit integers", () => {
      const z = of("complex128", new Complex(2 ** 53, 1), new Complex(2 ** 53, -1), new Complex(2 ** 53));
      expect(nd.less(z, of("int64", 2n ** 53n + 1n)).toArray()).toEqual([true, true, true]);
      expect(nd.less(of("uint64", 2n ** 53n), z).toArray()).toEqual([true, false, false]);
    });

    test("round a number to the float array beside it, as storing it did", () => {
      expect(nd.arrayEqual(of("float32", 0.1), [0.1])).toBe(true);
      expect(nd.arrayEqual(of("float32", 0.1), of("float64", 0.1))).toBe(false);
    });

    test("of whole arrays give a boolean", () => {
      expect([nd.allclose([1], [2]), nd.allclose([], [])]).toEqual([false, true]);
      expect(nd.arrayEqual([2n ** 70n], [2n ** 70n], { equalNan: true })).toBe(true);
      expect(nd.arrayEqual(["a"], ["b"], { equalNan: true })).toBe(false);
    });
  });

  describe("text", () => {
    const [a, b] = [Uint8Array.of(1, 2), Uint8Array.of(3)];

    test("a Uint8Array beside a bytes array is one item, unless it is the condition", () => {
      const items = of("bytes", a, b);
      expect(nd.equal(b, items).toArray()).toEqual([false, true]);
      expect(nd.where(Uint8Array.of(0, 1), a, items).toArray()).toEqual([a, a]);
      expect(nd.clip(items, { min: b }).toArray()).toEqual([b, b]);
      expect(nd.arrayEqual(items, [a, b])).toBe(true);
    });

    test("out may be an operand", () => {
      const words = nd.array(["b", "a", "c"]);
      expect(nd.maximum(words, words.slice("::-1"), { out: words }).toArray()).toEqual(["c", "a", "c"]);
    });
  });

  describe.each(["float16", "bfloat16"])("every %s", (dtype) => {
    const all = nd.view(
      Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits),
      dtype,
    );
    const items = all.toArray();

    test("has the neighbours that sorting gives it", () => {
      const sorted = [...new Set(items.filter((item) => !Number.isNaN(item)))].sort((x, y) => x - y);
      const [lower, upper] = [sorted.slice(0, -1), sorted.slice(1)].map((list) => nd.array(list, { dtype }));
      expect(nd.arrayEqual(nd.nextafter(lower, Infinity), upper)).toBe(true);
      expect(nd.arrayEqual(nd.nextafter(upper, -Infinity), lower)).toBe(true);
    });

    test("takes a sign and shows it, NaN included", () => {
      expect(nd.signbit(all).toArray().indexOf(true)).toBe(2 ** 15);
      expect(nd.arrayEqual(nd.signbit(nd.copysign(Number.NaN, all)), nd.signbit(all))).toBe(true);
    });
  });

  test("bfloat16 has float32's range", () => {
    expect(nd.finfo("bfloat16")).toMatchObject({ bits: 16, eps: 2 ** -7, smallestNormal: 2 ** -126 });
    const x = of("bfloat16", Infinity, Number.NaN, 1 + 2 ** -7);
    expect(contents(nd.nanToNum(x))).toEqual(["bfloat16", 255 * 2 ** 120, 0, 1 + 2 ** -7]);
    expect(nd.isclose(x, 1, { rtol: 0.01 }).toArray()).toEqual([false, false, true]);
  });

  test("a complex quotient in range survives operands at either end of the range", () => {
    for (const part of [Number.MAX_VALUE, Number.MIN_VALUE]) {
      expect(nd.divide(new Complex(part, part), new Complex(part, -part)).item()).toEqual(new Complex(0, 1));
    }
  });

  test("a complex item times its conjugate is real, at any place in an array", () => {
    const z = nd.complex(nd.sqrt(nd.arange(37)), Math.PI);
    expect(nd.imag(z.multiply(nd.conj(z))).toArray()).toEqual(Array(37).fill(0));
  });

  test("rounding to decimals neither overflows nor loses an integer's digits", () => {
    expect(nd.round(1e308, { decimals: 2 }).item()).toBe(1e308);
    expect(nd.round(of("float16", 1000.5), { decimals: 2 }).item()).toBe(1000.5);
    expect(nd.round([0, 1.5], { decimals: 400 }).toArray()).toEqual([0, 1.5]);
    expect(nd.round([-1.5, Infinity], { decimals: -400 }).toArray()).toEqual([-0, Infinity]);
    expect(nd.round(2n ** 62n + 1n, { decimals: -1 }).item()).toBe(4611686018427387900n);
  });

  test.each([
    ["round", { decimals: 1 }, [0.2, Infinity]],
    ["clip", { max: 1 }, [0.25, 1]],
    ["nanToNum", { posinf: 9 }, [0.25, 9]],
  ])("%s writes to out", (name, options, expected) => {
    const x = nd.array([0.25, Infinity]);
    expect(functions[name](x, { ...options, out: x })).toBe(x);
    expect(x.toArray()).toEqual(expected);
  });
});

test("the constants are JavaScript's", () => {
  expect([nd.e, nd.inf, nd.nan, nd.pi]).toEqual([Math.E, Infinity, Number.NaN, Math.PI]);
});

test.each([
  [() => nd.bitwiseAnd(nd.ones(1), 1), "DTypeError", "bitwiseAnd: is not defined for float64"],
  [() => nd.floor(new Complex(1)), "DTypeError", "floor: is not defined for complex128"],
  [() => nd.logicalNot(["a"]), "DTypeError", "logicalNot: is not defined for string"],
  [() => nd.less(["a"], 1), "DTypeError", "less: string and float64 have no common dtype"],
  [() => nd.where(["a"], 1, 2), "DTypeError", "where: cannot convert string to bool"],
  [() => nd.clip([1], { low: 0 }), "ArgumentError", 'clip: unknown option "low"'],
  [() => nd.clip([1], { min: 0 }, 1), "ArgumentError", "clip: expected an array"],
  [() => nd.clip([1], 0, 1, { max: 2 }), "ArgumentError", 'clip: unknown option "max"'],
  [() => nd.clip([1, 2], [1, 2, 3]), "ShapeError", "clip: cannot broadcast [2] with [3]"],
  [() => nd.round([1], 2), "ArgumentError", "round: expected an options object { decimals"],
  [() => nd.round([1], { decimals: 0.5 }), "ArgumentError", "decimals must be an integer, received 0.5"],
  [() => nd.round(["a"], { decimals: 1 }), "DTypeError", "round: is not defined for string"],
  [() => nd.nanToNum([1], { nan: "0" }), "ArgumentError", "nanToNum: expected a number"],
  [() => nd.allclose([1, 2], [1, 2, 3]), "ShapeError", "allclose: cannot broadcast"],
  [() => nd.allclose(["a"], ["a"]), "DTypeError", "allclose: expected a numeric dtype, received string"],
  [() => nd.isclose(1, 1, { equalNan: 1 }), "ArgumentError", "equalNan must be true or false"],
  [() => nd.finfo("int8"), "DTypeError", "expected a float or complex dtype, received int8"],
  [() => nd.iinfo(), "DTypeError", "iinfo: undefined is not a dtype"],
  [() => nd.isdtype("int8", "integer"), "ArgumentError", 'received "integer"'],
  [() => nd.resultType("string", "int8"), "DTypeError", "string and int8 have no common dtype"],
])("bad input gets a named error: %s", fails);
