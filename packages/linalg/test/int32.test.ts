// A product whose result is int32 is exact or throws.
import { backends } from "@ndkit/harness/portable";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fails, la, nd } from "./support.ts";

/** 46340² fits an int32, and 46341² does not. */
const ROOT = 46340;

/** Each takes a maker of arrays and a number `n`, and has ±n² as its last item. */
const products = [
  ["outer", (make, n) => la.outer(make([1, n]), make([1, n]))],
  ["kron", (make, n) => la.kron(make([[1, n]]), make([1, -n]))],
  ["cross", (make, n) => la.cross(make([n, 0, 0]), make([0, n, 0]))],
  ["cross", (make, n) => la.cross(make([n, 1, 0]), make([-n, n - 1, 0]))],
  [
    "matrixPower",
    (make, n) =>
      la.matrixPower(
        make([
          [1, 0],
          [0, n],
        ]),
        2,
      ),
  ],
  ["einsum", (make, n) => la.einsum("i,j->ij", make([1, n]), make([1, n]))],
  ["einsum", (make, n) => la.einsum("i,i", make([n, n]), make([1, n - 1]))],
  ["einsum", (make, n) => la.einsum("i->", make([n * (n - 1), n]))],
  [
    "einsum",
    (make, n) =>
      la.einsum(
        "ii",
        make([
          [n * (n - 1), 0],
          [0, n],
        ]),
      ),
  ],
] as const;

const makerOf = (dtype) => (items) => nd.array(items, { dtype });
const int32 = makerOf("int32");
const lastSize = (x) => Math.abs(Number(x.reshape([-1]).toArray().at(-1)));

describe.each(backends)("on the %s backend", (backend) => {
  beforeAll(() => void nd.configure({ backend }));
  afterAll(() => void nd.configure({ backend: undefined }));

  test.each(products)("%s throws just past the limit, and names remedies that work (%#)", (name, run) => {
    const fitting = run(int32, ROOT);
    expect([fitting.dtype, lastSize(fitting)]).toEqual(["int32", ROOT ** 2]);
    const overflow = () => run(int32, ROOT + 1);
    fails(overflow, "PrecisionError", `${name}: the result does not fit int32`);
    expect(overflow).toThrow(/use astype\("int64"\) or astype\("float64"\) first$/);
    for (const dtype of ["int64", "float64"] as const)
      expect(lastSize(run((items) => int32(items).astype(dtype), ROOT + 1))).toBe((ROOT + 1) ** 2);
  });

  test("a cross product may have terms that overflow and cancel", () => {
    const big = 2 ** 30;
    expect(la.cross(int32([big, big, 0]), int32([big, big + 1, 0])).toArray()).toEqual([0, 0, big]);
  });

  test("a power that would wrap all the way to 0 is refused", () => {
    fails(
      () =>
        la.matrixPower(
          int32([
            [2, 0],
            [0, 1],
          ]),
          2 ** 20,
        ),
      "PrecisionError",
      "matrixPower",
    );
  });

  test("a trace is summed in int64, unless a dtype is named", () => {
    const x = int32([
      [2 ** 31 - 1, 0],
      [0, 1],
    ]);
    expect(la.trace(x).item()).toBe(2n ** 31n);
    expect(la.trace(x, { dtype: "int32" }).item()).toBe(-(2 ** 31));
  });

  test("other integers wrap", () => {
    const x = nd.array([2 ** 16, 3], { dtype: "uint32" });
    expect(la.outer(x, x).toArray()).toEqual([
      [0, 3 * 2 ** 16],
      [3 * 2 ** 16, 9],
    ]);
  });
});
