// ndkit defers its work, so a timed call has to ask for its results, or it would only be filling the queue.
import * as nd from "ndkit";

/** The arrays in a result, through any nesting of lists, Maps and plain objects. */
export function arraysIn(value: unknown): nd.NDArray[] {
  if (value instanceof nd.NDArray) return [value];
  if (value instanceof nd.QuantizedMatrix) return [value.data];
  if (value instanceof Map) return arraysIn([...value.values()]);
  const hasParts = Array.isArray(value) || value?.constructor === Object;
  return hasParts ? Object.values(value as object).flatMap(arraysIn) : [];
}

/** Naming the arrays stores even those that lie in mid-chain. The rest of the queue may hold writes to an input. */
function finish(arrays: readonly nd.NDArray[]): void {
  nd.evaluate(...arrays);
  nd.evaluate();
}

/** Evaluates every array in `value`, and all else that is queued. */
export function evaluated<T>(value: T): T {
  finish(arraysIn(value));
  return value;
}

/**
 * `job`, with each call's result evaluated. `sample` is one of its results. Searching a result can cost more than a
 * small call does, so the sample's form decides where to look.
 */
export function evaluating(job: () => unknown, sample: unknown): () => unknown {
  if (sample instanceof Promise) return async () => evaluated(await job());
  if (sample instanceof nd.NDArray) {
    return () => {
      const result = job() as nd.NDArray;
      nd.evaluate(result);
      nd.evaluate();
      return result;
    };
  }
  const find = finderFor(sample);
  return () => {
    const result = job();
    finish(find(result as never));
    return result;
  };
}

function finderFor(sample: unknown): (result: never) => readonly nd.NDArray[] {
  const arrays = arraysIn(sample);
  if (arrays.length === 0) return () => arrays;
  const isFlat =
    !(sample instanceof Map) && Object.values(sample as object).every((x) => x instanceof nd.NDArray);
  if (!isFlat) return arraysIn;
  return Array.isArray(sample) ? (list) => list : Object.values;
}
