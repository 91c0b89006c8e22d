import type { NDArray } from "@ndkit/ndarray";
import { linear } from "@ndkit/nn";
import { checkArity, checkFlag, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkForward, type Layer, type Mode } from "./layer.ts";
import { RANDOM_PARAMETER_OPTIONS, type RandomParameterOptions, weightAndBias } from "./parameters.ts";

const op = "Linear";

/** The options of {@link Linear}. */
export interface LinearOptions extends RandomParameterOptions {
  /** Whether the layer has a bias. The default is true. */
  readonly bias?: boolean;
}

/**
 * A dense layer, from `[..., inFeatures]` to `[..., outFeatures]`.
 *
 * @example
 * import { Linear } from "@ndkit/layers";
 * import { ones } from "@ndkit/ndarray";
 * new Linear(784, 10).forward(ones([32, 784], { dtype: "float32" })).shape; // => [32, 10]
 */
export class Linear implements Layer {
  /** `[outFeatures, inFeatures]`. */
  weight: NDArray;
  /** `[outFeatures]`, unless the option `bias` was false. */
  bias: NDArray | undefined;

  constructor(inFeatures: number, outFeatures: number, options?: LinearOptions) {
    checkArity(op, arguments, 3);
    checkOptions(op, options, ["bias", ...RANDOM_PARAMETER_OPTIONS]);
    inFeatures = checkInteger(op, "inFeatures", inFeatures, 1);
    outFeatures = checkInteger(op, "outFeatures", outFeatures, 1);
    const biases = checkFlag(op, "bias", options?.bias, true) ? outFeatures : undefined;
    [this.weight, this.bias] = weightAndBias(op, [outFeatures, inFeatures], biases, options);
  }

  /** `x @ weight.T + bias`, over the last axis of `x`. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward(op, arguments);
    return linear(x, this.weight, { bias: this.bias });
  }
}
