// Adam (Kingma and Ba, 2015), and AdamW, which decays the weights apart from the gradient (Loshchilov and Hutter, 2019).

import { ArgumentError, checkArity, checkOptions, describe } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import {
  COMMON_OPTIONS,
  defineUpdate,
  makeOptimiser,
  type Optimiser,
  type OptimiserOptions,
} from "./optimiser.ts";

/** The options of {@link adam} and {@link adamW}. */
export interface AdamOptions extends OptimiserOptions {
  /** How much of the mean gradient, and of the mean square, each step keeps. The default is `[0.9, 0.999]`. */
  readonly betas?: readonly [number, number];
  /** What is added to the root of the mean square. The default is 1e-8. */
  readonly eps?: number;
}

const update = defineUpdate("adam", (row, inputs, decayed: "nothing" | "gradient" | "weights") => {
  const [parameter, given, first, second, stepSize, decay, share1, beta2, share2, correction, eps] = inputs;
  const gradient = decayed === "gradient" ? row("add", given, row("multiply", parameter, decay)) : given;
  const mean = row("add", first, row("multiply", row("subtract", gradient, first), share1));
  const square = row(
    "add",
    row("multiply", second, beta2),
    row("multiply", row("multiply", gradient, share2), gradient),
  );
  const root = row("add", row("multiply", row("sqrt", square), correction), eps);
  const start = decayed === "weights" ? row("multiply", parameter, decay) : parameter;
  return [row("subtract", start, row("multiply", row("divide", mean, root), stepSize)), mean, square];
});

function makeAdam<Params>(op: "adam" | "adamW", params: Params, options: AdamOptions | undefined) {
  checkOptions(op, options, [...COMMON_OPTIONS, "betas", "eps"]);
  const isDecoupled = op === "adamW";
  const { betas = [0.9, 0.999], eps = 1e-8, weightDecay = isDecoupled ? 0.01 : 0 } = options ?? {};
  if (!Array.isArray(betas) || betas.length !== 2)
    throw new ArgumentError(`${op}: betas must be a list of two numbers, received ${describe(betas)}`);
  const [beta1, beta2] = betas.map((beta, i) => checkNumber(op, `betas[${i}]`, beta, "belowOne"));
  checkNumber(op, "eps", eps, "nonnegative");
  const decay = checkNumber(op, "weightDecay", weightDecay, "nonnegative");
  return makeOptimiser(op, params, options, {
    update,
    flags: decay === 0 ? "nothing" : isDecoupled ? "weights" : "gradient",
    slots: ["firstMoment", "secondMoment"],
    scalars: (rate, step) => [
      rate / (1 - beta1 ** step),
      isDecoupled ? 1 - rate * decay : decay,
      1 - beta1,
      beta2,
      1 - beta2,
      1 / Math.sqrt(1 - beta2 ** step),
      eps,
    ],
  });
}

/**
 * Adam on the arrays of a tree, as in PyTorch: `weightDecay` adds to the gradient. The moments of 16-bit floats are float32.
 *
 * @example
 * import { array } from "@ndkit/ndarray";
 * import { adam } from "@ndkit/optim";
 * const w = array([1, 1]);
 * adam(w, { learningRate: 0.25, eps: 0 }).step(array([8, -2]));
 * w.round({ decimals: 6 }).toArray(); // => [0.75, 1.25]
 */
export function adam<Params>(
  params: Params,
  options?: AdamOptions,
): Optimiser<Params, "firstMoment" | "secondMoment"> {
  checkArity("adam", arguments, 2);
  return makeAdam("adam", params, options);
}

/** As {@link adam}, but each step shrinks the weights by `learningRate × weightDecay` of themselves. */
export function adamW<Params>(
  params: Params,
  options?: AdamOptions,
): Optimiser<Params, "firstMoment" | "secondMoment"> {
  checkArity("adamW", arguments, 2);
  return makeAdam("adamW", params, options);
}
