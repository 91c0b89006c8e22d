// Learning rates that change. A schedule has no state, so a restored optimiser carries on where it was.

import { checkArity, checkInteger, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";

/** The learning rate after so many steps. The first step uses that of 0. */
export type Schedule = (step: number) => number;

/** The options of {@link cosineDecay} and {@link linearDecay}. */
export interface DecayOptions {
  /** The rate that it reaches, and then keeps. The default is 0. */
  readonly end?: number;
}

/** The options of {@link exponentialDecay}. */
export interface ExponentialDecayOptions {
  /** How many steps pass between changes. The default is 1. */
  readonly every?: number;
}

/** @param curve Falls from 1 to 0 as its argument goes from 0 to 1. */
function decay(
  op: string,
  rate: number,
  steps: number,
  options: DecayOptions | undefined,
  curve: (done: number) => number,
): Schedule {
  checkOptions(op, options, ["end"]);
  checkNumber(op, "rate", rate, "nonnegative");
  steps = checkInteger(op, "steps", steps, 1);
  const end = checkNumber(op, "end", options?.end ?? 0, "nonnegative");
  return (step) => end + (rate - end) * curve(Math.min(step / steps, 1));
}

/**
 * From `rate` to `end` in `steps` steps, along half a wave of a cosine.
 *
 * @example
 * import { cosineDecay } from "@ndkit/optim";
 * [0, 50, 100, 200].map(cosineDecay(1, 100)); // => [1, 0.5, 0, 0]
 */
export function cosineDecay(rate: number, steps: number, options?: DecayOptions): Schedule {
  checkArity("cosineDecay", arguments, 3);
  return decay("cosineDecay", rate, steps, options, (done) => (1 + Math.cos(Math.PI * done)) / 2);
}

/** From `rate` to `end` in `steps` steps, along a line. */
export function linearDecay(rate: number, steps: number, options?: DecayOptions): Schedule {
  checkArity("linearDecay", arguments, 3);
  return decay("linearDecay", rate, steps, options, (done) => 1 - done);
}

/**
 * `rate`, multiplied by `factor` after every `every` steps: PyTorch's `StepLR` and `ExponentialLR`.
 *
 * @example
 * import { exponentialDecay } from "@ndkit/optim";
 * [0, 9, 10, 20].map(exponentialDecay(1, 0.5, { every: 10 })); // => [1, 1, 0.5, 0.25]
 */
export function exponentialDecay(rate: number, factor: number, options?: ExponentialDecayOptions): Schedule {
  const op = "exponentialDecay";
  checkArity(op, arguments, 3);
  checkOptions(op, options, ["every"]);
  checkNumber(op, "rate", rate, "nonnegative");
  checkNumber(op, "factor", factor, "nonnegative");
  const every = checkInteger(op, "every", options?.every ?? 1, 1);
  return (step) => rate * factor ** Math.floor(step / every);
}

/**
 * Rises along a line for `steps` steps to the first rate of `schedule`, which then begins.
 *
 * @example
 * import { linearDecay, warmup } from "@ndkit/optim";
 * [0, 1, 2, 3, 4, 5].map(warmup(linearDecay(1, 2), 3)); // => [0.25, 0.5, 0.75, 1, 0.5, 0]
 */
export function warmup(schedule: number | Schedule, steps: number): Schedule {
  const op = "warmup";
  checkArity(op, arguments, 2);
  steps = checkInteger(op, "steps", steps, 0);
  const after = typeof schedule === "function" ? schedule : () => schedule;
  const peak = checkNumber(op, "the rate", after(0), "nonnegative");
  return (step) => (step < steps ? (peak * (step + 1)) / (steps + 1) : after(step - steps));
}
