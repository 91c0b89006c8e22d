// Copies a selection's items out of an array, or into it.
//
// The loops of a table are alike on purpose. V8 tunes a function to the kinds of array that it has met, and
// one that met them all would be several times slower.

import { type DType, isNumeric } from "@ndkit/primitives";
import { currentBackend } from "../backends/select.ts";
import { type Selection, select } from "./selection.ts";
import { allocate, type View } from "./view.ts";
import { axesOf, type Loop, type Visitor, walk, withFlatPicks } from "./walk.ts";
import { type Words, wordFormat } from "./words.ts";

interface Loops {
  readonly texts: Loop<string[]>;
  readonly narrow: Loop<Words>;
  readonly wide: Loop<Words>;
  readonly runs: (length: number) => Loop<Words>;
}

const reading: Loops = {
  texts(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) part[partAt] = whole[at + picks[i] * stride];
  },
  narrow(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) part[partAt] = whole[at + picks[i] * stride];
  },
  wide(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) part[partAt] = whole[at + picks[i] * stride];
  },
  runs: (length) => (whole, at, stride, picks, first, end, part, partAt, step) => {
    for (let i = first; i < end; i++, partAt += step) {
      const start = at + picks[i] * stride;
      part.set(whole.subarray(start, start + length), partAt);
    }
  },
};

const writing: Loops = {
  texts(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] = part[partAt];
  },
  narrow(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] = part[partAt];
  },
  wide(whole, at, stride, picks, first, end, part, partAt, step) {
    for (let i = first; i < end; i++, partAt += step) whole[at + picks[i] * stride] = part[partAt];
  },
  runs: (length) => (whole, at, stride, picks, first, end, part, partAt, step) => {
    for (let i = first; i < end; i++, partAt += step) {
      whole.set(part.subarray(partAt, partAt + length), at + picks[i] * stride);
    }
  },
};

function wordVisitor(dtype: DType, loops: Loops): Visitor<Words> {
  const { word, perItem } = wordFormat(dtype);
  return {
    elementsOf: ({ storage }) => storage.elements(word),
    perItem,
    loop: word === "int32" ? loops.wide : loops.narrow,
    loopOverRuns: loops.runs,
  };
}

function move(selection: Selection, part: View, loops: Loops): void {
  const backend = currentBackend();
  if (!isNumeric(part.dtype)) {
    walk(selection, part, { elementsOf: ({ storage }) => storage.texts, perItem: 1, loop: loops.texts });
  } else if (backend.runGather && selection.picks.dtype === "int32" && part.size > 0) {
    const { slab, picks, bounds } = selection;
    const flat = withFlatPicks(selection, part);
    const axes = axesOf(selection, flat, 1);
    backend.runGather({
      scatters: loops === writing,
      whole: slab,
      part: flat,
      axes,
      picks: picks.storage,
      bounds,
    });
  } else {
    walk(selection, part, wordVisitor(part.dtype, loops));
  }
}

/** A new row-major array of the selected items. */
export function gather(selection: Selection): View {
  const result = allocate(selection.slab.dtype, selection.shape);
  move(selection, result, reading);
  return result;
}

/** A new array of the slabs at `positions` along one axis. They are as {@link select} takes them. */
export function gatherAlong(op: string, view: View, axis: number, positions: View): View {
  return gather(select(op, view, [axis], [positions]));
}

/** Overwrites the selected items. `values` must have their shape and dtype, and lie in other memory. */
export function scatter(selection: Selection, values: View): void {
  selection.slab.storage.prepareToWrite();
  move(selection, values, writing);
}
