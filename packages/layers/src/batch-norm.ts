import { tree } from "@ndkit/autograd";
import { isParameter } from "@ndkit/autograd/internal";
import { type NDArray, ones, zeros } from "@ndkit/ndarray";
import { batchNorm } from "@ndkit/nn";
import { ArgumentError, checkArity, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkNumber, withoutReplay } from "@ndkit/primitives/internal";
import { formatShape, ShapeError } from "@ndkit/shape";
import { checkChannels, checkForward, isTraining, type Layer, type Mode } from "./layer.ts";
import type { GroupNormOptions } from "./norms.ts";
import { checkDType, scaleAndShift } from "./parameters.ts";

/** The options of {@link BatchNorm1d} and {@link BatchNorm2d}. */
export interface BatchNormOptions extends GroupNormOptions {
  /** The share of each batch's statistics in the running ones. The default is 0.1. */
  readonly momentum?: number;
}

/** What the two classes share. They differ only in the ranks that they take. */
abstract class BatchNorm implements Layer {
  /** `[numFeatures]`. It multiplies each normalised channel. */
  weight: NDArray | undefined;
  /** `[numFeatures]`. It is added last. */
  bias: NDArray | undefined;
  /** A buffer, which each pass in training updates. */
  readonly running_mean: NDArray;
  /** A buffer, of the unbiased variance. */
  readonly running_var: NDArray;
  /** How many batches it has trained on. */
  readonly num_batches_tracked: NDArray = tree.buffer(zeros([], { dtype: "int64" }));
  /** The share of each batch's statistics in the running ones. */
  readonly momentum: number;
  /** Is added to the variance. */
  readonly eps: number;
  private readonly op: string;
  private readonly ranks: readonly number[];

  constructor(op: string, ranks: readonly number[], numFeatures: number, options?: BatchNormOptions) {
    checkOptions(op, options, ["eps", "momentum", "affine", "dtype"]);
    numFeatures = checkInteger(op, "numFeatures", numFeatures, 1);
    const { momentum = 0.1, eps = 1e-5 } = options ?? {};
    const dtype = checkDType(op, options?.dtype);
    [this.weight, this.bias] = scaleAndShift(op, numFeatures, options);
    this.running_mean = tree.buffer(zeros(numFeatures, { dtype }));
    this.running_var = tree.buffer(ones(numFeatures, { dtype }));
    this.momentum = checkNumber(op, "momentum", momentum, "fraction");
    this.eps = checkNumber(op, "eps", eps, "nonnegative");
    this.op = op;
    this.ranks = ranks;
  }

  /** @throws {@link ArgumentError} unless `mode` says whether it is training. */
  forward(x: NDArray, mode?: Mode): NDArray {
    const { op, ranks } = this;
    checkForward(op, arguments);
    const training = isTraining(op, mode);
    const { weight, bias, running_mean: runningMean, running_var: runningVar, momentum, eps } = this;
    if (!ranks.includes(x.ndim))
      throw new ShapeError(`${op}: expected ${ranks.join(" or ")} axes, received ${formatShape(x.shape)}`);
    checkChannels(op, x, runningMean.size);
    if (training && (isParameter(runningMean) || isParameter(runningVar))) {
      throw new ArgumentError(
        `${op}: expected running statistics that are buffers, but one was replaced by an array that an optimiser ` +
          "would change; write to it with assign, or mark the new one with tree.buffer",
      );
    }
    const y = batchNorm(x, { weight, bias, runningMean, runningVar, training, momentum, eps });
    const count = this.num_batches_tracked;
    if (training) withoutReplay(() => count.add(1n, { out: count }));
    return y;
  }
}

/**
 * Standardises each feature of `[batch, numFeatures]` or `[batch, numFeatures, length]`, and then scales and shifts it.
 * Training uses the batch's statistics, and evaluation their running averages.
 *
 * @example
 * import { BatchNorm1d } from "@ndkit/layers";
 * import { array } from "@ndkit/ndarray";
 * const layer = new BatchNorm1d(1, { momentum: 0.5 });
 * layer.forward(array([[1], [5]], { dtype: "float32" }), { training: true });
 * [layer.running_mean.item(), layer.running_var.item()]; // => [1.5, 4.5]
 */
export class BatchNorm1d extends BatchNorm {
  constructor(numFeatures: number, options?: BatchNormOptions) {
    checkArity("BatchNorm1d", arguments, 2);
    super("BatchNorm1d", [2, 3], numFeatures, options);
  }
}

/** As {@link BatchNorm1d}, for each channel of `[batch, numFeatures, height, width]`. */
export class BatchNorm2d extends BatchNorm {
  constructor(numFeatures: number, options?: BatchNormOptions) {
    checkArity("BatchNorm2d", arguments, 2);
    super("BatchNorm2d", [4], numFeatures, options);
  }
}
