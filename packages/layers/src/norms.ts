// The normalisations that keep no statistics, and so are the same in training and evaluation.

import { type NDArray, ones, zeros } from "@ndkit/ndarray";
import { groupNorm, layerNorm, rmsNorm } from "@ndkit/nn";
import { ArgumentError, checkArity, checkFlag, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import { formatShape, ShapeError, sameShape } from "@ndkit/shape";
import { checkChannels, checkForward, type Layer, type Mode } from "./layer.ts";
import { checkDivisible, checkDType, type ParameterOptions, scaleAndShift } from "./parameters.ts";

/** The options of {@link RMSNorm}. */
export interface RMSNormOptions extends ParameterOptions {
  /** Is added to the variance. The default is 1e-5, but in `RMSNorm` that of `rmsNorm`. */
  readonly eps?: number;
  /** Whether it has parameters. The default is true. */
  readonly elementwiseAffine?: boolean;
}

/** The options of {@link LayerNorm}. */
export interface LayerNormOptions extends RMSNormOptions {
  /** Whether the layer has a bias beside its weight. The default is true. */
  readonly bias?: boolean;
}

/** The options of {@link GroupNorm}. */
export interface GroupNormOptions extends ParameterOptions {
  /** Is added to the variance. The default is 1e-5. */
  readonly eps?: number;
  /** Whether each channel has a weight and a bias. The default is true. */
  readonly affine?: boolean;
}

function checkNormalizedShape(op: string, shape: number | readonly number[]): number[] {
  const lengths = [shape].flat().map((length) => checkInteger(op, "normalizedShape", length, 1));
  if (lengths.length > 0) return lengths;
  throw new ArgumentError(`${op}: normalizedShape must have at least one length, received []`);
}

/** The last axes of `x`, which must have these lengths. */
function lastAxes(op: string, x: NDArray, lengths: readonly number[]): number[] {
  if (sameShape(x.shape.slice(-lengths.length), lengths)) return lengths.map((_, i) => i - lengths.length);
  throw new ShapeError(
    `${op}: expected a shape that ends in ${formatShape(lengths)}, received ${formatShape(x.shape)}`,
  );
}

/**
 * Standardises over the last axes, whose lengths are `normalizedShape`, and then scales and shifts each item.
 *
 * @example
 * import { LayerNorm } from "@ndkit/layers";
 * import { array } from "@ndkit/ndarray";
 * new LayerNorm(2, { eps: 0 }).forward(array([[1, 5]])).toArray(); // => [[-1, 1]]
 */
export class LayerNorm implements Layer {
  /** Multiplies the normalised items. */
  weight: NDArray | undefined;
  /** Is added last. */
  bias: NDArray | undefined;
  /** The lengths of the last axes, over which it normalises. */
  readonly normalizedShape: readonly number[];
  /** Is added to the variance. */
  readonly eps: number;

  constructor(normalizedShape: number | readonly number[], options?: LayerNormOptions) {
    const op = "LayerNorm";
    checkArity(op, arguments, 2);
    checkOptions(op, options, ["eps", "elementwiseAffine", "bias", "dtype"]);
    const [shape, dtype] = [checkNormalizedShape(op, normalizedShape), checkDType(op, options?.dtype)];
    const isAffine = checkFlag(op, "elementwiseAffine", options?.elementwiseAffine, true);
    const hasBias = checkFlag(op, "bias", options?.bias, true);
    this.weight = isAffine ? ones(shape, { dtype }) : undefined;
    this.bias = isAffine && hasBias ? zeros(shape, { dtype }) : undefined;
    this.normalizedShape = shape;
    this.eps = checkNumber(op, "eps", options?.eps ?? 1e-5, "nonnegative");
  }

  /** Normalises `x`, in the same way in training and in evaluation. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward("LayerNorm", arguments);
    const { weight, bias, eps } = this;
    return layerNorm(x, { weight, bias, eps, axis: lastAxes("LayerNorm", x, this.normalizedShape) });
  }
}

/** Divides by the root mean square over the last axes, whose lengths are `normalizedShape`, and then scales each item. */
export class RMSNorm implements Layer {
  /** Multiplies the normalised items. */
  weight: NDArray | undefined;
  /** The lengths of the last axes, over which it normalises. */
  readonly normalizedShape: readonly number[];
  /** Is added to the variance. */
  readonly eps: number | undefined;

  constructor(normalizedShape: number | readonly number[], options?: RMSNormOptions) {
    const op = "RMSNorm";
    checkArity(op, arguments, 2);
    checkOptions(op, options, ["eps", "elementwiseAffine", "dtype"]);
    const [shape, dtype] = [checkNormalizedShape(op, normalizedShape), checkDType(op, options?.dtype)];
    if (checkFlag(op, "elementwiseAffine", options?.elementwiseAffine, true))
      this.weight = ones(shape, { dtype });
    this.normalizedShape = shape;
    if (options?.eps !== undefined) this.eps = checkNumber(op, "eps", options.eps, "nonnegative");
  }

  /** Normalises `x`, in the same way in training and in evaluation. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward("RMSNorm", arguments);
    return rmsNorm(x, {
      weight: this.weight,
      eps: this.eps,
      axis: lastAxes("RMSNorm", x, this.normalizedShape),
    });
  }
}

/** Standardises each group of channels of each example in `[batch, numChannels, ...]`, and then scales and shifts each channel. */
export class GroupNorm implements Layer {
  /** Multiplies the normalised items. */
  weight: NDArray | undefined;
  /** Is added last. */
  bias: NDArray | undefined;
  /** How many groups the channels are split into. */
  readonly numGroups: number;
  /** The length of the input's second axis. */
  readonly numChannels: number;
  /** Is added to the variance. */
  readonly eps: number;

  constructor(numGroups: number, numChannels: number, options?: GroupNormOptions) {
    const op = "GroupNorm";
    checkArity(op, arguments, 3);
    checkOptions(op, options, ["eps", "affine", "dtype"]);
    checkDivisible(op, "numChannels", numChannels, "numGroups", numGroups);
    [this.weight, this.bias] = scaleAndShift(op, numChannels, options);
    this.numGroups = numGroups;
    this.numChannels = numChannels;
    this.eps = checkNumber(op, "eps", options?.eps ?? 1e-5, "nonnegative");
  }

  /** Normalises `x`, in the same way in training and in evaluation. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward("GroupNorm", arguments);
    checkChannels("GroupNorm", x, this.numChannels);
    const { weight, bias, eps } = this;
    return groupNorm(x, this.numGroups, { weight, bias, eps });
  }
}
