// Gathers and scatters in TypeScript, in an order that suits the cache.
import { mergeAxes } from "@ndkit/shape";
import type { GatherGeometry, Job } from "./device.ts";
import { HostJob } from "./host-job.ts";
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

/** A user's picks, counted from the start: the same ones, unless some are negative. Any out of range give undefined. */
function unwrap(picks: Positions, length: number): Positions | undefined {
  let hasNegative = false;
  for (let i = 0; i < picks.length; i++) {
    if (picks[i] >= length || picks[i] < -length) return undefined;
    hasNegative ||= picks[i] < 0;
  }
  return hasNegative ? picks.map((pick) => (pick < 0 ? pick + length : pick)) : picks;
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

  return new HostJob(([wholeView, partView, picksView]) => {
    const whole: Elements = elementsOf(wholeView);
    const part: Elements = elementsOf(partView);
    const { storage, offset, size } = picksView;
    const given: Positions = storage.read(geometry.picksDType);
    const picks = geometry.wraps
      ? unwrap(given.subarray(offset, offset + size), geometry.bounds.last + 1)
      : given;
    if (picks === undefined) return false;
    const firstPick = geometry.wraps ? 0 : offset;
    const loopedPicks = looped === picked ? picks : inOrder;

    const visit = (depth: number, at: number, partAt: number, first: number, end: number): void => {
      if (depth === axes.length) {
        loop(whole, at, looped.stride, loopedPicks, first, end, part, partAt, looped.step);
        return;
      }
      const axis = axes[depth];
      const { length, stride, step } = axis;
      if (axis !== looped) {
        for (let i = 0; i < length; i++) {
          visit(
            depth + 1,
            at + (axis === picked ? picks[firstPick + i] : i) * stride,
            partAt + i * step,
            first,
            end,
          );
        }
        return;
      }
      for (let i = 0; i < length; i += CHUNK) {
        const count = Math.min(CHUNK, length - i);
        if (axis === picked) visit(depth + 1, at, partAt + i * step, firstPick + i, firstPick + i + count);
        else visit(depth + 1, at + i * stride, partAt + i * step, 0, count);
      }
    };
    visit(0, wholeView.offset * perItem, partView.offset * perItem, 0, 0);
    return true;
  });
}
