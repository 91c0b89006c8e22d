import {
  ArgumentError,
  Complex,
  compareScalars,
  Double,
  describe,
  Float,
  isValidPrimitive,
  OrderedScalar,
  unwrapScalar,
} from "@ndkit/primitives";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const { NaN: nan } = Number;
const classes = [Float, Double];
const ascending = [-Infinity, -1, -(2 ** -149), -0, 0, 2 ** -149, 1, 5, Infinity, nan];
const numbers = fc.oneof(fc.constantFrom(...ascending, 0.1), fc.float(), fc.double());
const scalars = fc.tuple(fc.constantFrom(...classes), numbers).map(([Class, value]) => new Class(value));
const settings = { seed: 1, numRuns: 300 };

test.each([
  [1, 5, -1, true, false],
  [-0, 0, -1, true, false],
  [nan, Infinity, 1, false, true],
  [1, nan, -1, true, false],
  [nan, nan, 0, false, true],
  [1, 1, 0, false, true],
])("%d against %d is %i, in either class", (a, b, order, less, greaterEqual) => {
  for (const x of [new Float(a), new Double(a)]) {
    for (const y of [new Float(b), new Double(b), b]) {
      expect([x.compare(y), x.less(y), x.greaterEqual(y)]).toEqual([order, less, greaterEqual]);
    }
  }
});

test("the order runs from -Infinity through both zeros to NaN", () => {
  const orders = ascending.map((a) => ascending.map((b) => new Float(a).compare(new Double(b))));
  expect(orders).toEqual(ascending.map((_, i) => ascending.map((_, j) => Math.sign(i - j))));
});

test("a Float is widened exactly to meet a Double", () => {
  const [float, double] = [new Float(0.1), new Double(0.1)];
  expect([float.compare(double), double.compare(float), float.equals(double)]).toEqual([1, -1, false]);
  expect(new Double(float).data).toBe(0.10000000149011612);
});

test("every comparison and equality follows compare, which is antisymmetric", async () => {
  await fc.assert(
    fc.property(scalars, scalars, (a, b) => {
      const order = a.compare(b);
      expect([a.compareTo(b), compareScalars(a, b), 0 - b.compare(a)]).toEqual([order, order, order]);
      expect([a.less(b), a.lessEqual(b), a.equals(b), a.greaterEqual(b), a.greater(b)]).toEqual([
        order < 0,
        order <= 0,
        order === 0,
        order >= 0,
        order > 0,
      ]);
    }),
    settings,
  );
});

test("the order is transitive", async () => {
  await fc.assert(
    fc.property(scalars, scalars, scalars, (a, b, c) => a.greater(b) || b.greater(c) || a.lessEqual(c)),
    settings,
  );
});

test("sorting agrees with a Float64Array, which has the same order", async () => {
  await fc.assert(
    fc.property(fc.array(fc.oneof(scalars, numbers)), (list) => {
      expect(list.toSorted(compareScalars).map(Number)).toEqual([...Float64Array.from(list).sort()]);
    }),
    settings,
  );
});

test.each(classes)("negate flips the sign of a new %o", (Class) => {
  for (const value of ascending) {
    const scalar = new Class(value);
    expect(scalar.negate()).toStrictEqual(new Class(-value));
    expect(scalar.data).toBe(value);
  }
});

test("scalars are immutable, and share a base", () => {
  expect([new Float(1), new Double(1)].map(({ dtype }) => dtype)).toEqual(["float32", "float64"]);
  for (const Class of classes) {
    expect(new Class(1)).toBeInstanceOf(OrderedScalar);
    expect(() => Object.assign(new Class(1), { data: 2 })).toThrow(TypeError);
  }
  expect(() => new OrderedScalar(1)).toThrow(ArgumentError);
});

test("a Float rounds, and a Double does not", () => {
  expect([new Float(16777217).data, new Double(16777217).data]).toEqual([16777216, 16777217]);
  expect([new Float(1e39).data, new Float(-1e-50).data]).toEqual([Infinity, -0]);
  expect(new Float(new Double(0.1)).data).toBe(Math.fround(0.1));
});

test("unwrapping gives the exact value, and leaves other values alone", () => {
  const list = [1];
  expect([+new Float(0.1), Math.abs(new Double(-2))]).toEqual([Math.fround(0.1), 2]);
  expect([new Float(-0), new Double(0.1), 3, 4n, null].map(unwrapScalar)).toEqual([-0, 0.1, 3, 4n, null]);
  expect(unwrapScalar(list)).toBe(list);
});

test.each([[1n], [true], ["1"], [[1]], [null], [undefined], [{ data: 1 }]])("%o is not a scalar", (value) => {
  const one = new Float(1);
  expect(() => new Float(value)).toThrow(
    `Float: expected a number, a Float or a Double, received ${describe(value)}`,
  );
  expect(() => new Double(value)).toThrow(ArgumentError);
  expect(() => one.less(value)).toThrow(ArgumentError);
  expect(() => compareScalars(value, one)).toThrow(ArgumentError);
  expect(() => compareScalars(one, value)).toThrow(ArgumentError);
  expect([one.equals(value), isValidPrimitive(value)]).toEqual([false, false]);
});

test("raw numbers are valid primitives, and the wrappers are not", () => {
  expect(ascending.every(isValidPrimitive)).toBe(true);
  expect([new Float(1), new Double(1)].some(isValidPrimitive)).toBe(false);
});

test.each([
  [1, "1", "1"],
  [-0, "-0", "-0"],
  [0.1, "0.1", "0.1"],
  [1e7, "10000000", "10000000"],
  [1e-4, "0.0001", "0.0001"],
  [1e21, "1e+21", "1e+21"],
  [1 / 3, "0.33333334", "0.3333333333333333"],
  [2 ** -149, "1e-45", "1.401298464324817e-45"],
  [Number.MIN_VALUE, "0", "5e-324"],
  [2 ** 128 - 2 ** 104, "3.4028235e+38", "3.4028234663852886e+38"],
  [nan, "NaN", "NaN"],
  [Infinity, "Infinity", "Infinity"],
  [-Infinity, "-Infinity", "-Infinity"],
])("%d prints as %s and %s", (value, float, double) => {
  expect([String(new Float(value)), `${new Double(value)}`]).toEqual([float, double]);
});

// The digits are those that NumPy prints.
test.each([
  ["a tie goes down to an even digit", 2097152.25, "2097152.2"],
  ["a tie goes up to an even digit", 2097152.75, "2097152.8"],
  ["a power of two may take the farther decimal", 2 ** 87, "1.5474251e+26"],
  ["nine digits may be needed", 1000 + 201 / 2 ** 14, "1000.01227"],
])("%s", (_, value, text) => {
  expect(String(new Float(value))).toBe(text);
});

test("text survives being read as a float64 first", () => {
  // NumPy prints 7.038531e-26, but as a float64 that is a tie, which goes to the next float32.
  const scalar = new Float(7.038530691851209e-26);
  expect([String(scalar), scalar.equals(new Float(7.038531e-26))]).toEqual(["7.0385307e-26", false]);
});

test("text gives the value back, and no float32 text could lose a digit", async () => {
  await fc.assert(
    fc.property(scalars, (scalar) => new scalar.constructor(Number(String(scalar))).equals(scalar)),
    settings,
  );
  await fc.assert(
    fc.property(fc.float({ min: 2 ** -149, noNaN: true, noDefaultInfinity: true }), (value) => {
      const digits = Number(String(new Float(value)))
        .toExponential()
        .split("e")[0]
        .replace(".", "").length;
      return digits === 1 || Math.fround(Number(value.toPrecision(digits - 1))) !== value;
    }),
    settings,
  );
});

test("messages show a scalar with its dtype", () => {
  expect(describe([new Float(0.1), new Double(-0)])).toBe("[float32(0.1), float64(-0)]");
});

test("the parts of a Complex may be scalars", () => {
  expect(new Complex(new Float(0.1), new Double(-0))).toStrictEqual(new Complex(Math.fround(0.1), -0));
});
