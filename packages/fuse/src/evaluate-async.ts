import { runAsync } from "@ndkit/engine";
import { ArgumentError, checkArity, checkOptions } from "@ndkit/primitives";
import { checkFunction, checkSignal } from "@ndkit/primitives/internal";
import { viewsOf } from "./results.ts";

const op = "evaluateAsync";

/** The options of {@link evaluateAsync}. */
export interface EvaluateAsyncOptions {
  /** Skips the work that has not begun. The promise then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

function callSynchronous<Result>(f: () => Result): Result {
  const result = f();
  if (typeof (result as PromiseLike<unknown> | undefined)?.then !== "function") return result;
  throw new ArgumentError(
    `${op}: expected a synchronous function, but it returned a promise; await before the call`,
  );
}

/**
 * Calls `f` at once, and runs its operations while the event loop turns: on other threads, or on WebAssembly, a few
 * milliseconds at a time. The promise gives what `f` returned, when its arrays are ready.
 *
 * Reading an array any sooner, in `f` too, is right but blocks. Leave a `SharedArrayBuffer` that `f` read alone until
 * the promise settles.
 *
 * @throws whatever `f` does, the signal's reason, and {@link ArgumentError} unless `f` is a synchronous function.
 * @example
 * import { evaluateAsync } from "@ndkit/fuse";
 * import { arange, topk } from "@ndkit/ndarray";
 * const docs = arange(300_000).reshape([100_000, 3]);
 * const { indices } = await evaluateAsync(() => topk(docs.matmul([1, 0, 1]), 2));
 * indices.toArray(); // => [99999, 99998]
 */
export async function evaluateAsync<Result>(
  f: () => Result,
  options?: EvaluateAsyncOptions,
): Promise<Result> {
  checkArity(op, arguments, 2);
  checkOptions(op, options, ["signal"]);
  checkFunction(op, f);
  return runAsync(() => callSynchronous(f), viewsOf, checkSignal(op, options?.signal));
}
