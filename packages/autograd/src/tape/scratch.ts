// Frees the arrays of a backward pass as soon as it has done with them, so that the next ones find their memory in the cache.
//
// That is safe for an array that was computed from a cotangent and that no `NDArray` has claimed: after the rule that
// made it, only variables can reach it. Anything that the queue or an outer tape still needs survives a `dispose`.
import { type Interceptor, intercept, ops, type Storage, View } from "@ndkit/engine";

interface RefCount {
  /** How many variables have it as their cotangent. */
  holders: number;
  /** Whether it was made in this pass, and not given to it. */
  readonly isOwn: boolean;
}

let counts: Map<Storage, RefCount> | undefined;
/** The storages whose count of holders may be 0. */
const unheld: Storage[] = [];

function noteResult(result: unknown, inputs: readonly View[]): void {
  if (!(result instanceof View) || counts?.has(result.storage)) return;
  for (let i = 0; i < inputs.length; i++) if (inputs[i].storage === result.storage) return;
  counts?.set(result.storage, { holders: 0, isOwn: true });
  unheld.push(result.storage);
}

const noteResults: Interceptor = (op, inputs, params, proceed) => {
  const result = proceed(op, inputs, params);
  if (op.kind === "movement") return result;
  // Rules gather parts in these.
  let isScratch = (op as unknown) === ops.zeros || (op as unknown) === ops.empty;
  for (let i = 0; i < inputs.length; i++) isScratch ||= counts?.has(inputs[i].storage) === true;
  if (!isScratch) return result;
  if (Array.isArray(result)) for (let i = 0; i < result.length; i++) noteResult(result[i], inputs);
  else noteResult(result, inputs);
  return result;
};

/** Runs a backward pass, from its seeds on. One that is being recorded or watched, or lies within another, is left alone. */
export function withEagerFreeing(pass: () => void): void {
  const outer = intercept(noteResults);
  if (outer !== undefined) {
    intercept(outer);
    pass();
    return;
  }
  counts = new Map();
  try {
    pass();
  } finally {
    intercept(undefined);
    counts = undefined;
    unheld.length = 0;
  }
}

/** Notes that a variable's cotangent has changed. */
export function noteCotangent(before: View | undefined, after: View | undefined): void {
  if (counts === undefined) return;
  if (after !== undefined) {
    const count = counts.get(after.storage);
    if (count === undefined) counts.set(after.storage, { holders: 1, isOwn: false });
    else count.holders++;
  }
  const count = before && counts.get(before.storage);
  if (count !== undefined && --count.holders === 0) unheld.push((before as View).storage);
}

/** Runs one rule, and then frees what it has left unheld. */
export function freeingScratch<Step>(run: (step: Step) => void, step: Step): void {
  const first = unheld.length;
  run(step);
  while (unheld.length > first) {
    const storage = unheld.pop() as Storage;
    const count = counts?.get(storage);
    if (count === undefined || count.holders > 0) continue;
    counts?.delete(storage);
    if (count.isOwn && !storage.isClaimed) storage.dispose();
  }
}
