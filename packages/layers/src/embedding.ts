import type { NDArray } from "@ndkit/ndarray";
import { embedding } from "@ndkit/nn";
import { ArgumentError, checkArity, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkForward, type Layer, type Mode } from "./layer.ts";
import { checkDType, checkRng, RANDOM_PARAMETER_OPTIONS, type RandomParameterOptions } from "./parameters.ts";

const op = "Embedding";

/** The options of {@link Embedding}. */
export interface EmbeddingOptions extends RandomParameterOptions {
  /** A row that begins as zeros, and gets no gradient. A negative one counts from the end. */
  readonly paddingIdx?: number;
}

/**
 * A table of vectors, which begin as standard normal draws. `forward` gives the row for each index.
 *
 * @example
 * import { Embedding } from "@ndkit/layers";
 * import { array } from "@ndkit/ndarray";
 * new Embedding(100, 8).forward(array([[5, 0, 99]], { dtype: "int32" })).shape; // => [1, 3, 8]
 */
export class Embedding implements Layer {
  /** `[numEmbeddings, embeddingDim]`. */
  weight: NDArray;
  /** The row that gets no gradient, if any. */
  readonly paddingIdx: number | undefined;

  constructor(numEmbeddings: number, embeddingDim: number, options?: EmbeddingOptions) {
    checkArity(op, arguments, 3);
    checkOptions(op, options, ["paddingIdx", ...RANDOM_PARAMETER_OPTIONS]);
    const rows = checkInteger(op, "numEmbeddings", numEmbeddings, 1);
    const shape = [rows, checkInteger(op, "embeddingDim", embeddingDim, 1)];
    const given = options?.paddingIdx;
    const padding = given === undefined ? given : checkInteger(op, "paddingIdx", given, -rows);
    if (padding !== undefined && padding >= rows)
      throw new ArgumentError(`${op}: paddingIdx must be less than ${rows}, received ${padding}`);
    this.weight = checkRng(op, options?.rng).normal({ shape, dtype: checkDType(op, options?.dtype) });
    this.paddingIdx = padding;
    if (padding !== undefined) this.weight.at(padding).fill(0);
  }

  /** @throws {@link IndexError} for an index that is negative, fractional or too great. */
  forward(indices: NDArray, _mode?: Mode): NDArray {
    checkForward(op, arguments);
    return embedding(indices, this.weight, { paddingIdx: this.paddingIdx });
  }
}
