// Gathers a program's steps into stages, each of which becomes one compiled kernel.
import { type MapKernel, profileOf, type ReduceKernel, type ScanKernel } from "@ndkit/kernels";
import type { Program, Step } from "../../lowering/program.ts";

/** The primitives in one loop. The processor cannot overlap the passes of a longer one, and V8 is slow to optimise it. */
const MAX_WEIGHT = 96;
/** This many links on bytes are worth keeping from a wider one, which would quarter their lanes. */
const MIN_BYTE_LINKS = 3;

/** Maps, and copies to outputs, that all have one shape. */
export interface MapStage {
  readonly isReduced: boolean;
  readonly steps: (Step & { readonly kernel: MapKernel | undefined })[];
}

export interface ReduceStage {
  readonly kernel: ReduceKernel | ScanKernel;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

export type Stage = MapStage | ReduceStage;

function hasRoomFor({ steps }: MapStage, kernel: MapKernel | undefined): boolean {
  if (kernel === undefined) return true;
  const { weight, worksOnBytes } = profileOf(kernel);
  const links = steps.flatMap((step) => (step.kernel ? profileOf(step.kernel) : []));
  const spoilsBytes =
    !worksOnBytes && links.length >= MIN_BYTE_LINKS && links.every((link) => link.worksOnBytes);
  // A few light kernels are not worth a loop of their own.
  const total = links.reduce((sum, link) => sum + link.weight, 0);
  return !spoilsBytes && (total + weight <= MAX_WEIGHT || total < MAX_WEIGHT / 8);
}

/** No stage reads the target of a copy. It reads the source, which repeats along the reduced axes if it is reduced. */
export function stagesOf({ slots, steps }: Program, operandCount: number): Stage[] {
  const stages: Stage[] = [];
  const sources = slots.map((_, slot) => slot);
  const writers = slots.map(() => -1);
  for (const { kernel, slots: given } of steps) {
    const inputCount = kernel?.inputs.length ?? 1;
    const reads = given.slice(0, inputCount).map((slot) => sources[slot]);
    const writes = given.slice(inputCount);
    const [target] = writes;
    if (kernel !== undefined && kernel.template !== "map") {
      for (const slot of writes) writers[slot] = stages.length;
      stages.push({ kernel, reads, writes });
      continue;
    }
    if (kernel === undefined) sources[target] = reads[0];
    if (kernel === undefined && target >= operandCount) continue;
    // A map joins the last stage of its shape, unless it needs something that comes later.
    const { isReduced } = slots[target];
    let place = stages.findLastIndex((stage) => "steps" in stage && stage.isReduced === isReduced);
    const isReady = reads.every((slot) => writers[slot] <= place);
    if (place < 0 || !isReady || !hasRoomFor(stages[place] as MapStage, kernel))
      place = stages.push({ isReduced, steps: [] }) - 1;
    (stages[place] as MapStage).steps.push({ kernel, slots: [...reads, target] });
    writers[target] = place;
  }
  return stages;
}

export function readsOf(stage: Stage): readonly number[] {
  return "steps" in stage ? stage.steps.flatMap(({ slots }) => slots.slice(0, -1)) : stage.reads;
}
