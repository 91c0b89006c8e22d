// What an op is. `apply` treats each of the four kinds in its own way.
import type { Gradient } from "./gradient.ts";
import { Keyed } from "./key.ts";
import type { View } from "./view.ts";

type Evaluate<Params, Result> = (inputs: readonly View[], params: Params) => Result;

/** What a plan can give. */
export type Views = View | readonly View[];

interface Traits<Params, Result> {
  /** It writes to an input. The caller has made sure that this cannot change what it has yet to read. */
  readonly writes?: boolean;
  /** A primitive's answer, or its error, after one of its kernels has failed a check. */
  readonly onFailure?: Evaluate<Params, Result>;
  /** Throws what a composite's checks would, and reads only the inputs that it must. `evaluateAsync` can then defer the rest. */
  readonly precheck?: Evaluate<Params, void>;
  /** A routine's result follows from its arguments alone, so that a plan may keep it as a constant. */
  readonly isPure?: boolean;
  /** A composite that loops over blocks, of which there can be too many for one plan. Each has a plan of its own. */
  readonly isUntraced?: boolean;
  /** A routine that sees to the memory of other devices itself. Any other is refused their arrays. */
  readonly takesAnyDevice?: boolean;
  readonly gradient?: Gradient<Params, Result>;
}

export class Op<Params, Result> extends Keyed {
  readonly name: string;
  readonly kind: "movement" | "primitive" | "composite" | "routine";
  readonly evaluate: Evaluate<Params, Result>;
  readonly traits: Traits<Params, Result>;

  constructor(
    name: string,
    kind: Op<Params, Result>["kind"],
    evaluate: Evaluate<Params, Result>,
    {
      writes = false,
      onFailure,
      precheck,
      isPure = false,
      isUntraced = false,
      takesAnyDevice = false,
      gradient,
    }: Traits<Params, Result> = {},
  ) {
    super();
    this.name = name;
    this.kind = kind;
    this.evaluate = evaluate;
    this.traits = { writes, onFailure, precheck, isPure, isUntraced, takesAnyDevice, gradient };
  }
}

export type AnyOp = Op<unknown, unknown>;

/** An op that gives another view of its input's memory. That is quicker than finding a plan would be. */
export function movement<Params>(name: string, move: Evaluate<Params, View>): Op<Params, View> {
  return new Op(name, "movement", move);
}

/** An op that devices carry out. `lower` runs once for each plan, on placeholders, and emits the plan's jobs. */
export function primitive<Params, Result extends Views>(
  name: string,
  lower: Evaluate<Params, Result>,
  traits?: Pick<Traits<Params, Result>, "writes" | "onFailure">,
): Op<Params, Result> {
  return new Op(name, "primitive", lower, traits);
}

/**
 * An op that is written in other ops. `compose` is traced once for each set of descriptors and params, so its own
 * checks and arithmetic cost nothing from then on, and its temporaries are freed as it goes.
 *
 * It must depend on nothing but its arguments, and may branch on items only through `unlikely`. If it reads items in
 * any other way it is still right, but runs step by step on every call. So it does if `params` holds anything but
 * primitives, functions, {@link Keyed} objects and short lists of those.
 */
export function composite<Params = undefined, Result extends Views = View>(
  name: string,
  compose: Evaluate<Params, Result>,
  traits?: Pick<Traits<Params, Result>, "writes" | "precheck" | "isUntraced" | "gradient">,
): Op<Params, Result> {
  return new Op(name, "composite", compose, traits);
}

/** An opaque loop in TypeScript, which reaches memory through `host`. */
export function routine<Params = undefined, Result = View>(
  name: string,
  run: Evaluate<Params, Result>,
  traits?: Pick<Traits<Params, Result>, "isPure" | "writes" | "takesAnyDevice" | "gradient">,
): Op<Params, Result> {
  return new Op(name, "routine", run, traits);
}
