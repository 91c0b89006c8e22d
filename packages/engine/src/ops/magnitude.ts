// Bounds on int32 items, so that a call which cannot overflow needs no check, and may wait like any other.
// A stored array is measured. A lazy one has what follows from its recipe, as in interval arithmetic.
import { type ElementwiseName, elementwiseKernel, type MapKernel } from "@ndkit/kernels";
import { type DType, dtypeInfo, isInexact } from "@ndkit/primitives";
import { apply } from "../apply.ts";
import { host } from "../host.ts";
import type { Storage } from "../memory/storage.ts";
import { routine } from "../op.ts";
import type { Access, Loop } from "../operation.ts";
import { lazyNodeOf } from "../queue/defer.ts";
import { Node, type Recipe } from "../queue/node.ts";
import { Placeholder } from "../trace.ts";
import type { View } from "../view.ts";
import { reduce } from "./reduce.ts";

/** No int32 has more, so a result that wraps is within it too. */
const UNBOUNDED = 2 ** 31;

type Growth = (...magnitudes: number[]) => number;

const sum: Growth = (a, b) => a + b;
const growths: Partial<Record<ElementwiseName, Growth>> = {
  add: sum,
  subtract: sum,
  multiply: (a, b) => a * b,
  square: (a) => a * a,
  remainder: (_, b) => b,
  floorDivide: (a) => a,
  negative: Math.max,
  abs: Math.max,
  maximum: Math.max,
  minimum: Math.max,
  clip: Math.max,
  where: Math.max,
};

let byKernel: Map<MapKernel | undefined, Growth> | undefined;

function growthOf(kernel: MapKernel | undefined): Growth | undefined {
  byKernel ??= new Map(
    Object.entries(growths).map(([name, growth]) => [
      elementwiseKernel(name as ElementwiseName, "int32"),
      growth,
    ]),
  );
  return kernel === undefined ? Math.max : byKernel.get(kernel);
}

function magnitudeOfDType(dtype: DType): number {
  return dtype === "bool"
    ? 1
    : isInexact(dtype)
      ? UNBOUNDED
      : Math.min(2 ** (8 * dtypeInfo[dtype].itemSize), UNBOUNDED);
}

/** It is a routine, so that it runs at once and leaves the queue alone. */
const measure = routine<undefined, number>("magnitude", ([view]) => {
  const axes = [...view.shape.keys()];
  const extremes =
    view.size === 1
      ? [view]
      : (["min", "max"] as const).map((name) => reduce(name, "int32", [view], axes, []));
  return Math.max(...extremes.map((item) => Math.abs(host.peek(item, "int32")[item.offset])));
});

function magnitudeOfRecipe(recipe: Recipe): number {
  const { plan, effect, sources } = recipe;
  if (plan.makesZeros) return 0;
  const written = new Map<Storage, number>();
  const read = ({ storage, dtype }: Access) => {
    if (dtype !== "int32" || !(storage instanceof Placeholder)) return magnitudeOfDType(dtype);
    if (storage.input < 0) return written.get(storage) ?? UNBOUNDED;
    const input = Node.inputOf(recipe, storage.input);
    return input.dtype === dtype ? magnitudeOf(input, sources[storage.input]) : UNBOUNDED;
  };
  for (const loop of plan.trace.operations as Loop[]) {
    const [{ storage, dtype }] = loop.outputs;
    const growth = loop.kind === "map" && dtype === "int32" ? growthOf(loop.kernel) : undefined;
    written.set(
      storage,
      Math.max(written.get(storage) ?? 0, growth?.(...loop.inputs.map(read)) ?? UNBOUNDED),
    );
  }
  const keepsOldItems = effect === "update" && sources[0] !== undefined;
  return keepsOldItems
    ? UNBOUNDED
    : Math.min(written.get((plan.results as View).storage) ?? UNBOUNDED, UNBOUNDED);
}

function magnitudeOf(view: View, node: Node | undefined): number {
  const { dtype, storage, size, descriptor } = view;
  if (dtype !== "int32" || size === 0) return magnitudeOfDType(dtype);
  if (node?.magnitude !== undefined) return node.magnitude;
  if (node?.recipe !== undefined) {
    node.magnitude = magnitudeOfRecipe(node.recipe);
    return node.magnitude;
  }
  // Measuring a broadcast would take as long as the call.
  if (descriptor.isReadOnly) return UNBOUNDED;
  const magnitude = apply(measure, [view], undefined);
  if (node !== undefined && view.isContiguous && 4 * size === storage.byteLength) node.magnitude = magnitude;
  return magnitude;
}

/** Whether checking this int32 row would stop the queue, though it is sure not to overflow on these operands. */
export function isCheckNeedless(name: ElementwiseName, operands: readonly View[]): boolean {
  if (!operands.some(lazyNodeOf) || operands.some(({ storage }) => storage.isExposed || storage.device))
    return false;
  const magnitudes = operands.map((view) => magnitudeOf(view, view.storage.pending as Node | undefined));
  return (growths[name]?.(...magnitudes) ?? UNBOUNDED) < UNBOUNDED;
}
