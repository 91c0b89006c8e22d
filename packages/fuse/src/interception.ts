// Takes over the operations that can wait, for as long as a function runs.
import {
  describeDense,
  type Interceptor,
  intercept,
  Mapping,
  mappedShape,
  ops,
  Storage,
  View,
} from "@ndkit/engine";
import { isNumeric } from "@ndkit/primitives";
import { canAllocate } from "@ndkit/primitives/internal";
import { sizeOf } from "@ndkit/shape";
import { Batch, type MapOperation } from "./batch.ts";

/** Smaller arrays stay in the cache from one operation to the next, fused or not. */
const MIN_ITEMS = 4096;

let isFusing = false;

/** The call as an operation that can wait, if it is one. A new result gets no memory yet. */
function asOperation(
  op: unknown,
  operands: readonly View[],
  mapping: unknown,
  minItems: number,
): MapOperation | undefined {
  if (!(mapping instanceof Mapping) || !isNumeric(mapping.dtype)) return undefined;
  const { kernel, dtype } = mapping;
  // An error has to come from the call that causes it.
  if (kernel?.canFail || kernel?.tables) return undefined;
  if (op === ops.assign) {
    const [output, ...inputs] = operands;
    return kernel !== undefined && output.size >= minItems ? { mapping, inputs, output } : undefined;
  }
  const shape = mappedShape(operands, mapping);
  if (sizeOf(shape) < minItems || (kernel === undefined && operands[0].dtype === dtype)) return undefined;
  const descriptor = describeDense(dtype, shape);
  const bytes = descriptor.size * descriptor.unit;
  if (!canAllocate(bytes)) return undefined;
  return { mapping, inputs: operands, output: new View(descriptor, Storage.allocateLazily(bytes), 0) };
}

function deferringTo(batch: Batch, minItems: number): Interceptor {
  return (op, inputs, params, proceed) => {
    const operation = asOperation(op, inputs, params, minItems);
    if (operation === undefined) return proceed(op, inputs, params);
    if (!batch.accepts(operation)) {
      batch.run(operation.inputs.map(({ storage }) => storage));
      if (!batch.accepts(operation)) return proceed(op, inputs, params);
    }
    const exposed = [...operation.inputs, operation.output].filter(({ storage }) => storage.isExposed);
    // This throws if the memory is gone, which must not cost the earlier operations their turn.
    for (const { storage } of exposed) storage.prepareToRead();
    batch.add(operation);
    // Others may read or write such memory at any moment, unseen.
    if (exposed.length > 0) batch.run([]);
    return operation.output as never;
  };
}

/** Calls `f` with its operations fused. `storagesOf` says which arrays its result holds. */
export function runFused<Result>(
  f: () => Result,
  storagesOf: (result: Result) => Storage[],
  minItems = MIN_ITEMS,
): Result {
  if (isFusing) return f();
  const batch = new Batch();
  let needed: Storage[] = [];
  const outer = intercept(deferringTo(batch, minItems));
  isFusing = true;
  try {
    const result = f();
    needed = storagesOf(result);
    return result;
  } finally {
    isFusing = false;
    intercept(outer);
    batch.run(needed);
  }
}
