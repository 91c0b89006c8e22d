// Several kernels as one pass over memory, a tile at a time.
import { type FoldName, foldKernel } from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import { broadcastStrides } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { describeDense } from "../descriptor.ts";
import { Program } from "../lowering/program.ts";
import { reduceRun, tileMap, tileReduce } from "../lowering/tiling.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { Mapping } from "./map.ts";
import { emptyOp } from "./sources.ts";

/**
 * A mapping, or a fold of each row of floats that is then repeated along it, and the values that it takes. Values are
 * numbered: the inputs, and then the result of each link. A kernel that can fail, or has tables, is no link.
 */
export type Link = readonly [step: Mapping | FoldName, ...operands: number[]];

export interface Chain {
  readonly links: readonly Link[];
  /** The values that are wanted. The links that give them all have one shape. */
  readonly stored: readonly number[];
}

/** Whether rows of this length can be folded in a chain, with the same result as by `reduce`. */
export function canFoldInChain(length: number): boolean {
  return length > 0 && reduceRun([length], 0, 1)[0] === length;
}

function lowerChain(operands: readonly View[], { links, stored }: Chain): readonly View[] {
  const [inputs, outputs] = [operands.slice(0, -stored.length), operands.slice(-stored.length)];
  const trace = currentTrace();
  const { device } = trace;
  const program = new Program(inputs.length);
  for (const { dtype } of operands) program.addSlot(dtype as NumericDType);
  const slots = [...inputs.keys()];
  for (const [step, ...values] of links) {
    const read = values.map((value) => slots[value]);
    const dtype = step instanceof Mapping ? (step.dtype as NumericDType) : program.slots[read[0]].dtype;
    const output = stored.indexOf(slots.length);
    const slot = output < 0 ? program.addSlot(dtype) : inputs.length + output;
    if (step instanceof Mapping) program.addStep(step.kernel, [...read, slot]);
    else {
      const total = program.addSlot(dtype, true);
      program.addStep(foldKernel(step, dtype), [...read, total]);
      program.addStep(undefined, [total, slot]);
    }
    slots.push(slot);
  }
  const { shape } = outputs[0];
  const strides = operands.map((view) => broadcastStrides("chain", view, shape));
  const items = device.tileItems(program);
  const rows = { from: shape.length - 1, to: shape.length, run: shape.slice(-1), isInOrder: false, first: 0 };
  const geometry = links.some(([step]) => !(step instanceof Mapping))
    ? tileReduce(program, shape, strides, rows, items)
    : tileMap(program, shape, strides, items);
  trace.emit(device.tiles(geometry), operands, outputs);
  return outputs;
}

/** Its last inputs are the targets of the stored values. With a fold among its links, all have one shape. */
export const chainOp = primitive("chain", lowerChain, { writes: true });

/** A new array of what the last link gives, in the shape of the first input. */
export function chain(inputs: readonly View[], links: readonly Link[], dtype: NumericDType): View {
  const result = apply(emptyOp, [], describeDense(dtype, inputs[0].shape));
  return apply(chainOp, [...inputs, result], { links, stored: [inputs.length + links.length - 1] })[0];
}
