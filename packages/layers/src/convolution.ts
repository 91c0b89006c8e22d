import type { NDArray } from "@ndkit/ndarray";
import { type ConvOptions, type ConvTransposeOptions, conv1d, conv2d, convTranspose2d } from "@ndkit/nn";
import {
  ArgumentError,
  checkArity,
  checkFlag,
  checkInteger,
  checkOptions,
  describe,
} from "@ndkit/primitives";
import { checkForward, type Layer, type Mode } from "./layer.ts";
import type { LinearOptions } from "./linear.ts";
import { checkDivisible, RANDOM_PARAMETER_OPTIONS, weightAndBias } from "./parameters.ts";

/** The options of {@link Conv1d} and {@link Conv2d}. Stride, padding and dilation are checked when the layer runs. */
export interface ConvLayerOptions extends LinearOptions, Omit<ConvOptions, "bias"> {}

/** The options of {@link ConvTranspose2d}. */
export interface ConvTransposeLayerOptions extends LinearOptions, Omit<ConvTransposeOptions, "bias"> {}

const OPTIONS = ["stride", "padding", "dilation", "groups", "bias", ...RANDOM_PARAMETER_OPTIONS];

function kernelShape(op: string, size: number | readonly number[], axes: number): number[] {
  const lengths: readonly unknown[] = Array.isArray(size) ? size : new Array(axes).fill(size);
  if (lengths.length === axes) return lengths.map((length) => checkInteger(op, "kernelSize", length, 1));
  throw new ArgumentError(
    `${op}: kernelSize must be a number or a list of ${axes}, received ${describe(size)}`,
  );
}

function build<Options extends LinearOptions & { readonly groups?: number }>(
  op: string,
  [inChannels, outChannels]: [number, number],
  kernel: number[],
  options: Options,
  isTransposed = false,
) {
  const { bias, rng, dtype, ...geometry } = options;
  const { groups = 1 } = options;
  const inPerGroup = checkDivisible(op, "inChannels", inChannels, "groups", groups);
  const outPerGroup = checkDivisible(op, "outChannels", outChannels, "groups", groups);
  const channels = isTransposed ? [inChannels, outPerGroup] : [outChannels, inPerGroup];
  const biases = checkFlag(op, "bias", bias, true) ? outChannels : undefined;
  return [...weightAndBias(op, [...channels, ...kernel], biases, { rng, dtype }), geometry] as const;
}

/** A convolution over `[batch, inChannels, length]`, as `conv1d` does it. */
export class Conv1d implements Layer {
  /** `[outChannels, inChannels / groups, kernelSize]`. */
  weight: NDArray;
  /** `[outChannels]`, unless the option `bias` was false. */
  bias: NDArray | undefined;
  /** The options that it passes to the convolution. */
  readonly geometry: Omit<ConvOptions, "bias">;

  constructor(inChannels: number, outChannels: number, kernelSize: number, options: ConvLayerOptions = {}) {
    const op = "Conv1d";
    checkArity(op, arguments, 4);
    checkOptions(op, options, OPTIONS);
    const kernel = kernelShape(op, kernelSize, 1);
    [this.weight, this.bias, this.geometry] = build(op, [inChannels, outChannels], kernel, options);
  }

  /** Convolves `x` with `weight`, and adds `bias`. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward("Conv1d", arguments);
    return conv1d(x, this.weight, { ...this.geometry, bias: this.bias });
  }
}

/**
 * A convolution over `[batch, inChannels, height, width]`, as `conv2d` does it.
 *
 * @example
 * import { Conv2d } from "@ndkit/layers";
 * import { ones } from "@ndkit/ndarray";
 * const images = ones([1, 3, 32, 32], { dtype: "float32" });
 * new Conv2d(3, 8, 3, { stride: 2, padding: 1 }).forward(images).shape; // => [1, 8, 16, 16]
 */
export class Conv2d implements Layer {
  /** `[outChannels, inChannels / groups, height, width]`. */
  weight: NDArray;
  /** `[outChannels]`, unless the option `bias` was false. */
  bias: NDArray | undefined;
  /** The options that it passes to the convolution. */
  readonly geometry: Omit<ConvOptions, "bias">;

  constructor(
    inChannels: number,
    outChannels: number,
    kernelSize: number | readonly [number, number],
    options: ConvLayerOptions = {},
  ) {
    const op = "Conv2d";
    checkArity(op, arguments, 4);
    checkOptions(op, options, OPTIONS);
    const kernel = kernelShape(op, kernelSize, 2);
    [this.weight, this.bias, this.geometry] = build(op, [inChannels, outChannels], kernel, options);
  }

  /** Convolves `x` with `weight`, and adds `bias`. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward("Conv2d", arguments);
    return conv2d(x, this.weight, { ...this.geometry, bias: this.bias });
  }
}

/** A transposed convolution over `[batch, inChannels, height, width]`, as `convTranspose2d` does it. */
export class ConvTranspose2d implements Layer {
  /** `[inChannels, outChannels / groups, height, width]`. */
  weight: NDArray;
  /** `[outChannels]`, unless the option `bias` was false. */
  bias: NDArray | undefined;
  /** The options that it passes to the convolution. */
  readonly geometry: Omit<ConvTransposeOptions, "bias">;

  constructor(
    inChannels: number,
    outChannels: number,
    kernelSize: number | readonly [number, number],
    options: ConvTransposeLayerOptions = {},
  ) {
    const op = "ConvTranspose2d";
    checkArity(op, arguments, 4);
    checkOptions(op, options, [...OPTIONS, "outputPadding"]);
    const kernel = kernelShape(op, kernelSize, 2);
    [this.weight, this.bias, this.geometry] = build(op, [inChannels, outChannels], kernel, options, true);
  }

  /** Convolves `x` with `weight`, and adds `bias`. */
  forward(x: NDArray, _mode?: Mode): NDArray {
    checkForward("ConvTranspose2d", arguments);
    return convTranspose2d(x, this.weight, { ...this.geometry, bias: this.bias });
  }
}
