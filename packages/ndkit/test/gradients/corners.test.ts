// Kinks, ties, infinities and zeros, where finite differences cannot decide.
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";

const { linalg } = nd;

/** The gradients of the sum of `f`, with -0 as 0. */
function gradients(f, ...inputs) {
  const arrays = inputs.map((input) => nd.asarray(input));
  return nd
    .grad((xs) => f(...xs).sum())(arrays)
    .map((g) => g.add(0).toArray());
}

const gradient = (f, x) => gradients(f, x)[0];

describe.each(["auto", "wasm"])("with the backend %s", (backend) => {
  beforeAll(() => nd.configure({ backend }));
  afterAll(() => nd.configure({ backend: undefined }));

  test.each([
    ["an unused branch", (x) => nd.where(x.greater(0), x.sqrt(), x.multiply(3)), [-9, 0, 4], [3, 3, 0.25]],
    [
      "nested logaddexp",
      (x) => nd.logaddexp(nd.logaddexp(x.at(0), x.at(1)), x.at(2)),
      [-Infinity, -Infinity, 3],
      [0, 0, 1],
    ],
    ["a norm of 0", linalg.vectorNorm, [0, 0], [0, 0]],
    ["a 3-norm of 0", (x) => linalg.vectorNorm(x, { ord: 3 }), [0, 0], [0, 0]],
    ["a matrix norm of 0", linalg.matrixNorm, [[0, 0]], [[0, 0]]],
    ["hypot at 0", (x) => nd.hypot(x, x), [0], [0]],
    ["a deviation of 0", (x) => x.std().add(nd.nanstd(x)), [2, 2], [0, 0]],
    ["a distance of 0", (x) => nd.cdist(x, [[1, 2]]), [[1, 2]], [[0, 0]]],
    ["abs at 0", nd.abs, [-1, 0, 1], [-1, 0, 1]],
    ["relu at 0", nd.relu, [-1, 0, 1], [0, 0, 1]],
    ["powers of 0", (x) => x.pow([0, 1, 3, 2]), [0, 0, 0, -3], [0, 1, 0, -6]],
    ["exponents of 0", (x) => nd.pow(0, x), [0, 2], [0, 0]],
    ["a tie in max", nd.max, [4, 1, 4], [0.5, 0, 0.5]],
    ["a tie along an axis", (x) => x.min({ axis: 1 }), [[1, 4, 1]], [[0.5, 0, 0.5]]],
    ["NaN in max", nd.max, [1, Number.NaN], [0, 1]],
    ["NaN in nanmax", nd.nanmax, [4, Number.NaN, 1, 4], [0.5, 0, 0, 0.5]],
    ["a tie in maximum", (x) => nd.maximum(x.at(0), x.at(1)), [2, 2], [0.5, 0.5]],
    ["the bounds of clip", (x) => x.clip(0, 6), [0, 3, 6, 7], [1, 1, 1, 0]],
    ["a lone bound of clip", (x) => x.clip(0).add(x.clip({ max: 0 })), [-1, 0, 1], [1, 2, 1]],
    ["a repeated index", (x) => x.index([2, 0, 2, -1]).multiply([1, 2, 4, 8]), [1, 1, 1], [2, 0, 13]],
    ["ties in a sort", (x) => nd.sort(x).multiply([1, 2, 4]), [5, 5, 0], [2, 4, 1]],
    ["a product with a zero", nd.prod, [3, 0, 5], [0, 15, 0]],
    ["a product with two zeros", nd.prod, [3, 0, 0], [0, 0, 0]],
    [
      "a running product that vanishes",
      (x) => nd.cumulativeProd(x).at(1),
      [1e-200, 1e-200],
      [1e-200, 1e-200],
    ],
    [
      "an impossible class, by index",
      (x) => nd.logSoftmax(x).at(0).negative(),
      [0, -Infinity, 0],
      [-0.5, 0, 0.5],
    ],
    [
      "a wholly masked row",
      (x) => nd.softmax(x).at(0, 0),
      [
        [0, 0],
        [-Infinity, -Infinity],
      ],
      [
        [0.25, -0.25],
        [0, 0],
      ],
    ],
    [
      "an unused row of a product",
      (w) =>
        nd
          .matmul(
            [
              [1, 2],
              [Number.NaN, Infinity],
            ],
            w,
          )
          .at(0),
      [[1], [1]],
      [[1], [2]],
    ],
    [
      "a used row of a product",
      (w) =>
        nd.matmul(
          [
            [1, 2],
            [3, Infinity],
          ],
          w,
        ),
      [[1], [1]],
      [[4], [Infinity]],
    ],
    [
      "an unused column of a product",
      (x) =>
        x
          .matmul([
            [1, Number.NaN],
            [2, 3],
          ])
          .at(0, 0),
      [[1, 1]],
      [[1, 2]],
    ],
    [
      "an unused row of layerNorm",
      (w) =>
        nd
          .layerNorm(
            [
              [0, 2],
              [Number.NaN, 1],
            ],
            { weight: w, eps: 0 },
          )
          .at(0),
      [1, 1],
      [-1, 1],
    ],
    [
      "equal eigenvalues",
      (a) => linalg.eigh(a).eigenvalues,
      [
        [2, 0],
        [0, 2],
      ],
      [
        [1, 0],
        [0, 1],
      ],
    ],
    [
      "equal singular values",
      (a) => linalg.svd(a).S,
      [
        [2, 0],
        [0, 2],
      ],
      [
        [1, 0],
        [0, 1],
      ],
    ],
    [
      "a deviation whose squares overflow",
      nd.std,
      [2 ** 1000, -(2 ** 1000)],
      [expect.closeTo(0.5, 12), expect.closeTo(-0.5, 12)],
    ],
    [
      "no items",
      (x) =>
        nd
          .softmax(x)
          .add(nd.layerNorm(x))
          .add(nd.cumulativeProd(x))
          .add(nd.sort(x))
          .prod()
          .add(nd.logsumexp(x))
          .add(x.std()),
      [],
      [],
    ],
  ])("%s", (_, f, x, expected) => {
    expect(gradient(f, x)).toEqual(expected);
  });

  test("the last write to a place wins", () => {
    const put = (x, v) =>
      x
        .copy()
        .put([[1, 1]], v)
        .multiply([1, 10, 100]);
    expect(gradients(put, [0, 0, 0], [5, 6])).toEqual([
      [1, 0, 100],
      [0, 10],
    ]);
  });

  test("a cotangent of 0 keeps its own derivative", () => {
    expect(
      nd
        .grad(nd.grad((x) => x.exp().subtract(1).square()))(nd.array(0))
        .item(),
    ).toBe(2);
  });

  test.each(["float16", "bfloat16", "float32"])("%s gives its own dtype, from a wider sum", (dtype) => {
    const x = nd.ones([2, 2], { dtype });
    const f = (own) =>
      nd
        .tril(own)
        .multiply(nd.ones([1024, 1, 1], { dtype }))
        .sum()
        .add(own.take(nd.zeros(1024, { dtype: "int32" })).sum());
    const g = nd.grad(f)(x);
    expect([g.dtype, g.toArray()]).toEqual([
      dtype,
      [
        [2048, 0],
        [1024, 1024],
      ],
    ]);
  });

  test.each(["float16", "float32", "complex64"])(
    "the gradients in %s are near those in double precision",
    (dtype) => {
      const x = nd.array([
        [1, 0.25, 0.5],
        [0.5, 2, -1],
        [0.25, 0.75, 1.5],
      ]);
      const parts = (a) => [
        a.tanh().matmul(a.T).mean(),
        a.std(),
        a.var({ axis: 0 }),
        a.prod({ axis: 1 }),
        nd.cumulativeProd(a, { axis: 0 }),
        a.cumulativeSum({ axis: 1 }),
        nd.vecdot(a, a.T),
        a.max(),
        linalg.det(a),
        linalg.svdvals(a),
        linalg.qr(a).R,
        linalg.eigvals(a),
        linalg.vectorNorm(a),
        nd.fft.irfft(a),
        nd.sort(a),
        nd.softmax(nd.real(a)).at(0, 0),
        nd.layerNorm(nd.real(a)).at(0, 1),
        nd.logsumexp(nd.real(a)),
        nd.gelu(nd.real(a)),
        nd.median(nd.real(a)),
      ];
      for (const i of parts(x).keys()) {
        const of = nd.grad((a) => nd.abs(parts(a)[i]).square().sum());
        const [narrow, wide] = [dtype, dtype === "complex64" ? "complex128" : "float64"].map((own) =>
          of(x.astype(own)),
        );
        expect(narrow.dtype).toBe(dtype);
        expect(
          nd.abs(narrow.subtract(wide)).max().item() / nd.abs(wide).max().item(),
          `part ${i}`,
        ).toBeLessThan(dtype === "float16" ? 1e-2 : 1e-5);
      }
    },
  );
});

test("a Hermitian matrix has a Hermitian gradient, whichever triangle is read", () => {
  for (const f of [linalg.cholesky, (a) => linalg.eigvalsh(a).at(0)]) {
    const [[, above], [below]] = gradient(f, [
      [4, 1],
      [1, 3],
    ]);
    expect(above).toBeCloseTo(below, 12);
    expect(above).not.toBe(0);
  }
});

test.each([
  [
    "the phase of an eigenvector",
    (a) =>
      nd
        .real(linalg.eigh(nd.complex(a.slice(":2"), a.slice("1:"))).eigenvectors)
        .add(nd.imag(linalg.eig(a.slice(":2")).eigenvectors)),
    "phase",
  ],
  ["the rest of U", (a) => linalg.svd(a).U, "fullMatrices: false"],
  ["the rest of Q", (a) => linalg.qr(a, { mode: "complete" }).Q, 'mode: "reduced"'],
  ["bins that follow the items", (a) => nd.histogram(a).edges, "histogram"],
  ["a range", (a) => nd.histogram([1], { range: a.at(0) }).edges, "range"],
  ["bits", (a) => a.view("int64").view("float64"), "bits"],
])("a function of %s is refused", (_, f, message) => {
  const run = () =>
    gradient(f, [
      [1, 2],
      [3, 5],
      [4, 1],
    ]);
  expect(run).toThrow(nd.GradientError);
  expect(run).toThrow(message);
});

describe("on large arrays", () => {
  const rng = nd.random.defaultRng(3);

  test("a mask that is read in pieces", () => {
    const x = rng.random({ shape: 2 ** 21 + 9, dtype: "float32" });
    const mask = x.less(0.01);
    const g = nd.grad((own) => own.copy().put([mask], own.index(mask).multiply(3)).sum())(x);
    expect(nd.arrayEqual(g, nd.where(mask, 3, 1))).toBe(true);
  });

  test("distances that are measured in blocks", () => {
    const [a, b] = [90, 80].map((rows) => rng.random({ shape: [rows, 50] }));
    const [blocks, whole] = [
      (u, v) => nd.cdist(u, v, { metric: "cityblock" }),
      (u, v) => nd.abs(u.expandDims(1).subtract(v)).sum({ axis: -1 }),
    ].map((measure) => nd.grad(([u, v]) => measure(u, v).sqrt().sum())([a, b]));
    for (const i of [0, 1]) expect(nd.allclose(blocks[i], whole[i], { rtol: 1e-10 })).toBe(true);
  });

  const normal = (...shape) => rng.normal({ shape, dtype: "float32" });
  const [inputs, labels] = [normal(130, 90), rng.integers({ high: 70, shape: [130, 1], dtype: "int32" })];
  const layer = (p, x) => nd.gelu(nd.layerNorm(x.matmul(p.w.T).add(p.b), { weight: p.b }));
  const programs = {
    "a network": (p) => nd.takeAlongAxis(nd.logSoftmax(nd.relu(layer(p, inputs))), labels).mean(),
    "a checkpoint": (p) => nd.checkpoint(layer)(p, inputs).std(),
    "a stencil that writes": (p) => {
      const u = p.w.tanh();
      for (let i = 0; i < 4; i++)
        u.slice("1:-1").assign(u.slice("2:").multiply(u.slice(":-2")).add(u.slice("1:-1")).sin());
      return u.square().sum();
    },
    "arrays that are disposed": (p) => {
      const [first, second] = [p.w.multiply(0.5), p.w.cos()];
      const third = first.multiply(second).multiply(second, { out: second }).sin();
      for (const dead of [first, second]) dead.dispose();
      return third.sum();
    },
    "a penalty on the gradient": (p) =>
      nd
        .grad((own) => programs["a stencil that writes"](own))(p)
        .w.square()
        .sum(),
  };

  test.each(Object.keys(programs))("%s has the same gradient in fuse and in evaluateAsync", async (name) => {
    const params = { w: normal(110, 90).multiply(0.2), b: normal(110) };
    const slope = () => nd.grad(programs[name])(params);
    const [plain, ...others] = [slope(), nd.fuse(slope)(), await nd.evaluateAsync(slope)];
    expect(others.map(({ w }) => nd.arrayEqual(w, plain.w))).toEqual([true, true]);
  });

  test.each(["auto", "wasm"].flatMap((backend) => Object.keys(programs).map((name) => [name, backend])))(
    "%s trains to the same bits whether or not calls are deferred, on %s",
    (name, backend) => {
      onTestFinished(() => nd.configure({ defer: undefined, backend: undefined }));
      const start = { w: normal(110, 90).multiply(0.2), b: normal(110) };
      const [eager, deferred] = [false, true].map((defer) => {
        nd.configure({ defer, backend });
        const params = nd.tree.map(start, nd.copy);
        const optimiser = nd.optim.adamW(params);
        // Enough steps for the queue to begin fusing.
        for (let step = 0; step < 25; step++) optimiser.step(nd.grad(programs[name])(params));
        return params;
      });
      expect(nd.arrayEqual(eager.w, start.w)).toBe(false);
      expect([nd.arrayEqual(eager.w, deferred.w), nd.arrayEqual(eager.b, deferred.b)]).toEqual([true, true]);
    },
  );
});

test("a resize that is large enough for the addon's own loop has a gradient", () => {
  const doubled = (x) => nd.resize(x, [600, 600], { mode: "bilinear" }).sum();
  const slopes = nd.grad(doubled)(nd.ones([300, 300], { dtype: "float32" }));
  expect([slopes.min().item(), slopes.max().item()]).toEqual([4, 4]);
});

test("binaryCrossEntropyWithLogits has its curvature at a logit of 0", () => {
  const loss = (x) => nd.binaryCrossEntropyWithLogits(x, [0.3]);
  expect(nd.hessian(loss)(nd.zeros(1)).item()).toBeCloseTo(0.25, 12);
});
