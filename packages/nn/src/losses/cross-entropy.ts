import {
  apply,
  castView,
  composite,
  GradientError,
  gatherAlong,
  mapAuxiliary,
  mapRow,
  positionsUpTo,
  reduce,
  reducedShape,
  reshapeView,
  type View,
} from "@ndkit/engine";
import { NDArray, type Operand, takeAlongAxis } from "@ndkit/ndarray";
import { lyingAlong, toView, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { allAxes, formatShape, normalizeAxis, ShapeError, sameShape, type Unknown } from "@ndkit/shape";
import { checkOnePer, floatDTypes, readReals } from "../arguments.ts";
import { arithmeticIn } from "../arithmetic.ts";
import { readLabels } from "../labels.ts";
import { logSoftmax } from "../softmax.ts";
import type { Floats } from "../typing.ts";
import {
  type LossOptions,
  type LossReduction,
  type LossShape,
  readReduction,
  reduceLosses,
  type WithReduction,
} from "./reduction.ts";

const op = "crossEntropy";
const OPTIONS = ["ignoreIndex", "labelSmoothing", "weight", "reduction", "axis"];

/** The options of {@link crossEntropy}. */
export interface CrossEntropyOptions extends LossOptions {
  /** A label that adds nothing to the loss, and is not counted in the mean. The default is -100. */
  readonly ignoreIndex?: number;
  /** The share of each target that is spread evenly over all the classes. The default is 0. */
  readonly labelSmoothing?: number;
  /** A weight for each class. With class numbers, a mean divides by the sum of the labels' weights. */
  readonly weight?: Operand | null;
  /** The axis of the classes. The default is 1, or 0 for a vector. Logits of shape `[N, T, C]` need -1. */
  readonly axis?: number;
}

type Params = Required<Omit<CrossEntropyOptions, "weight">>;

/** What smoothing adds to the target of each class. */
function evenShares(logits: View, weight: View | undefined, { axis, labelSmoothing }: Params): View | number {
  const share = labelSmoothing / logits.shape[axis];
  const { row } = arithmeticIn(floatDTypes(logits).working);
  return weight ? row("multiply", lyingAlong(weight, axis, logits.ndim), share) : share;
}

const totalOf = (logits: View, view: View) =>
  arithmeticIn(floatDTypes(logits).working).sum(view, allAxes(view.ndim));

/** One pass, which makes the probabilities again and never makes a one-hot array. */
const backwardOp = composite(`${op}Backward`, (inputs, params: Params) => {
  const [g, ofSums, everyClass, logits, peaks, sums, classes, labelWeights, weight] = inputs;
  const { axis, labelSmoothing, reduction } = params;
  const { working } = floatDTypes(logits);
  const { row } = arithmeticIn(working);
  let ofLosses = reduction === "none" ? reshapeView(g, sums.shape) : g;
  if (reduction === "mean") ofLosses = row("divide", g, totalOf(logits, labelWeights));
  ofLosses = row("where", row("greaterEqual", classes, 0), ofLosses, 0);
  let ofTotal = row("multiplyNoNan", ofLosses, row("multiply", labelWeights, 1 - labelSmoothing));
  const isLabel = mapRow("equal", "int32", lyingAlong(everyClass, axis, logits.ndim), classes);
  let targets = row("where", isLabel, ofTotal, 0);
  if (labelSmoothing > 0) {
    const shares = evenShares(logits, weight, params);
    targets = row("add", targets, row("multiplyNoNan", ofLosses, shares));
    const allShares = typeof shares === "number" ? labelSmoothing : totalOf(logits, shares);
    ofTotal = row("add", ofTotal, row("multiplyNoNan", ofLosses, allShares));
  }
  const ofTerms = row("add", row("multiplyNoNan", ofTotal, row("reciprocal", sums)), ofSums);
  return row(
    "subtract",
    row("multiplyNoNan", ofTerms, mapAuxiliary("shiftedExp", working, logits, peaks)),
    targets,
  );
});

/**
 * After the loss it gives what the backward pass needs of each row: its peak, its sum of exponentials, its class, or -1
 * if it is ignored, and that class's weight. A second derivative comes back through the sums. The loss does not depend
 * on the peaks, so those count as constants.
 */
const ofLabelsOp = composite<Params, View[]>(
  op,
  ([logits, given, weight], params) => {
    const { axis, ignoreIndex, labelSmoothing, reduction } = params;
    const { working } = floatDTypes(logits);
    const { row, sum } = arithmeticIn(working);
    const exact = arithmeticIn("float64");
    const rows = reducedShape(logits.shape, [axis]);
    const labels = reshapeView(given, rows);
    const isKept = exact.row("notEqual", labels, ignoreIndex);
    const positions = readLabels(op, "a label", exact.row("where", isKept, labels, 0), logits.shape[axis]);
    const picked = viewOf(takeAlongAxis(new NDArray(logits), new NDArray(positions), { axis }));
    const labelWeights = row("where", isKept, weight ? gatherAlong(op, weight, 0, positions) : 1, 0);

    const peaks = reduce("max", working, [logits], [axis], rows);
    const sums = sum(mapAuxiliary("shiftedExp", working, logits, peaks), [axis]);
    const logSums = row("log", sums);
    const surprise = (scores: View) => row("subtract", logSums, row("subtract", scores, peaks));
    let losses = row("multiplyNoNan", row("multiply", labelWeights, 1 - labelSmoothing), surprise(picked));
    if (labelSmoothing > 0) {
      const spread = sum(row("multiplyNoNan", evenShares(logits, weight, params), surprise(logits)), [axis]);
      losses = row("where", isKept, row("add", losses, spread), 0);
    }
    const loss = reduceLosses(
      logits,
      reshapeView(losses, given.shape),
      reduction,
      totalOf(logits, labelWeights),
    );
    return [loss, peaks, sums, castView(exact.row("where", isKept, positions, -1), "int32"), labelWeights];
  },
  {
    gradient: {
      save: ([logits, , ...weight], [, ...ofRows]) => [logits, ...ofRows, ...weight],
      pull([g, , ofSums], saved, params, [, , ofWeight]) {
        if (ofWeight?.isWanted) {
          throw new GradientError(
            `${op}: with class numbers, weight has no gradient; pass stopGradient(weight) to treat it as a constant`,
          );
        }
        return [apply(backwardOp, [g, ofSums, positionsUpTo(saved[0].shape[params.axis]), ...saved], params)];
      },
    },
  },
);

const ofProbabilitiesOp = composite(op, ([logits, given, weight], params: Params) => {
  const { axis, labelSmoothing, reduction } = params;
  const { working } = floatDTypes(logits);
  const { row, sum } = arithmeticIn(working);
  let targets = weight ? row("multiply", given, lyingAlong(weight, axis, logits.ndim)) : given;
  if (labelSmoothing > 0)
    targets = row("add", row("multiply", targets, 1 - labelSmoothing), evenShares(logits, weight, params));
  const logs = viewOf(logSoftmax(new NDArray(castView(logits, working)), { axis }));
  // A class that is masked with −∞ and has no share adds 0, not NaN.
  const losses = row("subtract", 0, sum(row("multiplyNoNan", targets, logs), [axis]));
  return reduceLosses(logits, reshapeView(losses, logits.shape.toSpliced(axis, 1)), reduction);
});

/**
 * The mean of `-logSoftmax(logits)` at each label, in the dtype of `logits`, or float64 for integers.
 *
 * @param labels Class numbers, in the shape of `logits` less the class axis, which may be floats that hold whole
 * numbers. Or probabilities, in the shape of `logits`.
 * @throws {@link IndexError} for a label that is no class, and {@link ShapeError} for labels of any other shape.
 * @example
 * import { crossEntropy } from "@ndkit/nn";
 * crossEntropy([[0, 0], [9, 1]], [1, -100]).item(); // => Math.LN2
 * crossEntropy([[0, -Infinity, 0]], [[1, 0, 0]]).item(); // => Math.LN2
 */
export function crossEntropy<const X extends Operand, R extends LossReduction | undefined = "mean">(
  logits: X,
  labels: Operand,
  options?: WithReduction<CrossEntropyOptions, R>,
): Floats<X, LossShape<R, Unknown>> {
  checkArity(op, arguments, 3);
  checkOptions(op, options, OPTIONS);
  const [scores, targets] = [readReals(op, logits), readReals(op, labels)];
  const given: CrossEntropyOptions = options ?? {};
  const {
    ignoreIndex = -100,
    labelSmoothing = 0,
    weight = null,
    axis: wanted = scores.ndim > 1 ? 1 : 0,
  } = given;
  const axis = normalizeAxis(op, wanted, scores.ndim);
  const params = {
    axis,
    ignoreIndex: checkInteger(op, "ignoreIndex", ignoreIndex),
    labelSmoothing: checkNumber(op, "labelSmoothing", labelSmoothing, "fraction"),
    reduction: readReduction(op, given),
  };
  if (scores.shape[axis] === 0)
    throw new ShapeError(
      `${op}: expected classes along axis ${axis}, received logits of shape ${formatShape(scores.shape)}`,
    );
  const inputs = [scores, targets];
  if (weight !== null)
    inputs.push(checkOnePer(op, "weight", toView(op, weight), scores.shape[axis], "class"));

  const rows = scores.shape.toSpliced(axis, 1);
  if (sameShape(targets.shape, rows)) return new NDArray(apply(ofLabelsOp, inputs, params)[0]);
  if (!sameShape(targets.shape, scores.shape)) {
    const advice = sameShape(targets.shape, scores.shape.slice(0, -1))
      ? "; if the classes come last, pass axis: -1"
      : "";
    throw new ShapeError(
      `${op}: for logits of shape ${formatShape(scores.shape)} with classes along axis ${axis}, expected labels of ` +
        `shape ${formatShape(rows)} or probabilities of the logits' shape, received ${formatShape(targets.shape)}${advice}`,
    );
  }
  if (ignoreIndex >= 0)
    throw new ArgumentError(
      `${op}: ignoreIndex needs class numbers, but received probabilities and ${ignoreIndex}`,
    );
  return new NDArray(apply(ofProbabilitiesOp, inputs, params));
}
