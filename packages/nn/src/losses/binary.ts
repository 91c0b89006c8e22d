// Cross-entropy between two classes, of probabilities or of logits.
import { apply, composite, mapRow, unlikely, type View } from "@ndkit/engine";
import { NDArray, type Operand } from "@ndkit/ndarray";
import { firstWhere, toView } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, checkOptions } from "@ndkit/primitives";
import { checkBroadcasts, floatDTypes } from "../arguments.ts";
import { arithmeticIn } from "../arithmetic.ts";
import { type LossFunction, type LossOptions, readPair, readReduction, reduceLosses } from "./reduction.ts";

// PyTorch's bounds, which keep the loss and its gradient finite at probabilities of 0 and 1.
const LEAST_LOG = -100;
const LEAST_VARIANCE = Math.fround(1e-12);

/** The options of {@link binaryCrossEntropy}. */
export interface BinaryCrossEntropyOptions extends LossOptions {
  /** Multiplies each item's loss. It broadcasts to the input's shape. */
  readonly weight?: Operand | null;
}

/** The options of {@link binaryCrossEntropyWithLogits}. */
export interface BinaryCrossEntropyWithLogitsOptions extends BinaryCrossEntropyOptions {
  /** Multiplies the loss of the positive class. It broadcasts to the input's shape. */
  readonly posWeight?: Operand | null;
}

function readWeight(op: string, name: string, weight: Operand | null | undefined, { shape }: View): View[] {
  return weight == null ? [] : [checkBroadcasts(op, name, toView(op, weight), shape, "the input's shape")];
}

function weighted(input: View, losses: View, [weight]: readonly View[]): View {
  return weight ? mapRow("multiply", floatDTypes(input).working, losses, weight) : losses;
}

function checkProbabilities(name: string, view: View, advice = ""): void {
  const { row } = arithmeticIn(floatDTypes(view).working);
  const isOutside = row("notEqual", row("clip", view, 0, 1), view);
  if (!unlikely(isOutside)) return;
  const wrong = firstWhere(view, isOutside);
  throw new ArgumentError(
    `binaryCrossEntropy: expected the ${name} to hold probabilities from 0 to 1, received ${wrong}${advice}`,
  );
}

/** The bounded logarithms of `p` and `1 − p`. */
function logsOf(p: View): View[] {
  const { row } = arithmeticIn(floatDTypes(p).working);
  return [row("log", p), row("log1p", row("negative", p))].map((logs) => row("maximum", logs, LEAST_LOG));
}

const ofProbabilitiesOp = composite(
  "binaryCrossEntropy",
  ([p, target]) => {
    checkProbabilities("input", p, "; binaryCrossEntropyWithLogits takes logits");
    checkProbabilities("target", target);
    const { row } = arithmeticIn(floatDTypes(p).working);
    const [ofOne, ofZero] = logsOf(p);
    return row(
      "subtract",
      row("multiply", row("subtract", target, 1), ofZero),
      row("multiply", target, ofOne),
    );
  },
  {
    gradient: {
      save: (inputs) => inputs,
      pull([g], [p, target], _, [ofP, ofTarget]) {
        const { row } = arithmeticIn(floatDTypes(p).working);
        const variances = () => row("maximum", row("multiply", p, row("subtract", 1, p)), LEAST_VARIANCE);
        return [
          ofP.isWanted
            ? row("multiply", g, row("divide", row("subtract", p, target), variances()))
            : undefined,
          ofTarget.isWanted ? row("multiply", g, row("subtract", ...logsOf(p).reverse())) : undefined,
        ];
      },
    },
  },
);

/**
 * The mean of `-(target × log(input) + (1 - target) × log(1 - input))`, where neither logarithm goes below -100.
 * It has the dtype of `input`.
 *
 * @throws {@link ShapeError} unless the two have one shape, and {@link ArgumentError} for an item outside `[0, 1]`.
 * @example
 * import { binaryCrossEntropy } from "@ndkit/nn";
 * binaryCrossEntropy([0.5, 0], [1, 1], { reduction: "none" }).toArray(); // => [Math.LN2, 100]
 */
export const binaryCrossEntropy: LossFunction<BinaryCrossEntropyOptions> = function (input, target, options) {
  const op = "binaryCrossEntropy";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["weight", "reduction"]);
  const pair = readPair(op, input, target);
  const [reduction, weight] = [
    readReduction(op, options),
    readWeight(op, "weight", options?.weight, pair[0]),
  ];
  const losses = apply(ofProbabilitiesOp, pair, undefined);
  return new NDArray(reduceLosses(pair[0], weighted(pair[0], losses, weight), reduction));
};

/** −log σ(x) and −log σ(−x), which are softplus of −x and of x. They share all but a last step. */
function lossesOfClasses(logits: View): View[] {
  const { row } = arithmeticIn(floatDTypes(logits).working);
  const shared = row("log1p", row("exp", row("negative", row("abs", logits))));
  return [row("subtract", shared, row("minimum", logits, 0)), row("add", shared, row("maximum", logits, 0))];
}

/** Each class has a term of its own, so that nothing cancels, and one with no share counts for nothing even at ±∞. */
const ofLogitsOp = composite(
  "binaryCrossEntropyWithLogits",
  ([logits, target, ...posWeight]) => {
    const { row } = arithmeticIn(floatDTypes(logits).working);
    const [ofOne, ofZero] = lossesOfClasses(logits);
    return row(
      "add",
      row("multiplyNoNan", row("subtract", 1, target), ofZero),
      row("multiplyNoNan", weighted(logits, target, posWeight), ofOne),
    );
  },
  {
    // The shared form has a kink at 0, which would spoil a second derivative there.
    gradient: {
      save: (inputs) => inputs,
      pull([g], [logits, target, ...posWeight], _, infos) {
        const { row } = arithmeticIn(floatDTypes(logits).working);
        const negated = row("negative", logits);
        const softplus = (x: View) => row("softplus", x, 1, Infinity);
        const slopes = [
          () =>
            row(
              "subtract",
              row("multiplyNoNan", row("subtract", 1, target), row("sigmoid", logits)),
              row("multiplyNoNan", weighted(logits, target, posWeight), row("sigmoid", negated)),
            ),
          () => row("subtract", weighted(logits, softplus(negated), posWeight), softplus(logits)),
          () => row("multiplyNoNan", target, softplus(negated)),
        ];
        return infos.map(({ isWanted }, i) => (isWanted ? row("multiplyNoNan", g, slopes[i]()) : undefined));
      },
    },
  },
);

/**
 * {@link binaryCrossEntropy} of `sigmoid(input)`, accurate for logits of any size. It has the dtype of `input`, or
 * float64 for integers.
 *
 * @throws {@link ShapeError} unless the two have one shape.
 * @example
 * import { binaryCrossEntropyWithLogits } from "@ndkit/nn";
 * binaryCrossEntropyWithLogits([0, -1000], [1, 1], { reduction: "none" }).toArray(); // => [Math.LN2, 1000]
 */
export const binaryCrossEntropyWithLogits: LossFunction<BinaryCrossEntropyWithLogitsOptions> = function (
  input,
  target,
  options,
) {
  const op = "binaryCrossEntropyWithLogits";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["weight", "posWeight", "reduction"]);
  const pair = readPair(op, input, target);
  const [reduction, weight] = [
    readReduction(op, options),
    readWeight(op, "weight", options?.weight, pair[0]),
  ];
  const losses = apply(
    ofLogitsOp,
    [...pair, ...readWeight(op, "posWeight", options?.posWeight, pair[0])],
    undefined,
  );
  return new NDArray(reduceLosses(pair[0], weighted(pair[0], losses, weight), reduction));
};
