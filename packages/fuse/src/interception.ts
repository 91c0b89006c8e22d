// Takes over the operations that can wait, for as long as a function runs.
import {
  intercept,
  isIntercepted,
  type MapOperation,
  type Operation,
  type Storage,
} from "@ndkit/ndarray/internal";
import { isNumeric } from "@ndkit/primitives";
import { Batch } from "./batch.ts";

/** Smaller arrays stay in the cache from one operation to the next, fused or not. */
const MIN_ITEMS = 4096;

function canWait(operation: Operation): operation is MapOperation {
  if (operation.type !== "map") return false;
  const { kernel, inputs, output } = operation;
  // Loops in TypeScript copy into arrays whose typed arrays they already hold, so only a new array's cast waits.
  const isNewCast = output.storage.isUnfilled && inputs[0].dtype !== output.dtype;
  return output.size > MIN_ITEMS && isNumeric(output.dtype) && (kernel !== undefined || isNewCast);
}

/** Calls `f` with its operations fused. `storagesOf` says which arrays its result holds. */
export function runFused<Result>(f: () => Result, storagesOf: (result: Result) => Storage[]): Result {
  if (isIntercepted()) return f();
  const batch = new Batch();
  let needed: Storage[] = [];
  intercept((operation) => {
    if (!canWait(operation)) return false;
    if (!batch.accepts(operation)) {
      batch.run(operation.inputs.map(({ storage }) => storage));
      if (!batch.accepts(operation)) return false;
    }
    batch.add(operation);
    // Memory that others can reach may be read or written at any moment, unseen.
    if ([...operation.inputs, operation.output].some(({ storage }) => storage.isExposed)) batch.run([]);
    return true;
  });
  try {
    const result = f();
    needed = storagesOf(result);
    return result;
  } finally {
    intercept(undefined);
    batch.run(needed);
  }
}
