// Visits the items of a Selection in TypeScript, in an order that suits the cache.
import { mergeAxes } from "@ndkit/shape";
import { reshapeView } from "./compute.ts";
import { listPositions, type Positions, positionsOf, type Selection } from "./selection.ts";
import type { View } from "./view.ts";
import { SHORT_RUN } from "./words.ts";

/**
 * The innermost loop of a walk. For each `i` from `first` up to `end`, it pairs `whole[at + picks[i] * stride]`
 * with an element of `part`, beginning at `partAt` and going on by `step`.
 */
export type Loop<Elements> = (
  whole: Elements,
  at: number,
  stride: number,
  picks: Positions,
  first: number,
  end: number,
  part: Elements,
  partAt: number,
  step: number,
) => void;

export interface Visitor<Elements> {
  /** A view's storage, as the loops want it. */
  elementsOf(view: View): Elements;
  /** How many of those elements make an item. */
  readonly perItem: number;
  readonly loop: Loop<Elements>;
  /** Makes a quicker loop, if there is one, for when each pair stands for a long run of elements. */
  readonly loopOverRuns?: ((length: number) => Loop<Elements>) | undefined;
}

interface Axis {
  readonly length: number;
  /** In the whole array, and in the part. Both count elements. */
  readonly stride: number;
  readonly step: number;
  readonly picks: Positions | undefined;
}

/** A shorter loop is not worth its call. */
const MIN_LOOP = 16;
/** A loop stops after this many turns, so that the one beside it finds the same lines in the cache. */
const CHUNK = 512;

/** The picks that visit an ordinary axis in order. */
let inOrder: Positions | undefined;

/** `values`, which has the selection's shape, with a single axis for the picks. */
export function withFlatPicks({ slab, picks, place }: Selection, values: View): View {
  return reshapeView(values, slab.shape.toSpliced(place, 0, picks.size));
}

/** The axes to walk: those before the picks, the picks as one, and those after them down to an item's elements. */
export function axesOf({ slab, picks, stride, place }: Selection, part: View, perItem: number): Axis[] {
  const shape = [...slab.shape, perItem];
  const operands = [slab.strides, part.strides.toSpliced(place, 1)].map((strides) => [
    ...strides.map((items) => items * perItem),
    1,
  ]);
  const between = (from: number, to?: number): Axis[] => {
    const merged = mergeAxes(
      shape.slice(from, to),
      operands.map((strides) => strides.slice(from, to)),
    );
    const [strides, steps] = merged.strides;
    return merged.shape.map((length, i) => ({
      length,
      stride: strides[i],
      step: steps[i],
      picks: undefined,
    }));
  };
  const step = part.strides[place] * perItem;
  const picked = { length: picks.size, stride: stride * perItem, step, picks: positionsOf(picks) };
  return [...between(0, place), picked, ...between(place)];
}

/**
 * Pairs each selected element with its fellow in `values`, which has the selection's shape. An element that is
 * picked more than once is visited in the order of the picks.
 */
export function walk<Elements>(selection: Selection, values: View, visitor: Visitor<Elements>): void {
  if (values.size === 0) return;
  const { slab } = selection;
  const { elementsOf, perItem, loopOverRuns } = visitor;
  const flat = withFlatPicks(selection, values);
  const axes = axesOf(selection, flat, perItem);
  let { loop } = visitor;
  const last = axes[axes.length - 1];
  if (loopOverRuns && !last.picks && last.stride === 1 && last.step === 1 && last.length >= SHORT_RUN) {
    loop = loopOverRuns(last.length);
    axes.pop();
  }
  const looped = axes.findLast(({ length }) => length >= MIN_LOOP) ?? axes[axes.length - 1];
  inOrder ??= positionsOf(listPositions(CHUNK, (i) => i));
  const loopedPicks = looped.picks ?? inOrder;
  const [whole, part] = [elementsOf(slab), elementsOf(flat)];

  const visit = (depth: number, at: number, partAt: number, first: number, end: number): void => {
    if (depth === axes.length) {
      loop(whole, at, looped.stride, loopedPicks, first, end, part, partAt, looped.step);
      return;
    }
    const { length, stride, step, picks } = axes[depth];
    if (axes[depth] !== looped) {
      for (let i = 0; i < length; i++) {
        visit(depth + 1, at + (picks ? picks[i] : i) * stride, partAt + i * step, first, end);
      }
      return;
    }
    for (let i = 0; i < length; i += CHUNK) {
      const count = Math.min(CHUNK, length - i);
      if (picks) visit(depth + 1, at, partAt + i * step, i, i + count);
      else visit(depth + 1, at + i * stride, partAt + i * step, 0, count);
    }
  };
  visit(0, slab.offset * perItem, flat.offset * perItem, 0, 0);
}
