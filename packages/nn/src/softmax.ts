import {
  apply,
  broadcastView,
  castView,
  copyView,
  immediate,
  mapAuxiliary,
  mapInto,
  mapRow,
  reshapeView,
  rowMapping,
  type View,
} from "@ndkit/engine";
import type { ElementwiseName } from "@ndkit/kernels";
import { NDArray, type ReduceOptions } from "@ndkit/ndarray";
import { defineReduction, paramsOf, type ReduceFunction, toView } from "@ndkit/ndarray/internal";
import { type AlongOptions, compositeAlong, reduceEach, type Vectors } from "./along.ts";
import { checkReals, floatDTypes } from "./arguments.ts";
import { chainRows } from "./row-chain.ts";
import type { FloatFunction } from "./typing.ts";

/** The options of {@link softmax} and {@link logSoftmax}. */
export interface SoftmaxOptions extends AlongOptions {}

const OPTIONS = ["axis"];

const softmaxOp = compositeAlong("softmax", {
  compose(vectors) {
    const { view, working } = vectors;
    const terms = mapAuxiliary("shiftedExp", working, view, reduceEach(vectors, "max", view));
    return mapInto(terms, rowMapping("divide", working), [terms, reduceEach(vectors, "sum", terms)]);
  },
  tuned: (vectors) =>
    chainRows(vectors, ({ items, map, auxiliary, fold }) => {
      const terms = auxiliary("shiftedExp", items, fold("max", items));
      map("divide", terms, fold("sum", terms));
    }),
});

/**
 * `exp(x) / sum(exp(x))`, computed so that large scores do not overflow. Integers give float64.
 *
 * @example
 * import { softmax } from "@ndkit/nn";
 * softmax([[1000, 1000], [0, -Infinity]]).toArray(); // => [[0.5, 0.5], [1, 0]]
 */
export const softmax: FloatFunction<SoftmaxOptions> = (x, options) =>
  new NDArray(apply(softmaxOp, [toView("softmax", x)], paramsOf("softmax", options, OPTIONS)));

const logSoftmaxOp = compositeAlong("logSoftmax", {
  compose(vectors) {
    const { view, working } = vectors;
    const peaks = reduceEach(vectors, "max", view);
    // Subtracting an infinite peak would make NaN of the finite scores beside it, which SciPy gives as -Infinity.
    const shifts = mapRow("where", working, mapRow("isfinite", working, peaks), peaks, immediate(working, 0));
    const out = mapAuxiliary("shiftedExp", working, view, shifts);
    const logs = mapRow("log", working, reduceEach(vectors, "sum", out));
    const subtract = rowMapping("subtract", working);
    return mapInto(out, subtract, [mapInto(out, subtract, [view, shifts]), logs]);
  },
  tuned: (vectors) =>
    chainRows(vectors, ({ items, map, fold }) => {
      const peaks = fold("max", items);
      const shifted = map(
        "subtract",
        items,
        map("where", map("isfinite", peaks), peaks, immediate(vectors.working, 0)),
      );
      map("subtract", shifted, map("log", fold("sum", map("exp", shifted))));
    }),
});

/**
 * `log(softmax(x))`, which stays finite where the probability itself would round to 0.
 *
 * @example
 * import { logSoftmax } from "@ndkit/nn";
 * logSoftmax([1000, 0]).toArray(); // => [0, -1000]
 */
export const logSoftmax: FloatFunction<SoftmaxOptions> = (x, options) =>
  new NDArray(apply(logSoftmaxOp, [toView("logSoftmax", x)], paramsOf("logSoftmax", options, OPTIONS)));

function logOfSum(vectors: Vectors): View {
  const { view, working } = vectors;
  const row = (name: ElementwiseName, ...inputs: View[]) => mapRow(name, working, ...inputs);
  const peaks = reduceEach(vectors, "max", view);
  const terms = mapAuxiliary("shiftedExp", working, view, peaks);
  // A peak's term is 1. It is summed apart, so that the others count even when they are far smaller.
  const ones = row("floor", terms);
  const others = reduceEach(vectors, "sum", mapInto(terms, rowMapping("subtract", working), [terms, ones]));
  const ties = row("subtract", reduceEach(vectors, "sum", ones), immediate(working, 1));
  return row(
    "where",
    row("isfinite", peaks),
    row("add", row("log1p", row("add", others, ties)), peaks),
    peaks,
  );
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
  (reduction) => {
    const { op, view, count, shape } = reduction;
    const { dtype, working } = floatDTypes(checkReals(op, view));
    if (count === 0) return copyView(broadcastView(op, immediate(working, -Infinity), shape), dtype);
    return castView(reshapeView(logOfSum({ ...reduction, dtype, working }), shape), dtype);
  },
);
