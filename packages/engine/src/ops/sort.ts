// Sorting along the last axis, for real numbers. Devices sort items of 4 and 8 bytes.
import { dtypeInfo, isInexact, type NumericDType } from "@ndkit/primitives";
import { span } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { HostJob, type IsDue, ITEMS_PER_CHECK, type Pieces } from "../devices/host-job.ts";
import { sortCapacity } from "../devices/sort-capacity.ts";
import { checkCanAllocate } from "../memory/blocks.ts";
import { primitive } from "../op.ts";
import { currentTrace } from "../trace.ts";
import type { View } from "../view.ts";
import { castView, contiguous, emitMap } from "./map.ts";
import { along, reshapeView } from "./movement.ts";

export interface Sorting {
  /** What errors call it. */
  readonly op: string;
  readonly givesIndices: boolean;
  readonly descending: boolean;
  /** NaN comes first or last whichever way the numbers run. */
  readonly nanFirst: boolean;
  /** How many of the first items to give. */
  readonly kept: number;
}

/** Narrow items are widened this many at a time, so that the copy stays small. */
const WIDENED_ITEMS = 2 ** 20;
/** Below this, a sort's working space is not worth weighing. */
const WEIGHED_BYTES = 2 ** 24;

function tally(items: Uint8Array, from: number, to: number, least: number, counts: Int32Array): void {
  for (let at = from; at < to; at++) counts[items[at] - least]++;
}

/** A counting sort, for rows of narrow integers that are longer than the list of their values. */
function* countRows([input, output]: readonly View[], descending: boolean, isDue: IsDue): Pieces {
  const dtype = input.dtype as "uint8";
  const [[rows, length], [, kept]] = [input.shape, output.shape];
  const [items, sorted] = [input.storage.read(dtype), output.storage.read(dtype)];
  const counts = new Int32Array(1 << (8 * input.descriptor.unit));
  const least = dtypeInfo[dtype].kind === "signed" ? -counts.length / 2 : 0;
  for (let row = 0; row < rows; row++) {
    counts.fill(0);
    for (let at = input.offset + row * length, end = at + length; at < end; at += ITEMS_PER_CHECK) {
      tally(items, at, Math.min(at + ITEMS_PER_CHECK, end), least, counts);
      if (isDue()) yield;
    }
    for (let rank = 0, at = output.offset + row * kept, end = at + kept; at < end; rank++) {
      const value = descending ? counts.length - 1 - rank : rank;
      if (counts[value] === 0) continue;
      const stop = Math.min(at + counts[value], end);
      for (; at + ITEMS_PER_CHECK < stop; at += ITEMS_PER_CHECK) {
        sorted.fill(value + least, at, at + ITEMS_PER_CHECK);
        if (isDue()) yield;
      }
      sorted.fill(value + least, at, stop);
      at = stop;
      if (rank % 256 === 255 && isDue()) yield;
    }
  }
}

function emitSort(input: View, output: View, { op, ...order }: Sorting): void {
  const trace = currentTrace();
  const [rows, length] = input.shape;
  // The result has not been written yet, so the system does not count it.
  const bytes = 16 * sortCapacity(length, order.kept) + output.size * output.descriptor.unit;
  if (bytes >= WEIGHED_BYTES && !trace.device.memory)
    trace.emit(new HostJob(() => checkCanAllocate(op, bytes)), [], []);
  trace.emit(
    trace.device.sort({ dtype: input.dtype as NumericDType, rows, length, ...order }),
    [input, output],
    [output],
  );
}

/** It is stable, counts -0 as equal to 0, and takes linear time. */
export const sortOp = primitive("sort", ([view], sorting: Sorting) => {
  const { givesIndices, kept } = sorting;
  const trace = currentTrace();
  const result = trace.allocate(givesIndices ? "int32" : view.dtype, view.shape.with(-1, kept));
  if (result.size === 0) return result;
  const length = view.shape[view.ndim - 1];
  const count = view.size / length;
  const [rows, output] = [reshapeView(view, [count, length]), reshapeView(result, [count, kept])];
  const { unit } = view.descriptor;
  if (unit >= 4) {
    emitSort(contiguous(rows), output, sorting);
  } else if (!givesIndices && !isInexact(view.dtype) && length >= 2 ** (8 * unit) && !trace.device.memory) {
    trace.emit(
      new HostJob((views, isDue) => countRows(views, sorting.descending, isDue)),
      [contiguous(rows), output],
      [output],
    );
  } else {
    const wide = isInexact(view.dtype) ? "float32" : "int32";
    const step = Math.ceil(WIDENED_ITEMS / length);
    for (let first = 0; first < count; first += step) {
      const [some, target] = [rows, output].map((matrix) => along(matrix, 0, span(first, first + step)));
      const sorted = givesIndices ? target : trace.allocate(wide, target.shape);
      emitSort(castView(some, wide), sorted, sorting);
      if (!givesIndices) emitMap(undefined, [sorted], target);
    }
  }
  return result;
});

/** A new array of the items of each row in order, or of their int32 indices. */
export function sortReals(view: View, sorting: Sorting): View {
  return apply(sortOp, [view], sorting);
}
