import { apply, composite } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { floatDTypes } from "../arguments.ts";
import { arithmeticIn } from "../arithmetic.ts";
import {
  type LossFunction,
  type LossOptions,
  type LossReduction,
  readPair,
  readReduction,
  reduceLosses,
} from "./reduction.ts";

/** The options of {@link huberLoss}. */
export interface HuberLossOptions extends LossOptions {
  /** The size of error at which the loss turns from a square to a line. The default is 1. */
  readonly delta?: number;
}

const mseOp = composite("mseLoss", ([input, target], reduction: LossReduction) => {
  const { row } = arithmeticIn(floatDTypes(input).working);
  return reduceLosses(input, row("square", row("subtract", input, target)), reduction);
});

/**
 * The mean of `(input - target)²`, in the dtype of `input`, or float64 for integers.
 *
 * @throws {@link ShapeError} unless the two have one shape.
 * @example
 * import { mseLoss } from "@ndkit/nn";
 * mseLoss([1, 5], [0, 2]).item(); // => 5
 */
export const mseLoss: LossFunction<LossOptions> = function (input, target, options) {
  const op = "mseLoss";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["reduction"]);
  return new NDArray(apply(mseOp, readPair(op, input, target), readReduction(op, options)));
};

const huberOp = composite(
  "huberLoss",
  ([input, target], { reduction, delta }: Required<HuberLossOptions>) => {
    const { row } = arithmeticIn(floatDTypes(input).working);
    const errors = row("subtract", input, target);
    const slopes = row("clip", errors, -delta, delta);
    return reduceLosses(
      input,
      row("multiply", slopes, row("subtract", errors, row("multiply", slopes, 0.5))),
      reduction,
    );
  },
);

/**
 * The mean of `e² / 2` for each error `e` up to `delta` in size, and of `delta × (|e| - delta / 2)` for a larger one.
 * It has the dtype of `input`, or float64 for integers.
 *
 * @throws {@link ShapeError} unless the two have one shape.
 * @example
 * import { huberLoss } from "@ndkit/nn";
 * huberLoss([0.5, 3], [0, 0], { reduction: "none" }).toArray(); // => [0.125, 2.5]
 */
export const huberLoss: LossFunction<HuberLossOptions> = function (input, target, options) {
  const op = "huberLoss";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["reduction", "delta"]);
  const { delta = 1 } = options ?? {};
  const params = {
    reduction: readReduction(op, options),
    delta: checkNumber(op, "delta", delta, "positive"),
  };
  return new NDArray(apply(huberOp, readPair(op, input, target), params));
};
