// Functions whose derivatives are given, not worked out.

import {
  apply,
  composite,
  copyView,
  GradientError,
  type InputInfo,
  type Interceptor,
  intercept,
  type View,
} from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, describe, isInexact } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { observingAgain } from "../tape/observers.ts";
import { checkSynchronous } from "../tape/recording.ts";
import { type Cell, currentTape, type Rule, type Tape, tapesFrom } from "../tape/tape.ts";
import { copyTree } from "../tree/closures.ts";
import type { MapArrays } from "../tree/typing.ts";
import { arraysOf, copyStructure, mapArrays, matchArrays, namedArrays } from "../tree/walk.ts";

const stopGradientOp = composite("stopGradient", ([view]) => copyView(view), { gradient: "constant" });

/**
 * A copy of an array, or of each array of a tree, that every gradient treats as a constant.
 *
 * @example
 * import { grad, stopGradient } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * grad((x: NDArray) => x.multiply(stopGradient(x)))(array(3)).item(); // => 3
 */
export function stopGradient<Tree>(x: Tree): Tree {
  checkArity("stopGradient", arguments, 1);
  return copyTree(
    "stopGradient",
    x,
    (array) => new NDArray(apply(stopGradientOp, [viewOf(array)], undefined)),
  ) as Tree;
}

/** One call of a function whose derivative is given. */
export interface CustomCall<Args, Result> {
  /** What errors call it. */
  readonly op: string;
  forward(args: Args): Result;
  /** A list with the gradient of each argument. `wanted` says, for each of their arrays, whether it is asked for. */
  backward(cotangent: Result, result: Result, args: Args, wanted: readonly boolean[]): unknown;
  /** Called for each tape that records the call, after `forward`. */
  retain?(): void;
  /** Called as each of those records goes, unless its tape is left to the collector. */
  release?(): void;
}

/** A call on views. It is an instance of a class, so no plan is made for it. */
class Call {
  readonly custom: CustomCall<never, unknown>;
  readonly forward: () => readonly View[];
  readonly backward: (
    cotangents: readonly View[],
    saved: readonly View[],
    infos: readonly InputInfo[],
  ) => readonly (View | undefined)[];

  constructor(custom: Call["custom"], forward: Call["forward"], backward: Call["backward"]) {
    this.custom = custom;
    this.forward = forward;
    this.backward = backward;
  }
}

const customRule: Rule<Call> = {
  save: (inputs, results) => [...inputs, ...results],
  pull: (cotangents, saved, call, infos) => call.backward(cotangents, saved, infos),
  retain: ({ custom }) => custom.retain?.(),
  release: ({ custom }) => custom.release?.(),
};

const customOp = composite("customGrad", (_, call: Call) => call.forward(), { gradient: customRule });

/** Calls `f`, which no tape sees. So it must leave tracked arrays as they are, and read only those among `inputs`. */
function guarded<Result>(
  op: string,
  tapes: readonly Tape[],
  inputs: readonly View[],
  f: () => Result,
): Result {
  const allowed = new Set<Cell | undefined>([
    undefined,
    ...tapes.flatMap((tape) => inputs.map((view) => tape.cellOf(view))),
  ]);
  const isTracked = (view: View) => tapes.some((tape) => tape.cellOf(view) !== undefined);
  const isForeign = (view: View) => tapes.some((tape) => !allowed.has(tape.cellOf(view)));
  const guard: Interceptor = (inner, views, params, proceed) => {
    if (inner.traits.gradient !== "constant" && views.some(isForeign)) {
      throw new GradientError(
        `${op}: forward closes over a tracked array, which would get no gradient; pass it as an argument`,
      );
    }
    if (
      inner.traits.writes &&
      (isTracked(views[0]) || inputs.some(({ storage }) => storage === views[0].storage))
    ) {
      throw new GradientError(`${op}: forward may not write to its arguments`);
    }
    return outer === undefined ? proceed(inner, views, params) : outer(inner, views, params, proceed);
  };
  const outer = intercept(guard);
  try {
    return f();
  } finally {
    intercept(outer);
  }
}

function withViews(op: string, tree: unknown, views: readonly View[]): unknown {
  let next = 0;
  return mapArrays(op, tree, () => {
    const view = views[next++];
    // Other rules may read the same memory, so `dispose` must not end it.
    view.storage.isClaimed = true;
    return new NDArray(view);
  });
}

function readGradients(op: string, args: readonly unknown[], gradients: unknown): (View | undefined)[] {
  if (!Array.isArray(gradients) || gradients.length > args.length) {
    throw new ArgumentError(
      `${op}: expected backward to return a list with a gradient or undefined for each argument, received ${describe(gradients)}`,
    );
  }
  return args.flatMap((arg, i): (View | undefined)[] => {
    const model = namedArrays(op, arg);
    if (gradients[i] === undefined || model.size === 0) return Array.from(model, () => undefined);
    // Copies, since `backward` may use the same memory for its next result.
    return matchArrays(`${op}: the gradient of argument ${i}`, model, gradients[i]).map((array) =>
      copyView(viewOf(array)),
    );
  });
}

/** Runs the forward, and records the call on each tape that tracks one of its arguments. */
export function callCustom<Args extends unknown[], Result>(
  custom: CustomCall<Args, Result>,
  given: Args,
): Result {
  const { op } = custom;
  const tapes = tapesFrom(currentTape());
  if (tapes.length === 0) return custom.forward(given);
  const args = copyStructure(op, given);
  const inputs = arraysOf(op, args).map(viewOf);
  if (!tapes.some((tape) => inputs.some((view) => tape.cellOf(view) !== undefined)))
    return custom.forward(given);

  let result: unknown;
  const call = new Call(
    custom,
    () =>
      guarded(op, tapes, inputs, () =>
        observingAgain(() => {
          const own = checkSynchronous(op, custom.forward(args));
          // A result may be an argument, or any other array, but a record needs new ones.
          result = mapArrays(op, own, (array) => new NDArray(copyView(viewOf(array))));
          return arraysOf(op, result).map(viewOf);
        }),
      ),
    (cotangents, saved, infos) => {
      const results = saved.slice(inputs.length);
      // Copies, since the same cotangent may be that of other arrays, and `backward` may write to it.
      const own = cotangents.map((view, i) =>
        isInexact(view.dtype) ? copyView(view, results[i].dtype) : view,
      );
      const kept = withViews(op, args, saved) as Args;
      const gradients = custom.backward(
        withViews(op, result, own) as Result,
        withViews(op, result, results) as Result,
        kept,
        infos.map(({ isWanted }) => isWanted),
      );
      return readGradients(op, kept, gradients);
    },
  );
  apply(customOp, inputs, call);
  return copyStructure(op, result) as Result;
}

/**
 * The function `forward`, with a derivative of your own. `backward` gets the cotangent of the result, the result and
 * the list of arguments, and returns a list with the gradient of each, or undefined for zeros. Arguments and results
 * may be trees. Write `backward` in ndkit's functions if it is to be differentiated in turn, as by `jvp` or `hessian`.
 *
 * @throws {@link GradientError} if `forward` writes to its arguments, or reads a tracked array that is not one of them.
 * @example
 * import { customGrad, grad } from "@ndkit/autograd";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * const roundThrough = customGrad((x: NDArray): NDArray => x.round(), (cotangent) => [cotangent]);
 * grad((x: NDArray) => roundThrough(x).square())(array(2.6)).item(); // => 6
 */
export function customGrad<Args extends unknown[], Result>(
  forward: (...args: Args) => Result,
  backward: (
    cotangent: NoInfer<Result>,
    result: NoInfer<Result>,
    args: NoInfer<Args>,
  ) => readonly (NoInfer<MapArrays<Args[number], NDArray>> | undefined)[],
): (...args: Args) => Result {
  const op = "customGrad";
  checkArity(op, arguments, 2);
  checkFunction(op, forward);
  checkFunction(op, backward);
  return function (this: unknown, ...given) {
    const custom: CustomCall<Args, Result> = {
      op,
      forward: (args) => forward.apply(this, args),
      backward: (cotangent, result, args) => backward(cotangent, result, args),
    };
    return callCustom(custom, given);
  };
}
