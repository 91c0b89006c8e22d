import type { NDArray } from "@ndkit/ndarray";
import { dropout } from "@ndkit/nn";
import { checkArity, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import type { Generator } from "@ndkit/random";
import { checkForward, isTraining, type Layer, type Mode } from "./layer.ts";
import { checkRng } from "./parameters.ts";

const op = "Dropout";

/** The options of {@link Dropout}. */
export interface DropoutOptions {
  /** Chooses the items. The layer keeps it, so a checkpoint saves it. Without one, they differ on every run. */
  readonly rng?: Generator;
}

/**
 * In training, sets each item to 0 with probability `p`, and divides the others by `1 - p`. In evaluation it changes nothing.
 *
 * @example
 * import { Dropout } from "@ndkit/layers";
 * import { ones } from "@ndkit/ndarray";
 * const layer = new Dropout(0.5);
 * layer.forward(ones(1000), { training: true }).max().item(); // => 2
 * layer.forward(ones(2), { training: false }).toArray(); // => [1, 1]
 */
export class Dropout implements Layer {
  /** The probability that an item is set to 0. */
  readonly p: number;
  /** Chooses the items. */
  readonly rng: Generator;

  constructor(p = 0.5, options?: DropoutOptions) {
    checkArity(op, arguments, 2);
    checkOptions(op, options, ["rng"]);
    this.p = checkNumber(op, "p", p, "fraction");
    this.rng = checkRng(op, options?.rng);
  }

  /** @throws {@link ArgumentError} unless `mode` says whether it is training. */
  forward(x: NDArray, mode?: Mode): NDArray {
    checkForward(op, arguments);
    return dropout(x, this.p, { rng: this.rng, training: isTraining(op, mode) });
  }
}
