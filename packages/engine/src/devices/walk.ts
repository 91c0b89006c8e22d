// Gathers and scatters in TypeScript, in an order that suits the cache.
import { mergeAxes } from "@ndkit/shape";
import type { GatherGeometry, Job } from "./device.ts";
import { HostJob, ITEMS_PER_CHECK } from "./host-job.ts";
import { TileWalk } from "./tile-walk.ts";
import { type Elements, type Positions, visitorFor } from "./walk-loops.ts";
import { SHORT_RUN } from "./words.ts";

/** A shorter loop is not worth its call. */
const MIN_LOOP = 16;
/** A loop stops after this many turns, so that the one beside it finds the same lines in the cache. */
const CHUNK = 512;

/** The picks that visit an ordinary axis in order. */
const inOrder = Int32Array.from({ length: CHUNK }, (_, i) => i);

/** The axes in elements, of which `perItem` make an item. */
function elementAxes({ axes, place }: GatherGeometry, perItem: number) {
  const scaled = axes.map(({ length, stride, step }) => ({
    length,
    stride: stride * perItem,
    step: step * perItem,
  }));
  const inner = [...scaled.slice(place + 1), { length: perItem, stride: 1, step: 1 }];
  const { shape, strides } = mergeAxes(
    inner.map(({ length }) => length),
    [inner.map(({ stride }) => stride), inner.map(({ step }) => step)],
  );
  return [
    ...scaled.slice(0, place + 1),
    ...shape.map((length, i) => ({ length, stride: strides[0][i], step: strides[1][i] })),
  ];
}

/** The least of some picks, or -Infinity if any is `length` or more. */
function leastOf(picks: Positions, first: number, end: number, length: number): number {
  let least = 0;
  for (let i = first; i < end; i++) {
    if (picks[i] >= length) return -Infinity;
    if (picks[i] < least) least = picks[i];
  }
  return least;
}

/** Copies some of a user's picks to the start of `counted`, as positions from the start of their axis. */
function unwrap(counted: Positions, picks: Positions, first: number, count: number, length: number): void {
  for (let i = 0; i < count; i++) counted[i] = picks[first + i] + (picks[first + i] < 0 ? length : 0);
}

export function walkJob(geometry: GatherGeometry): Job {
  const { elementsOf, perItem, loop: loopOverElements, loopOverRuns } = visitorFor(geometry);
  const axes = elementAxes(geometry, perItem);
  const picked = axes[geometry.place];
  const last = axes[axes.length - 1];
  const hasRuns = last !== picked && last.stride === 1 && last.step === 1 && last.length >= SHORT_RUN;
  const loop = hasRuns && loopOverRuns ? loopOverRuns(last.length) : loopOverElements;
  if (loop !== loopOverElements) axes.pop();
  const looped = axes.findLast(({ length }) => length >= MIN_LOOP) ?? axes[axes.length - 1];

  const [loopedAxis, place] = [axes.indexOf(looped), geometry.place];
  const turns = loop === loopOverElements ? CHUNK : Math.min(CHUNK, Math.ceil(ITEMS_PER_CHECK / last.length));
  const shape = axes.map(({ length }) => length);
  const box = shape.map((length, axis) => (axis === loopedAxis ? Math.min(length, turns) : 1));
  const wholeSteps = axes.map(({ stride }, axis) => (axis === place ? 0 : stride * box[axis]));
  const partSteps = axes.map(({ step }, axis) => step * box[axis]);
  const wholeLength = geometry.bounds.last + 1;

  return new HostJob(function* (views, isDue) {
    const whole: Elements = elementsOf(views[0]);
    const part: Elements = elementsOf(views[1]);
    const { storage, offset, size } = views[2];
    const picks: Positions = storage.read(geometry.picksDType);
    let least = 0;
    for (let done = 0; geometry.wraps && done < size; done += ITEMS_PER_CHECK) {
      const end = Math.min(done + ITEMS_PER_CHECK, size);
      least = Math.min(least, leastOf(picks, offset + done, offset + end, wholeLength));
      if (least < -wholeLength) return false;
      if (isDue()) yield;
    }
    const counted = least < 0 ? picks.slice(offset, offset + box[place]) : undefined;

    const walk = new TileWalk(shape, box);
    do {
      const count = walk.lengths[loopedAxis];
      const at = views[0].offset * perItem + walk.offset(wholeSteps);
      const partAt = views[1].offset * perItem + walk.offset(partSteps);
      let first = offset + walk.index[place] * box[place];
      if (counted !== undefined) {
        unwrap(counted, picks, first, walk.lengths[place], wholeLength);
        first = 0;
      }
      const own = counted ?? picks;
      if (looped === picked)
        loop(whole, at, looped.stride, own, first, first + count, part, partAt, looped.step);
      else
        loop(
          whole,
          at + own[first] * picked.stride,
          looped.stride,
          inOrder,
          0,
          count,
          part,
          partAt,
          looped.step,
        );
      if (isDue()) yield;
    } while (walk.advance());
    return true;
  });
}
