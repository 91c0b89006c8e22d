import * as nd from "@ndkit/ndarray";
import { Double, dtypes, Float, isNumeric } from "@ndkit/primitives";
import { expect, test } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const contents = (array) => [array.dtype, array.toArray()];
const tenth = Math.fround(0.1);

onBothBackends(() => {
  test.each([
    ["uint8", "float32", "float64"],
    ["int32", "float64", "float64"],
    ["float16", "float32", "float64"],
    ["float32", "float32", "float64"],
    ["float64", "float64", "float64"],
    ["complex64", "complex64", "complex128"],
  ])("%s becomes %s with a Float and %s with a Double", (dtype, withFloat, withDouble) => {
    const a = nd.ones(2, { dtype });
    expect([a.add(new Float(1)).dtype, a.add(new Double(1)).dtype]).toEqual([withFloat, withDouble]);
  });

  test.each([
    "add",
    "subtract",
    "multiply",
    "divide",
    "maximum",
    "minimum",
    "equal",
    "notEqual",
    "less",
    "lessEqual",
    "greater",
    "greaterEqual",
  ])("%s takes a scalar on either side as it takes a 0-d array", (name) => {
    const apply = Reflect.get(nd, name);
    for (const dtype of ["uint8", "int64", "float32", "float64"]) {
      const a = nd.array([1, 2, 3], { dtype });
      for (const scalar of [new Float(0.1), new Double(2)]) {
        const alike = nd.array(scalar.data, { dtype: scalar.dtype });
        expect(contents(apply(a, scalar))).toEqual(contents(apply(a, alike)));
        expect(contents(apply(scalar, a))).toEqual(contents(apply(alike, a)));
      }
    }
  });

  test("a scalar on the left keeps its place", () => {
    expect(contents(nd.subtract(new Float(2), [1, 5]))).toEqual(["float32", [1, -3]]);
  });

  test("arrays compare a scalar's exact value, by IEEE's rules", () => {
    const a = nd.array([0.1, -0, Number.NaN], { dtype: "float32" });
    const scalars = [new Float(0.1), new Double(0.1), new Float(0), new Float(Number.NaN)];
    expect(scalars.map((scalar) => a.equal(scalar).toArray().indexOf(true))).toEqual([0, -1, 1, -1]);
  });

  test("in-place forms keep the dtype, and refuse a read-only array", () => {
    const a = nd.array([1, 2], { dtype: "float32" });
    expect(contents(a.multiply(new Double(0.5), { out: a }))).toEqual(["float32", [0.5, 1]]);
    const readOnly = nd.broadcastTo(a, [2, 2]);
    fails(() => nd.add(readOnly, new Float(1), { out: readOnly }), "LayoutError", "add");
    fails(() => readOnly.fill(new Float(1)), "LayoutError", "fill");
  });

  test("a list takes the widest dtype of its scalars, and plain numbers in it stay weak", () => {
    expect(contents(nd.array(new Float(0.1)))).toEqual(["float32", tenth]);
    expect(contents(nd.array([[new Float(1)], [0.1]]))).toEqual(["float32", [[1], [tenth]]]);
    expect(contents(nd.array([new Float(0.1), new Double(0.1)]))).toEqual(["float64", [tenth, 0.1]]);
    expect(contents(nd.add(new Uint8Array([1, 2]), [new Float(1), 2]))).toEqual(["float32", [2, 4]]);
    expect(contents(nd.sum([new Float(1), new Float(2)]))).toEqual(["float32", 3]);
    expect(contents(nd.array([new Float(3)], { dtype: "int8" }))).toEqual(["int8", [3]]);
  });

  test("lists of scalars may not be ragged, or mixed with text", () => {
    fails(() => nd.array([[new Float(1)], new Float(2)]), "ShapeError", "at [1]");
    fails(() => nd.array([new Float(1), [new Float(2)]]), "ShapeError", "at [1]");
    fails(() => nd.array(["a", new Float(1)]), "DTypeError", "string and float32");
  });

  test("full follows the scalar's dtype unless it is given one", () => {
    expect(contents(nd.full(1, new Float(0.1)))).toEqual(["float32", [tenth]]);
    expect(contents(nd.full(1, new Double(0.1)))).toEqual(["float64", [0.1]]);
    expect(contents(nd.full(1, new Float(0.1), { dtype: "float64" }))).toEqual(["float64", [tenth]]);
    expect(contents(nd.fullLike(new Int8Array(1), new Double(7)))).toEqual(["int8", [7]]);
  });

  test.each(dtypes.filter(isNumeric))("set, fill and assign store a scalar in %s", (dtype) => {
    const a = nd.zeros(4, { dtype }).fill(new Float(2));
    a.set([0], new Double(3));
    a.slice("2:").assign([new Float(0), new Double(5)]);
    expect(contents(a)).toEqual(contents(nd.array([3, 2, 0, 5], { dtype })));
  });

  test("an integer array refuses a scalar that it cannot hold, and stays as it was", () => {
    const a = nd.ones(2, { dtype: "uint8" });
    fails(() => a.set([0], new Float(1.5)), "PrecisionError", "1.5 does not fit uint8");
    fails(() => a.fill(new Double(256)), "PrecisionError", "256 does not fit uint8");
    fails(() => a.assign([new Float(2), new Float(-1)]), "PrecisionError", "-1 does not fit uint8");
    expect(a.toArray()).toEqual([1, 1]);
  });
});

test("ranges take scalars for their bounds, and have NumPy's dtypes", () => {
  const counted = nd.arange(new Float(0.5), new Double(2), new Float(0.5));
  expect([counted.dtype, counted.toArray()]).toEqual(["float64", [0.5, 1, 1.5]]);
  expect(nd.arange(new Float(2), { dtype: "int8" }).toArray()).toEqual([0, 1]);
  const spaced = nd.linspace(new Float(0), new Float(1), 3);
  expect([spaced.dtype, spaced.toArray()]).toEqual(["float32", [0, 0.5, 1]]);
});

test("a scalar has no memory to share", () => {
  fails(() => nd.asarray(new Float(1), { copy: false }), "ArgumentError", "takes a copy");
});
