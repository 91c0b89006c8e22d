// Products that widen their factors as they read them, and those of a few rows, against the plainest product there is.
import { extensions } from "@ndkit/engine";
import * as nd from "ndkit";
import { afterAll, expect, test } from "vitest";
import { everyBackend, pick, seed } from "../src/index.ts";

const rng = nd.random.defaultRng(1);

afterAll(() => {
  extensions.areUsed = true;
  nd.configure({ backend: undefined, isa: undefined, threads: undefined });
});

const layouts = [
  (x) => x,
  (x) => x.T.copy().T,
  (x) => nd.flip(nd.flip(x).copy()),
  (x) => nd.stack([x, x], { axis: -1 }).slice("...", 1),
  (x) => nd.concat([x.slice(":", ":1"), x], { axis: 1 }).slice(":", "1:"),
];

/** Around the tiny, thin and blocked kernels' vectors, tiles, slabs and tasks. */
const shapes = [
  [5, 3, 4],
  [1, 3, 9],
  [1, 15, 20],
  [1, 16, 16],
  [33, 17, 1],
  [1, 4099, 19],
  [1, 70, 4111],
  [1, 257, 1],
  [4, 1024, 1],
  [5, 2050, 1],
  [1, 64, 64],
  [71, 71, 71],
  [2, 256, 64],
  [3, 263, 67],
  [70, 300, 5],
  [16, 4101, 65],
  [7, 271, 1030],
  [17, 513, 70],
  [50, 255, 261],
  [13, 1, 7],
];

function wholes(dtype, shape, limit) {
  const low = dtype === "uint8" || dtype === "bool" ? 0 : -limit;
  const high = { uint8: 2 * limit, bool: 2 }[dtype] ?? limit;
  return rng.integers({ low, high, shape, dtype: "int32" }).astype(dtype);
}

test.each([
  ["float32", "float32", "float32"],
  ["float64", "float64", "float64"],
  ["float32", "float16", "float32"],
  ["bfloat16", "float32", "float32"],
  ["float32", "bfloat16", "float32"],
  ["bfloat16", "bfloat16", "float32"],
  ["float16", "bfloat16", "float32"],
  ["float32", "int8", "float32"],
  ["uint8", "float32", "float32"],
  ["float32", "float64", "float64"],
  ["int8", "int8", "int32"],
  ["uint8", "int8", "int32"],
  ["uint8", "uint8", "int32"],
  ["int16", "bool", "int32"],
  ["int32", "uint8", "int32"],
  ["int8", "int32", "int64"],
])("%s × %s in %s is exact on whole numbers, however the factors lie", (left, right, dtype) => {
  seed(left + right);
  const limit = dtype.startsWith("int") ? 128 : 24;
  const cases = shapes.map(([rows, depth, columns]) => {
    const [a, b] = [wholes(left, [rows, depth], limit), wholes(right, [depth, columns], limit)];
    const expected = a.astype("float64").expandDims({ axis: 2 }).multiply(b).sum({ axis: 1 });
    return { lefts: layouts.map((lay) => lay(a)), rights: layouts.map((lay) => lay(b)), expected };
  });
  for (const settings of everyBackend()) {
    for (const areUsed of settings.backend === "wasm" ? [true] : [true, false]) {
      extensions.areUsed = areUsed;
      nd.configure(settings);
      for (const { lefts, rights, expected } of cases) {
        for (const [i, j] of [
          [0, 0],
          [0, 1],
          [1, 1],
          [pick([1, 2, 3, 4]), pick([0, 2, 3, 4])],
        ]) {
          const product = nd.matmul(lefts[i], rights[j], { dtype });
          const label = JSON.stringify([settings, areUsed, lefts[i].shape, rights[j].shape, i, j]);
          expect(nd.arrayEqual(product, expected), label).toBe(true);
        }
      }
    }
  }
});

test.each(["float32", "float64", "float16", "bfloat16"])(
  "the bits of a product of %s follow from its shape alone",
  (dtype) => {
    for (const [rows, depth, columns] of shapes) {
      const [a, b] = [
        [rows, depth],
        [depth, columns],
      ].map((shape) => rng.normal({ shape }).astype(dtype));
      const options = { dtype: dtype === "float64" ? dtype : "float32" };
      for (const settings of everyBackend()) {
        nd.configure({ ...settings, threads: 1 });
        const expected = nd.matmul(a, b, options);
        nd.configure({ threads: 3 });
        for (const lay of layouts.slice(1, 4))
          expect(
            nd.arrayEqual(nd.matmul(lay(a), lay(b), options), expected),
            `${settings.isa} ${a.shape} ${b.shape}`,
          ).toBe(true);
      }
    }
  },
);

test.each(["float16", "bfloat16"])(
  "every %s is widened to its own value, and spoils only its own sum",
  (dtype) => {
    const all = nd.arange(65536, { dtype: "uint16" }).view(dtype);
    const matrix = nd.zeros([65536, 19], { dtype });
    matrix.slice(":", 17).assign(all);
    const expected = all.astype("float32").add(0);
    for (const settings of everyBackend()) {
      nd.configure(settings);
      for (const lay of layouts.slice(0, 2))
        nd.testing.assertEqual(lay(matrix).matmul(nd.ones([19], { dtype: "float32" })), expected);
    }
  },
);

test.each(["float32", "bfloat16", "int8", "complex64"])(
  "a stack of a few rows shares one matrix of %s",
  (dtype) => {
    const w = wholes(dtype, [260, 257], 8);
    const x = wholes("float32", [2, 3, 2, 260], 8);
    const expected = x.expandDims({ axis: 4 }).multiply(w).sum({ axis: 3 });
    for (const settings of everyBackend()) {
      nd.configure(settings);
      for (const pickRows of [
        (y) => y,
        (y) => y.permuteDims([1, 0, 2, 3]),
        (y) => y.slice("...", "1:", ":"),
      ]) {
        const [rows, product] = [pickRows(x), pickRows(expected)];
        nd.testing.assertEqual(rows.matmul(w), product);
        nd.testing.assertEqual(rows.matmul(w.reshape([1, 1, 1, 260, 257])), product.expandDims({ axis: 0 }));
        nd.testing.assertEqual(w.T.matmul(rows.expandDims({ axis: 4 })), product.expandDims({ axis: 4 }));
      }
    }
  },
);

test.each(["float16", "bfloat16"])(
  "attention takes keys and values of %s as it does their float32",
  (dtype) => {
    const attend = ({ q, k, v }) => nd.attention(q, k, v, { causal: true });
    const slopes = nd.grad((inputs) => attend(inputs).square().sum());
    for (const [queries, keys] of [
      [1, 70],
      [5, 9],
      [130, 600],
    ]) {
      const q = rng.normal({ shape: [4, queries, 16], dtype: "float32" });
      const [k, v] = [0, 1].map(() => rng.normal({ shape: [2, keys, 16] }).astype(dtype));
      const wide = { q, k: k.astype("float32"), v: v.astype("float32") };
      for (const settings of everyBackend()) {
        nd.configure(settings);
        nd.testing.assertEqual(attend({ q, k, v }), attend(wide));
        const [found, expected] = [slopes({ q, k, v }), slopes(wide)];
        nd.testing.assertEqual(found.q, expected.q);
        nd.testing.assertEqual(found.k, expected.k.astype(dtype));
        nd.testing.assertEqual(found.v, expected.v.astype(dtype));
      }
    }
  },
);

test("a product of two bfloat16 matrices keeps subnormal items, terms and sums", () => {
  const [bfloat16, float32] = [{ dtype: "bfloat16" }, { dtype: "float32" }];
  // The last pair has normal terms, whose difference is not.
  const pairs = [
    [[2 ** -130, 0], [2 ** 120, 0], 2 ** -10],
    [[2 ** 120, 0], [2 ** -130, 0], 2 ** -10],
    [[0, 2 ** -70], [0, 2 ** -70], 2 ** -140],
    [[129 * 2 ** -67, 2 ** -60], [2 ** -60, -(2 ** -60)], 2 ** -127],
  ];
  for (const [row, column, sum] of pairs) {
    for (const [i, j] of [
      [0, 0],
      [99, 289],
    ]) {
      const [a, b] = [nd.zeros([100, 41], bfloat16), nd.zeros([41, 290], bfloat16)];
      a.slice(i, "-2:").assign(row);
      b.slice("-2:", j).assign(column);
      for (const settings of everyBackend()) {
        nd.configure(settings);
        for (const lay of layouts.slice(0, 2)) expect(nd.matmul(lay(a), lay(b), float32).get(i, j)).toBe(sum);
      }
    }
  }
});

test("a tiny bfloat16 changes no bit of the sums that it has no part in", () => {
  const [a, b] = [
    [100, 301],
    [301, 290],
  ].map((shape) => rng.normal({ shape }).astype("bfloat16"));
  for (const settings of everyBackend()) {
    nd.configure(settings);
    const others = (left) => nd.matmul(left, b, { dtype: "float32" }).slice("1:");
    const tiny = a.copy();
    tiny.at(0).fill(2 ** -130);
    nd.testing.assertEqual(others(tiny), others(a));
  }
});

test.each(["float16", "bfloat16", "int8", "uint8"])(
  "einsum takes %s as it does the same items in float32",
  (dtype) => {
    const [w, x] = [wholes(dtype, [70, 300], 100), wholes("float32", [3, 300], 24)];
    for (const subscripts of ["oi,bi->bo", "oi,bi->b", "oi,bj->ob", "oi,bi->obi", "oi,bi->"])
      nd.testing.assertEqual(
        nd.linalg.einsum(subscripts, w, x),
        nd.linalg.einsum(subscripts, w.astype("float32"), x),
      );
  },
);
