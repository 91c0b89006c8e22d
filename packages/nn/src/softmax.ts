import {
  apply,
  broadcastView,
  castView,
  copyView,
  immediate,
  mapAuxiliary,
  mapRow,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { NDArray, type ReduceOptions } from "@ndkit/ndarray";
import {
  defineReduction,
  paramsOf,
  type ReduceFunction,
  reductionRule,
  toView,
  widenedFor,
} from "@ndkit/ndarray/internal";
import { checkArity, type NumericDType } from "@ndkit/primitives";
import { type AlongOptions, compositeAlong, reduceEach, type Vectors } from "./along.ts";
import { checkReals, floatDTypes, workingIn } from "./arguments.ts";
import type { FloatFunction } from "./typing.ts";

/** The options of {@link softmax} and {@link logSoftmax}. */
export interface SoftmaxOptions extends AlongOptions {}

const OPTIONS = ["axis"];

function sharesOf(vectors: Vectors): View {
  const { view, working } = vectors;
  const terms = mapAuxiliary("shiftedExp", working, view, reduceEach(vectors, "max", view));
  return mapRow("divide", working, terms, reduceEach(vectors, "sum", terms));
}

const softmaxOp = compositeAlong("softmax", {
  compose: sharesOf,
  rule: {
    save: (_, result) => [result],
    pull(g, vectors) {
      const { view: shares, working } = vectors;
      const terms = mapRow("multiplyNoNan", working, g, shares);
      return mapRow(
        "subtract",
        working,
        terms,
        mapRow("multiplyNoNan", working, reduceEach(vectors, "sum", terms), shares),
      );
    },
  },
});

/**
 * `exp(x) / sum(exp(x))`, computed so that large scores do not overflow. Integers give float64.
 *
 * @example
 * import { softmax } from "@ndkit/nn";
 * softmax([[1000, 1000], [0, -Infinity]]).toArray(); // => [[0.5, 0.5], [1, 0]]
 */
export const softmax: FloatFunction<SoftmaxOptions> = function (x, options) {
  checkArity("softmax", arguments, 2);
  return new NDArray(apply(softmaxOp, [toView("softmax", x)], paramsOf("softmax", options, OPTIONS)));
};

const logSoftmaxOp = compositeAlong("logSoftmax", {
  compose(vectors) {
    const { view, working } = vectors;
    const peaks = reduceEach(vectors, "max", view);
    // Subtracting an infinite peak would make NaN of the finite scores beside it, which SciPy gives as -Infinity.
    const shifts = mapRow("where", working, mapRow("isfinite", working, peaks), peaks, immediate(working, 0));
    const sums = reduceEach(vectors, "sum", mapAuxiliary("shiftedExp", working, view, shifts));
    return mapRow(
      "subtract",
      working,
      mapRow("subtract", working, view, shifts),
      mapRow("log", working, sums),
    );
  },
  rule: {
    save: (_, result) => [result],
    pull(g, vectors) {
      const { view, working } = vectors;
      return mapRow(
        "subtract",
        working,
        g,
        mapRow("multiplyNoNan", working, reduceEach(vectors, "sum", g), mapRow("exp", working, view)),
      );
    },
  },
});

/**
 * `log(softmax(x))`, which stays finite where the probability itself would round to 0.
 *
 * @example
 * import { logSoftmax } from "@ndkit/nn";
 * logSoftmax([1000, 0]).toArray(); // => [0, -1000]
 */
export const logSoftmax: FloatFunction<SoftmaxOptions> = function (x, options) {
  checkArity("logSoftmax", arguments, 2);
  return new NDArray(
    apply(logSoftmaxOp, [toView("logSoftmax", x)], paramsOf("logSoftmax", options, OPTIONS)),
  );
};

function logOfSum(vectors: Vectors): View {
  const { view, working } = vectors;
  const peaks = reduceEach(vectors, "max", view);
  const terms = mapAuxiliary("shiftedExp", working, view, peaks);
  // A peak's term is 1. It is summed apart, so that the others count even when they are far smaller.
  const ones = mapRow("floor", working, terms);
  const others = reduceEach(vectors, "sum", mapRow("subtract", working, terms, ones));
  return mapAuxiliary("logOfTerms", working, peaks, reduceEach(vectors, "sum", ones), others);
}

/**
 * `log(sum(exp(x)))` without overflow: over all axes by default, like any reduction. It is -Infinity for no items.
 *
 * @example
 * import { logsumexp } from "@ndkit/nn";
 * logsumexp([[1000, 1000], [5, -Infinity]], { axis: 1 }).toArray(); // => [1000 + Math.LN2, 5]
 */
export const logsumexp: ReduceFunction<"mean", ReduceOptions> = defineReduction(
  "logsumexp",
  [],
  (reduction, { out }) => {
    const { op, view, count, shape } = reduction;
    const { dtype, working } = workingIn(widenedFor(op, floatDTypes(checkReals(op, view)).dtype, out));
    if (count === 0) return copyView(broadcastView(op, immediate(working, -Infinity), shape), dtype);
    return castView(reshapeView(logOfSum({ ...reduction, dtype, working }), shape), dtype);
  },
  {
    gradient: reductionRule("logsumexp", { readsInput: true }, (g, reduction) => {
      const dtypes = workingIn(g.dtype as NumericDType);
      return reduction.count === 0
        ? g
        : mapRow("multiplyNoNan", g.dtype, g, sharesOf({ ...reduction, ...dtypes }));
    }),
  },
);
