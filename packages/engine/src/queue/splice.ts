// Joins the traces of a batch's plans into one.
import type { NumericDType } from "@ndkit/primitives";
import { dtypeInfo } from "@ndkit/primitives";
import { describeDense } from "../descriptor.ts";
import { hostDevice } from "../devices/select.ts";
import { Storage } from "../memory/storage.ts";
import { type Access, type Loop, mapLoop } from "../operation.ts";
import { Placeholder, Trace } from "../trace.ts";
import { View } from "../view.ts";
import type { Batch } from "./batch.ts";
import type { Recipe } from "./node.ts";

export interface Spliced {
  /** Its inputs are the leaves. */
  readonly trace: Trace;
  /** The placeholder of each node's storage. */
  readonly results: readonly Storage[];
  /** Those of arrays after a write and any small ones that follow it. Seeing through several would take many regions. */
  readonly versions: readonly Storage[];
}

export function splice({ nodes, leaves, links }: Batch): Spliced {
  const versions = new Set<Storage>();
  const trace = new Trace((nodes[0].recipe as Recipe).plan.place ?? hostDevice(), leaves, true);
  const results: Storage[] = [];
  let link = 0;
  for (const node of nodes) {
    const { plan, effect, inputs, sources } = node.recipe as Recipe;
    const operands = inputs.map(({ descriptor, offset }) => {
      const source = links[link++];
      return source < 0 ? trace.inputs[~source] : new View(descriptor, results[source], offset);
    });
    if (effect === "update") {
      const { descriptor, offset } = inputs[0];
      const whole = describeDense(descriptor.dtype, [node.storage.byteLength / descriptor.unit]);
      const updated = new View(whole, new Placeholder(whole), 0);
      if (sources[0] !== undefined)
        trace.record(mapLoop(undefined, [new View(whole, operands[0].storage, 0)], updated));
      if (node.updates > 0) versions.delete(operands[0].storage);
      if (sources[0] !== undefined) versions.add(updated.storage);
      operands[0] = new View(descriptor, updated.storage, offset);
    }

    const renamed = new Map<Storage, Storage>();
    const rename = (storage: Storage) => {
      if (!(storage instanceof Placeholder)) return storage;
      if (storage.input >= 0) return operands[storage.input].storage;
      if (!renamed.has(storage))
        renamed.set(storage, new Placeholder(storage.descriptor, -1, storage.isZeroed));
      return renamed.get(storage) as Storage;
    };
    const move = ({ storage, dtype, offset, strides }: Access): Access => {
      const operand: View | undefined = operands[(storage as Placeholder).input];
      const skipped =
        operand === undefined
          ? 0
          : (operand.offset * operand.descriptor.unit) / dtypeInfo[dtype as NumericDType].itemSize;
      return { storage: rename(storage), dtype, offset: offset + skipped, strides };
    };
    for (const loop of plan.trace.operations as Loop[]) {
      trace.record({ ...loop, inputs: loop.inputs.map(move), outputs: loop.outputs.map(move) });
    }
    const { descriptor, storage } = plan.results as View;
    if (plan.makesZeros) {
      const zero = new View(
        describeDense(descriptor.dtype, []),
        Storage.withoutMemory(descriptor.unit).reserveZeros(),
        0,
      );
      renamed.set(storage, new Placeholder(descriptor));
      trace.record(mapLoop(undefined, [zero], new View(descriptor, rename(storage), 0)));
    }
    results.push(rename(storage));
  }
  return { trace, results, versions: [...versions] };
}
