// Runs a batch one call at a time, each by its own plan. Only the nodes that are to be stored keep their memory.
import { Storage } from "../memory/storage.ts";
import { mapLoop } from "../operation.ts";
import { Plan } from "../plan.ts";
import { Trace } from "../trace.ts";
import { View } from "../view.ts";
import type { Batch } from "./batch.ts";
import type { Recipe } from "./node.ts";

function copy(source: View, target: View, { trace: { device } }: Plan): void {
  const trace = new Trace(device, [source, target], true);
  trace.record(mapLoop(undefined, [trace.inputs[0]], trace.inputs[1]));
  new Plan(trace, []).run([source, target]);
}

/** Runs a plan that makes a new array, in `storage`. If a check fails, the op throws or takes its slower path. */
export function runInto(plan: Plan, inputs: readonly View[], storage: Storage): void {
  if (plan.run(inputs, [storage]) !== undefined) return;
  const { descriptor, offset } = plan.results as View;
  copy(plan.recover(inputs) as View, new View(descriptor, storage, offset), plan);
}

/** @param isStored For each node. */
export function runUnfused({ nodes, leaves, links }: Batch, isStored: readonly boolean[]): void {
  const storages: Storage[] = [];
  /** For each node, how many reads of it are still to come. */
  const reads = nodes.map(() => 0);
  for (const source of links) if (source >= 0) reads[source]++;
  let link = 0;
  for (let index = 0; index < nodes.length; index++) {
    const { recipe, storage: own } = nodes[index];
    const { plan, effect, inputs, sources } = recipe as Recipe;
    const from = links.slice(link, link + inputs.length);
    link += inputs.length;
    const operands = from.map((source, i) =>
      source < 0 ? leaves[~source] : new View(inputs[i].descriptor, storages[source], inputs[i].offset),
    );
    // An update whose old items are needed for nothing else is done in place.
    const [old] = from;
    const isInPlace =
      effect === "update" && old >= 0 && reads[old] === 1 && !isStored[old] && !isStored[index];
    let storage = own;
    if (isInPlace) storage = storages[old];
    else if (plan.makesZeros && !isStored[index]) storage = Storage.withoutMemory(own.byteLength);
    else if (effect !== "overwrite" && !isStored[index]) storage = Storage.allocateTemporary(own.byteLength);
    storages.push(storage);

    if (effect === "update") {
      storage.reserve();
      if (!isInPlace && sources[0] !== undefined) storage.copyFrom(operands[0].storage);
      operands[0] = new View(inputs[0].descriptor, storage, inputs[0].offset);
    }
    if (effect === "new") runInto(plan, operands, storage);
    else plan.run(operands);
    for (const source of from) {
      if (source >= 0 && --reads[source] === 0 && !isStored[source] && storages[source] !== storage)
        storages[source].dispose();
    }
  }
}
