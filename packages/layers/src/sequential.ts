import type { NDArray } from "@ndkit/ndarray";
import { ArgumentError, describe } from "@ndkit/primitives";
import { checkArray, checkForward, type Layer, type Mode } from "./layer.ts";

const op = "Sequential";

/** A layer, or a function of the input alone. A function may not read the parameters of its model: make it a layer. */
export type Step = Layer | ((x: NDArray) => NDArray);

/**
 * Runs its steps in turn, and passes the mode to each layer. The steps are its fields `0`, `1` and so on. Functions take a
 * number too, so the names are those of a PyTorch model that has modules in their places.
 *
 * @example
 * import { tree } from "@ndkit/autograd";
 * import { Linear, Sequential } from "@ndkit/layers";
 * import { relu } from "@ndkit/nn";
 * const model = new Sequential(new Linear(4, 8), relu, new Linear(8, 1, { bias: false }));
 * [...tree.flatten(model).keys()]; // => ["0.weight", "0.bias", "2.weight"]
 */
export class Sequential implements Layer {
  [index: number]: Step;
  /** The number of steps. */
  readonly length: number;

  constructor(...steps: Step[]) {
    for (const [i, step] of steps.entries()) {
      if (typeof step !== "function" && typeof step?.forward !== "function") {
        const advice = Array.isArray(step) ? "; spread the list" : "";
        throw new ArgumentError(
          `${op}: step ${i} must be a layer or a function, received ${describe(step)}${advice}`,
        );
      }
      this[i] = step;
    }
    this.length = steps.length;
  }

  /** Passes `x` through each step in turn, and gives `mode` to each layer. */
  forward(x: NDArray, mode?: Mode): NDArray {
    checkForward(op, arguments);
    let y = x;
    for (let i = 0; i < this.length; i++) {
      const step = this[i];
      y = checkArray(
        op,
        `the result of step ${i}`,
        typeof step === "function" ? step(y) : step.forward(y, mode),
      );
    }
    return y;
  }
}
