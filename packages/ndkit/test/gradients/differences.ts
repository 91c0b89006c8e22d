// Compares derivatives with central differences in float64, along random directions.
import * as nd from "ndkit";

const STEP = 1e-5;
const TOLERANCE = 2e-6;

const isComplex = (x) => x.dtype.startsWith("complex");
const isInexact = (x) => isComplex(x) || x.dtype.includes("float");
const inexactIn = (tree) => [...nd.tree.flatten(tree).values()].filter(isInexact);

function noiseLike(rng, x) {
  const draw = () => rng.uniform({ low: -1, high: 1, shape: x.shape });
  return isComplex(x) ? nd.complex(draw(), draw()) : draw();
}

const dot = (a, b) => nd.real(nd.conj(a).multiply(b)).sum();
const dotAll = (lefts, rights) => lefts.reduce((sum, left, i) => sum.add(dot(left, rights[i])), nd.zeros([]));

/** The same items, laid out in other ways. */
export const layouts = {
  dense: (x) => x,
  reversed: (x) => nd.flip(nd.flip(x).copy()),
  transposed: (x) => x.T.copy().T,
  spaced: (x) => nd.stack([x.multiply(2), x, x.square()], { axis: -1 }).slice("...", 1),
};

/** What is wrong with the first and second derivatives of `f` at `inputs`, which are laid out on the way in. */
export function faultsOf(f, inputs, layout = layouts.dense) {
  const rng = nd.random.defaultRng(7);
  const outputsOf = (xs) => inexactIn(f(...xs.map(layout)));
  const weights = outputsOf(inputs).map((y) => noiseLike(rng, y));
  if (weights.length === 0) return ["it gives no floats"];
  // The square makes the cotangent depend on the inputs, so the rule of a linear op is differentiated too.
  function loss(xs) {
    const ys = outputsOf(xs);
    return dotAll(weights, ys).add(
      dotAll(
        ys,
        ys.map((y, i) => y.multiply(nd.abs(weights[i]))),
      ).multiply(0.1),
    );
  }
  const probes = inputs.map((x) => noiseLike(rng, x));
  const slope = (xs) => dotAll(nd.grad(loss)(xs), probes);

  const faults = [];
  function check(what, actual, expected) {
    if (!(Math.abs(actual - expected) <= TOLERANCE * (1 + Math.abs(expected))))
      faults.push(`${what} is ${actual}, not ${expected}`);
  }
  function compare(what, actual, g, directions) {
    const at = (step) => g(inputs.map((x, i) => x.add(directions[i].multiply(step)))).item();
    check(what, actual.item(), (at(STEP) - at(-STEP)) / (2 * STEP));
  }
  const [first, second] = [loss, slope].map((g) => nd.grad(g)(inputs.map(layout)));
  for (const [i, x] of inputs.entries()) {
    if (first[i].dtype !== x.dtype || `${first[i].shape}` !== `${x.shape}`)
      faults.push(`gradient ${i} is ${first[i].dtype} [${first[i].shape}]`);
    const directions = inputs.map((other, j) => (i === j ? noiseLike(rng, x) : nd.zerosLike(other)));
    compare(`the derivative by input ${i}`, dotAll(first, directions), loss, directions);
    compare(`the second derivative by input ${i}`, dotAll(second, directions), slope, directions);
  }
  const { tangent } = nd.jvp(outputsOf, inputs, probes);
  compare("the tangent", dotAll(weights, tangent), (xs) => dotAll(weights, outputsOf(xs)), probes);
  // Cotangents can be awkward views too, and that of a sum is a broadcast one.
  const { pullback } = nd.vjp(outputsOf, inputs);
  for (const cotangents of [weights.map(layout), weights.map((w) => nd.broadcastTo(w.sum(), w.shape))]) {
    check("the pullback", dotAll(pullback(cotangents), probes).item(), dotAll(cotangents, tangent).item());
  }
  return faults;
}
