// Several kernels as one pass over memory, a tile at a time.
import { type FoldName, foldKernel, limits } from "@ndkit/kernels";
import type { NumericDType } from "@ndkit/primitives";
import { apply } from "../apply.ts";
import { describeDense } from "../descriptor.ts";
import { Program } from "../lowering/program.ts";
import { reduceRun, tileMap } from "../lowering/tiling.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { Mapping } from "./map.ts";
import { aroundAxes } from "./movement.ts";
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
  return length > 0 && reduceRun([1, length, 1]) === length;
}

function lowerChain(operands: readonly View[], { links, stored }: Chain): readonly View[] {
  const [inputs, outputs] = [operands.slice(0, -stored.length), operands.slice(-stored.length)];
  const trace = currentTrace();
  const { device } = trace;
  let views = operands;
  const program = new Program(views, inputs.length);
  const slots = [...inputs.keys()];
  for (const [step, ...values] of links) {
    const read = values.map((value) => slots[value]);
    const dtype = step instanceof Mapping ? (step.dtype as NumericDType) : program.slots[read[0]];
    const output = stored.indexOf(slots.length);
    const slot = output < 0 ? program.addSlot(dtype) : inputs.length + output;
    program.addStep(step instanceof Mapping ? step.kernel : foldKernel(step, dtype), [...read, slot]);
    slots.push(slot);
  }

  let geometry = tileMap(program, views, device.tileItems);
  if (links.some(([step]) => !(step instanceof Mapping))) {
    views = views.map((view) => aroundAxes(view, [view.ndim - 1]));
    const [{ shape }] = views;
    const rows = Math.min(shape[0], Math.floor(device.tileItems / shape[1]) || 1);
    geometry = {
      program,
      strides: views.map(({ strides }) => strides),
      shape,
      tile: shape.with(0, rows),
      reduces: false,
    };
  } else if (program.steps.length >= limits.MIN_CHAIN_STEPS && geometry.shape.length === 1) {
    geometry = { ...geometry, tile: [Math.min(geometry.tile[0], device.chainTileItems)] };
  }
  trace.emit(device.tiles(geometry), views, views.slice(inputs.length));
  return outputs;
}

/** Its last inputs are the targets of the stored values. With a fold among its links, all have one shape. */
export const chainOp = primitive("chain", lowerChain, { writes: true });

/** A new array of what the last link gives, in the shape of the first input. */
export function chain(inputs: readonly View[], links: readonly Link[], dtype: NumericDType): View {
  const result = apply(emptyOp, [], describeDense(dtype, inputs[0].shape));
  return apply(chainOp, [...inputs, result], { links, stored: [inputs.length + links.length - 1] })[0];
}
