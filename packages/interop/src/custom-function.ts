// Differentiable functions written in C, recorded as by MXNet's MXCustomFunctionRecord.
import { arraysOf, type CustomCall, callCustom, checkSynchronous, mapArrays } from "@ndkit/autograd/internal";
import { apply, copyView, routine, type View, zerosView } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { viewOf } from "@ndkit/ndarray/internal";
import type { Pointer } from "@ndkit/pointer";
import { ArgumentError, checkArity, describe } from "@ndkit/primitives";
import { checkFunction } from "@ndkit/primitives/internal";
import { type OwnedCallbacks, takeCallbacks } from "./callback-list.ts";
import { toDLPack } from "./dlpack.ts";
import type { DLManagedTensorVersioned } from "./dlpack-layout.ts";

const op = "customFunction";

/** What the forward of a {@link customFunction} returns. */
export interface WithCallbacks<Value> {
  /** The result: an array, or a tree of them. */
  readonly value: Value;
  /** An `MXCallbackList *`, whose deleter is then called exactly once. */
  readonly callbacks: Pointer;
}

/** MXNet's `kNullOp` and `kWriteTo`. */
const REQUESTS = { unwanted: 0, write: 1 };

const copyOf = (array: NDArray) => new NDArray(copyView(viewOf(array)));

/** Its inputs are the cotangents, and then the arguments. C has its own copies of those, but a tape must see them used. */
const backwardOp = routine(
  op,
  (inputs, { owned, wanted }: { owned: OwnedCallbacks; wanted: readonly boolean[] }): View[] => {
    const count = inputs.length - wanted.length;
    const views = inputs.map((view, i) => (i < count ? copyView(view) : zerosView(view.dtype, view.shape)));
    const tensors: DLManagedTensorVersioned[] = [];
    try {
      for (const view of views) tensors.push(toDLPack(new NDArray(view)));
      owned.callbacks.backward(
        BigUint64Array.from(tensors, (tensor) => tensor.address() + BigInt(tensor.offsetof("dl_tensor"))),
        Int32Array.from(wanted, (isWanted) => (isWanted ? REQUESTS.write : REQUESTS.unwanted)),
      );
    } finally {
      for (const tensor of tensors) tensor.close();
    }
    return views.slice(count);
  },
  {
    gradient: {
      refusal: `${op}: a backward in C has no derivative, which jvp, hessian and nested gradients need`,
    },
  },
);

/** One call, which owns the list that its forward returns. */
class CallToC<Args extends unknown[], Value> implements CustomCall<Args, Value> {
  readonly op = op;
  readonly #forward: (args: Args) => WithCallbacks<Value>;
  #owned: OwnedCallbacks | undefined;

  constructor(forward: (args: Args) => WithCallbacks<Value>) {
    this.#forward = forward;
  }

  forward(args: Args): Value {
    // C needs contiguous items, and a tape cannot follow an array that C has seen.
    const copies = mapArrays(op, args, copyOf) as Args;
    const inputs = arraysOf(op, copies);
    const returned = checkSynchronous(op, this.#forward(copies));
    if (returned?.callbacks === undefined)
      throw new ArgumentError(
        `${op}: expected forward to return { value, callbacks }, received ${describe(returned)}`,
      );
    this.#owned = takeCallbacks(op, returned.callbacks);
    const outputs = arraysOf(op, returned.value);
    if (outputs.length === 0)
      throw new ArgumentError(
        `${op}: expected an array or a tree of them as the value, received ${describe(returned.value)}`,
      );
    this.#owned.callbacks.kept.push(inputs, outputs);
    // The backward may read the value, and the deleter may free it.
    return mapArrays(op, returned.value, copyOf) as Value;
  }

  backward(cotangent: Value, _: Value, args: Args, wanted: readonly boolean[]): unknown {
    const inputs = arraysOf(op, [cotangent, args]).map(viewOf);
    const gradients = apply(backwardOp, inputs, { owned: this.#owned as OwnedCallbacks, wanted });
    let next = 0;
    return mapArrays(op, args, () => new NDArray(gradients[next++]));
  }

  retain(): void {
    this.#owned?.references.retain();
  }

  release(): void {
    this.#owned?.references.release();
  }
}

/**
 * A differentiable function whose backward is written in C. `forward` gets contiguous copies of the array arguments, and
 * returns its `value` with an `MXCallbackList`. The copies and the value stay where they are until the deleter has run, so
 * the list's state may point to them.
 *
 * The backward gets a `DLTensor *` for the cotangent of each result, and then one of zeros for the gradient of each
 * argument, all row-major. The deleter runs exactly once, when no gradient needs the call any more.
 *
 * @throws `GradientError` if the backward returns 0, or is itself differentiated.
 * @example
 * import { customFunction, MXCallbackList } from "@ndkit/interop";
 * import { array, type NDArray } from "@ndkit/ndarray";
 * import { CustomFunctionDelFunc, PointerPointer } from "@ndkit/pointer";
 * let deletions = 0;
 * using succeed = new CustomFunctionDelFunc(() => 1); // as a backward, it leaves the gradient at zero
 * using deleter = new CustomFunctionDelFunc(() => ++deletions);
 * const [callbacks, contexts] = [new PointerPointer([succeed, deleter]), new PointerPointer(2)];
 * const list = new MXCallbackList({ num_callbacks: 2, callbacks, contexts });
 * const floor = customFunction((x: NDArray) => ({ value: x.floor(), callbacks: list }));
 * [floor(array(2.5)).item(), deletions]; // => [2, 1]
 */
export function customFunction<Args extends unknown[], Value>(
  forward: (...args: Args) => WithCallbacks<Value>,
): (...args: Args) => Value {
  checkArity(op, arguments, 1);
  checkFunction(op, forward);
  return function (this: unknown, ...given) {
    const call = new CallToC((args: Args) => forward.apply(this, args));
    try {
      return callCustom(call, given);
    } finally {
      call.release();
    }
  };
}
