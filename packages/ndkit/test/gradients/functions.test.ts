import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cases } from "./cases.ts";
import { faultsOf, layouts } from "./differences.ts";
import { discreteShorthands } from "./shorthands.ts";

const byName = { ...nd };
const words = (...lines) => lines.flatMap((line) => line.split(" "));
const methodsOf = (owner, names) => words(names).map((name) => `${owner}.${name}`);

/** These take floats, and give bools, integers or JavaScript values, which are constants. */
const DISCRETE = {
  ...Object.fromEntries(
    words(
      "isfinite isinf isnan signbit logicalNot all any argmax argmin argsort countNonzero nonzero flatnonzero toMessage evaluate resultType",
    ).map((name) => [name, (x) => byName[name](x)]),
  ),
  ...Object.fromEntries(
    words(
      "equal notEqual less lessEqual greater greaterEqual logicalAnd logicalOr logicalXor isclose allclose arrayEqual isin",
    ).map((name) => [name, (x) => byName[name](x, x)]),
  ),
  ...Object.fromEntries(
    words("toArray toJSON toString toTypedArray").map((name) => [`NDArray.${name}`, (x) => x[name]()]),
  ),
  ...Object.fromEntries(
    words("item toNumber valueOf").map((name) => [`NDArray.${name}`, (x) => x.sum()[name]()]),
  ),
  ...discreteShorthands,
  "NDArray.get": (x) => x.get(0, 0),
  nanargmin: (x) => nd.nanargmin(x),
  nanargmax: (x) => nd.nanargmax(x),
  rankdata: (x) => nd.rankdata(x),
  digitize: (x) => nd.digitize(x, x.at(0)),
  searchsorted: (x) => nd.searchsorted(x.at(0), x),
  oneHot: (x) => nd.oneHot(x, 5),
  // ../quantized.test.ts has the gradients of a product with such a matrix.
  quantize: (x) => nd.quantize(nd.tile(x, [1, 16]), { format: "q8_0" }).data,
  "linalg.matrixRank": (x) => nd.linalg.matrixRank(x),
};

const rng = () => nd.random.defaultRng(1);

/** A draw is not a smooth function of its parameters, so these throw. */
const DRAWS = {
  "Generator.uniform": (x) => rng().uniform({ high: x }),
  "Generator.normal": (x) => rng().normal({ loc: x }),
  "Generator.exponential": (x) => rng().exponential({ scale: x }),
  "Generator.gamma": (x) => rng().gamma({ alpha: x }),
  "Generator.beta": (x) => rng().beta({ a: x, b: 1 }),
  "Generator.binomial": (x) => rng().binomial({ n: 3, p: x.divide(5) }),
  "Generator.poisson": (x) => rng().poisson({ lam: x }),
  "Generator.lognormal": (x) => rng().lognormal({ mean: x }),
  "Generator.bernoulli": (x) => rng().bernoulli({ p: x.divide(5), dtype: "float64" }),
  "Generator.categorical": (x) => rng().categorical({ logits: x }),
  "Generator.multinomial": (x) => rng().multinomial({ n: 3, p: nd.softmax(x) }),
  "Generator.dirichlet": (x) => rng().dirichlet({ alpha: x }),
  "Generator.multivariateNormal": (x) => rng().multivariateNormal({ mean: x.at(0), cov: nd.eye(2) }),
};

const WITHOUT_GRADIENT = {
  "take only integers": words(
    "bitwiseAnd bitwiseOr bitwiseXor bitwiseInvert bitwiseLeftShift bitwiseRightShift packbits unpackbits",
  ),
  "take no array of floats": [
    ...words(
      "arange empty eye ones zeros fft.fftfreq fft.rfftfreq fromJSON fromMessage fromDLPack fromPointer random.defaultRng",
    ),
    ...words(
      "backend configure canCast finfo iinfo isdtype broadcastShapes span compareScalars isValidPrimitive fromMxnetCode toMxnetCode loadLibrary struct",
    ),
    ...words("indices setPrintOptions signal.getWindow"),
    ...methodsOf("Generator", "random integers spawn toJSON resume"),
  ],
  "would drop the gradient of each zero, so it refuses": ["sparse.fromDense"],
  "describe an array or hand out its memory": [
    ...methodsOf("NDArray", "dtype shape ndim size nbytes isContiguous data dispose"),
    "toDLPack",
    "toPointer",
  ],
  "name devices or copy between them": ["webgpu", ...methodsOf("NDArray", "device to toHost")],
  "serve tests": methodsOf("testing", "assertClose assertEqual equalityTester"),
  "read or write files": words(
    "load loadGguf loadHeader loadNamed save saveToBytes saveNamed saveNamedToBytes saveCheckpoint loadCheckpoint",
    "readCsv writeCsv writeCsvToBytes readLibsvm writeLibsvm writeLibsvmToBytes",
    "loadSparse saveSparse saveSparseToBytes",
    "openRecords readRecords writeRecords writeRecordsToBytes packImageRecord unpackImageRecord",
  ),
  "work on functions, trees or gradients, and have tests of their own": [
    ...words(
      "fuse evaluateAsync grad valueAndGrad vjp jvp jacobian hessian stopGradient checkpoint customGrad customFunction",
    ),
    ...methodsOf("tree", "map flatten assign parameters buffer freeze unfreeze"),
    ...methodsOf(
      "optim",
      "sgd adam adamW clipByNorm clipByValue cosineDecay linearDecay exponentialDecay warmup",
    ),
  ],
};

function publicNames() {
  const functionsOf = (scope, prefix) =>
    Object.entries(scope).flatMap(([name, value]) => {
      if (typeof value === "object" && value !== null)
        return functionsOf(value, `${name}.`).filter(([, f]) => !Object.values(nd).includes(f));
      return typeof value === "function" && /^[a-z]/.test(name) ? [[prefix + name, value]] : [];
    });
  const membersOf = (instance) =>
    Object.getOwnPropertyNames(Object.getPrototypeOf(instance)).filter((name) => name !== "constructor");
  return [
    ...functionsOf(nd, "").map(([name]) => name),
    // The other methods are the functions of their names.
    ...membersOf(nd.zeros(1)).flatMap((name) => (name in nd ? [] : [`NDArray.${name}`])),
    ...membersOf(rng()).map((name) => `Generator.${name}`),
  ];
}

test("every public function has a case, or a reason for having none", () => {
  const listed = [cases, DISCRETE, DRAWS].flatMap(Object.keys).concat(Object.values(WITHOUT_GRADIENT).flat());
  expect(listed.toSorted()).toEqual(publicNames().toSorted());
});

describe.each(["auto", "wasm"])("with the backend %s", (backend) => {
  beforeAll(() => nd.configure({ backend }));
  afterAll(() => nd.configure({ backend: undefined }));

  test.each(Object.keys(cases))("%s agrees with finite differences", (name) => {
    const faults = [cases[name]]
      .flat()
      .flatMap(({ f, inputs }, i) =>
        Object.entries(layouts).flatMap(([layout, layOut]) =>
          faultsOf(f, inputs, layOut).map((fault) => `call ${i}, ${layout}: ${fault}`),
        ),
      );
    expect(faults).toEqual([]);
  });
});

const matrix = () =>
  nd.array([
    [1, 2],
    [3, 4],
  ]);

test.each(Object.keys(DISCRETE))("%s reads a tracked array as it does any other", (name) => {
  const { aux, grad } = nd.valueAndGrad((x) => ({ aux: DISCRETE[name](x), value: x.sum() }))(matrix());
  expect(JSON.stringify(aux)).toBe(JSON.stringify(DISCRETE[name](matrix())));
  expect(grad.toArray()).toEqual([
    [1, 1],
    [1, 1],
  ]);
});

test.each(Object.keys(DRAWS))("%s refuses a tracked parameter", (name) => {
  expect(() => DRAWS[name](matrix())).not.toThrow();
  expect(() => nd.vjp(DRAWS[name], matrix())).toThrow(nd.GradientError);
});

test("the check notices a wrong first derivative, and a wrong second one", () => {
  const x = nd.array([0.3, 0.7]);
  const sine = (derivative) => nd.customGrad(nd.sin, (g, _, [own]) => [g.multiply(derivative(own))]);
  expect(faultsOf(sine(nd.cos), [x])).toEqual([]);
  expect(
    faultsOf(
      sine((own) => own.cos().multiply(1.0001)),
      [x],
    )[0],
  ).toContain("the derivative");
  expect(
    faultsOf(
      sine((own) => nd.stopGradient(own.cos())),
      [x],
    ),
  ).toEqual([expect.stringContaining("second")]);
});
