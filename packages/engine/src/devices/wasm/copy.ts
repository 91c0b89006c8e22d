// Copies that gain nothing from a kernel go straight from one array to the other.
import { type Dims, sizeOf } from "@ndkit/shape";
import type { Job, TileGeometry } from "../device.ts";
import { HostJob } from "../host-job.ts";
import { TileWalk } from "../tile-walk.ts";
import { copyRuns, SHORT_RUN, wordFormat } from "../words.ts";

/** Fewer items are moved by a loop sooner than a kernel is reached. */
const MIN_KERNEL_ITEMS = 256;
/** A dense copy is quickest in long runs. */
const DENSE_TILE_ITEMS = 2 ** 18;

/** Gives undefined unless the program is such a copy. */
export function directCopyJob({ program, strides, shape, tile, reduced }: TileGeometry): Job | undefined {
  const { steps, slots, inputCount } = program;
  const isCopy =
    steps.length === 1 && steps[0].kernel === undefined && inputCount === 1 && strides.length === 2;
  if (!isCopy || reduced !== undefined) return undefined;
  const { word, perItem } = wordFormat(slots[0].dtype);
  const [from, to] = strides.map((own) => own.map((stride) => stride * perItem));
  const last = shape.length - 1;
  const isLong = shape[last] * perItem >= SHORT_RUN;
  const isDense = from[last] === perItem && to[last] === perItem;
  const fills = from[last] === 0 && to[last] === perItem;
  // A target with gaps is written item by item in any case.
  const hasGaps = to.every((step) => Math.abs(step) !== perItem);
  if (!(isLong && (isDense || fills)) && !hasGaps && sizeOf(shape) >= MIN_KERNEL_ITEMS) return undefined;

  const box = last === 0 ? [Math.min(shape[0], DENSE_TILE_ITEMS)] : tile;
  const stepsOf = (own: Dims) => own.map((step, axis) => step * box[axis]);
  const [sourceSteps, targetSteps] = [stepsOf(from), stepsOf(to)];
  return new HostJob(function* (views, isDue) {
    const [source, target] = [views[0], views[1]];
    const [read, written] = [source.storage.read(word), target.storage.read(word)];
    const walk = new TileWalk(shape, box);
    do {
      const { lengths } = walk;
      const targetAt = target.offset * perItem + walk.offset(targetSteps);
      const sourceAt = source.offset * perItem + walk.offset(sourceSteps);
      const run = isDense ? lengths[last] * perItem : perItem;
      copyRuns(written, targetAt, to, read, sourceAt, from, isDense ? lengths.slice(0, last) : lengths, run);
      if (isDue()) yield;
    } while (walk.advance());
  });
}
