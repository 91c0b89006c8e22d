// Takes over the operations that can wait, for as long as a function runs.
import {
  hasRoomFor,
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

function canWait(operation: Operation, minItems: number): operation is MapOperation {
  if (operation.type !== "map") return false;
  const { kernel, inputs, output } = operation;
  // Loops in TypeScript copy into arrays whose typed arrays they already hold, so only a new array's cast waits.
  const isNewCast = output.storage.isUnfilled && inputs[0].dtype !== output.dtype;
  if (output.size < minItems || !isNumeric(output.dtype) || (kernel === undefined && !isNewCast))
    return false;
  // An operation that memory cannot hold has to fail where it is called.
  return !output.storage.isUnfilled || hasRoomFor(output.storage.byteLength, () => {});
}

/** Calls `f` with its operations fused. `storagesOf` says which arrays its result holds. */
export function runFused<Result>(
  f: () => Result,
  storagesOf: (result: Result) => Storage[],
  minItems = MIN_ITEMS,
): Result {
  if (isIntercepted()) return f();
  const batch = new Batch();
  let needed: Storage[] = [];
  intercept((operation) => {
    if (!canWait(operation, minItems)) return false;
    if (!batch.accepts(operation)) {
      batch.run(operation.inputs.map(({ storage }) => storage));
      if (!batch.accepts(operation)) return false;
    }
    const exposed = [...operation.inputs, operation.output].filter(({ storage }) => storage.isExposed);
    // This throws if the memory is gone, which must not cost the earlier operations their turn.
    for (const { storage } of exposed) void storage.memory;
    batch.add(operation);
    // Others may read or write such memory at any moment, unseen.
    if (exposed.length > 0) batch.run([]);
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
