// Selection after Floyd and Rivest. A sample gives two pivots that very likely enclose the wanted ranks, one pass moves
// all else to its side of them, and only the few items between are sorted.
import {
  along,
  apply,
  castView,
  composite,
  contiguous,
  copyInto,
  currentAddon,
  host,
  type Op,
  reshapeView,
  routine,
  type View,
} from "@ndkit/engine";
import { roundUp } from "@ndkit/primitives/internal";
import { span } from "@ndkit/shape";
import { isExactInFloat64 } from "../../values/dtypes.ts";
import { pickFromRows, sortRows } from "./rows.ts";

/** A shorter row is quicker to sort whole. */
const MIN_LENGTH = 2 ** 12;
/** The items between the pivots are padded to a multiple of this, so that few lengths need a plan. */
const PADDING = 64;

interface Selecting {
  readonly op: string;
  readonly gives: "items" | "indices";
  /** The ranks from `first` to `last` are to be in their sorted places. */
  readonly first: number;
  readonly last: number;
}

const sampleOp = composite("sample", ([row], { op, step }: { op: string; step: number }) =>
  sortRows(op, along(row, 0, span(0, null, step)), "items"),
);

/** The pivots `low` and `high`. A split leaves in their place how many items are below them, and how many between. */
const pivots = new Float64Array(2);

/** They lie three standard deviations or more beyond where the sample puts the ranks. */
function choosePivots(row: View, { op, first, last }: Selecting): void {
  const step = Math.ceil(Math.cbrt(row.size)) | 1;
  const sample = apply(sampleOp, [row], { op, step });
  const margin = 1.5 * Math.sqrt(sample.size);
  const items = host.read(sample, "float64");
  const [low, high] = [Math.floor(first / step - margin), Math.ceil(last / step + margin)];
  // NaN sorts last, and as a pivot would compare as neither above nor below.
  const pivotAt = (rank: number) =>
    rank < sample.size && !Number.isNaN(items[rank]) ? items[rank] : Infinity;
  pivots[0] = low < 0 ? -Infinity : pivotAt(low);
  pivots[1] = pivotAt(high);
}

/** Where the items between the pivots go, and their indices if the result has indices. */
interface Middle {
  readonly items: View;
  readonly indices: View | undefined;
}

/**
 * Writes each item to both ends, and keeps the copy that belongs, since a branch would be mispredicted half of the time.
 * NaN goes to the upper end. `run_split` in the addon leaves the same order.
 */
function splitInScript(row: View, target: View, middle: Middle): void {
  const [low, high] = pivots;
  const [{ offset, size }, items] = [row, host.read(row, "float64")];
  const [result, others] = [
    host.write(target, target.dtype as "float64"),
    host.write(middle.items, "float64"),
  ];
  const indices = middle.indices && host.write(middle.indices, "int32");
  let [start, end, count] = [target.offset, target.offset + size - 1, 0];
  for (let i = 0; i < size; i++) {
    const item = items[offset + i];
    const isBelow = +(item < low);
    const isNotAbove = +(item <= high);
    result[start] = result[end] = indices ? i : item;
    start = (start + isBelow) | 0;
    end = (end + isNotAbove - 1) | 0;
    if (isBelow === isNotAbove) continue;
    if (indices) indices[count] = i;
    others[count++] = item;
  }
  pivots[0] = start - target.offset;
  pivots[1] = count;
}

/** In the format of native/c/sift.c. The pivots and the middle begin their buffers. */
const job = new Float64Array(7);

function split(row: View, target: View, middle: Middle): void {
  const addon = currentAddon();
  if (addon === undefined) {
    splitInScript(row, target, middle);
    return;
  }
  const [items, result] = [host.read(row, "float64"), host.write(target, target.dtype as "float64")];
  const others = host.write(middle.items, "float64");
  job[0] = row.size;
  job[1] = middle.indices ? 1 : 0;
  job[3] = row.offset * items.BYTES_PER_ELEMENT;
  job[4] = target.offset * result.BYTES_PER_ELEMENT;
  addon.runSplit(
    job,
    pivots,
    items,
    result,
    others,
    middle.indices ? host.write(middle.indices, "int32") : others,
  );
}

function selectInRow(row: View, target: View, middle: Middle, selecting: Selecting): void {
  const { op, gives, first, last } = selecting;
  choosePivots(row, selecting);
  split(row, target, middle);
  const [start, count] = [pivots[0] | 0, pivots[1] | 0];
  if (first < start || last >= start + count) {
    copyInto(target, sortRows(op, row, gives));
    return;
  }
  // The sort is stable, so the padding stays behind even an infinite item.
  const padded = Math.min(roundUp(count, PADDING), row.size);
  host.write(middle.items, "float64").fill(Infinity, count, padded);
  const sorted = sortRows(op, along(middle.items, 0, span(0, padded)), gives);
  const at = target.offset + start;
  if (middle.indices) {
    const [indices, order] = [host.read(middle.indices, "int32"), host.read(sorted, "int32")];
    const result = host.write(target, "int32");
    for (let i = 0; i < count; i++) result[at + i] = indices[order[i]];
  } else {
    host.write(target, "float64").set(host.read(sorted, "float64").subarray(0, count), at);
  }
  host.free(sorted);
}

const selectOp: Op<Selecting, View> = routine(
  "select",
  ([rows], selecting: Selecting) => {
    const length = rows.shape[rows.ndim - 1];
    const matrix = reshapeView(contiguous(castView(rows, "float64")), [rows.size / length, length]);
    const result = host.allocate(selecting.gives === "items" ? "float64" : "int32", matrix.shape);
    const middle = {
      items: host.allocate("float64", [length]),
      indices: selecting.gives === "items" ? undefined : host.allocate("int32", [length]),
    };
    for (let i = 0; i < matrix.shape[0]; i++)
      selectInRow(along(matrix, 0, i), along(result, 0, i), middle, selecting);
    host.free(middle.items);
    if (middle.indices) host.free(middle.indices);
    return castView(reshapeView(result, rows.shape), selecting.gives === "items" ? rows.dtype : "int32");
  },
  {
    gradient: {
      compose([rows], selecting) {
        const indices = apply(indicesOp, [rows], { ...selecting, gives: "indices" });
        return selecting.gives === "items" ? pickFromRows(rows, indices) : indices;
      },
    },
  },
);

const indicesOp = routine("selectIndices", selectOp.evaluate, { gradient: "constant" });

/** As `sortRows`, but only the ranks from `first` to `last` need be in order, with the rest on their sides of those. */
export function selectInRows(rows: View, selecting: Selecting): View {
  const length = rows.shape[rows.ndim - 1];
  // Bytes are sorted by counting them, which is quicker still.
  const isCounted = selecting.gives === "items" && rows.descriptor.unit === 1;
  const pays = !isCounted && length >= MIN_LENGTH && selecting.last - selecting.first < length / 4;
  return pays && !rows.storage.device && isExactInFloat64(rows.dtype)
    ? apply(selectOp, [rows], selecting)
    : sortRows(selecting.op, rows, selecting.gives);
}
