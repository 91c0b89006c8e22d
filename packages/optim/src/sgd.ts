import { ArgumentError, checkArity, checkFlag, checkOptions } from "@ndkit/primitives";
import { checkNumber } from "@ndkit/primitives/internal";
import {
  COMMON_OPTIONS,
  defineUpdate,
  makeOptimiser,
  type Optimiser,
  type OptimiserOptions,
} from "./optimiser.ts";

/** The options of {@link sgd}. */
export interface SgdOptions extends OptimiserOptions {
  /** The share of the last step that carries on. The default is 0. */
  readonly momentum?: number;
  /** The share of each gradient after the first that the momentum leaves out. The default is 0. */
  readonly dampening?: number;
  /** Whether to look ahead by the momentum. */
  readonly nesterov?: boolean;
}

const op = "sgd";

const update = defineUpdate(
  op,
  (row, inputs, flags: { decays: boolean; hasMomentum: boolean; nesterov: boolean }) => {
    const [parameter, given, previous] = inputs;
    const [rate, decay, momentum, share] = inputs.slice(-4);
    const descend = (direction: typeof given) => row("subtract", parameter, row("multiply", direction, rate));
    const gradient = flags.decays ? row("add", given, row("multiply", parameter, decay)) : given;
    if (!flags.hasMomentum) return [descend(gradient)];
    const velocity = row("add", row("multiply", previous, momentum), row("multiply", gradient, share));
    return [
      descend(flags.nesterov ? row("add", gradient, row("multiply", velocity, momentum)) : velocity),
      velocity,
    ];
  },
);

/**
 * Stochastic gradient descent on the arrays of a tree, as PyTorch's `SGD`. Its state has `momentum` only if that is used.
 *
 * @example
 * import { array } from "@ndkit/ndarray";
 * import { sgd } from "@ndkit/optim";
 * const params = { w: array([1, 2]) };
 * sgd(params, { learningRate: 0.5, momentum: 0.9 }).step({ w: array([1, -1]) });
 * params.w.toArray(); // => [0.5, 2.5]
 */
export function sgd<Params>(params: Params, options?: SgdOptions): Optimiser<Params, never> {
  checkArity(op, arguments, 2);
  checkOptions(op, options, [...COMMON_OPTIONS, "momentum", "dampening", "nesterov"]);
  const [decay, momentum, dampening] = (["weightDecay", "momentum", "dampening"] as const).map((name) =>
    checkNumber(op, name, options?.[name] ?? 0, "nonnegative"),
  );
  const nesterov = checkFlag(op, "nesterov", options?.nesterov);
  if (nesterov && (momentum === 0 || dampening !== 0)) {
    throw new ArgumentError(
      `${op}: nesterov needs a momentum and no dampening, received ${momentum} and ${dampening}`,
    );
  }
  return makeOptimiser(op, params, options, {
    update,
    flags: { decays: decay !== 0, hasMomentum: momentum !== 0, nesterov },
    slots: momentum === 0 ? [] : ["momentum"],
    scalars: (rate, step) => [rate, decay, momentum, step === 1 ? 1 : 1 - dampening],
  });
}
