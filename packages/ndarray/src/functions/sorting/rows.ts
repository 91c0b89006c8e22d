// Sorting along the last axis, for every dtype. The backends sort real items of 4 and 8 bytes, and all
// other dtypes are brought down to those.

import { dtypeInfo, isInexact, isNumeric } from "@ndkit/primitives";
import { checkLimits } from "@ndkit/shape";
import { currentBackend } from "../../backends/select.ts";
import { sortCapacity } from "../../backends/sort-plan.ts";
import { castView, contiguous, reshapeView } from "../../engine/compute.ts";
import { allocate, denseLayout, type View } from "../../engine/view.ts";
import { wordFormat } from "../../engine/words.ts";
import { noRoomFor } from "../../errors.ts";
import { emptyShelves } from "../../memory/blocks.ts";
import { hasRoomFor } from "../../memory/room.ts";
import { rankTexts } from "../../values/texts.ts";
import { evaluate } from "../elementwise/compose.ts";

interface RowOrder {
  readonly descending?: boolean;
  /** By default NaN comes last, whichever way the numbers run. */
  readonly nanFirst?: boolean;
  /** How many of the first items to give. The default is all. */
  readonly kept?: number;
}

/** All the items as one row, in row-major order. */
export function asOneRow(op: string, view: View): View {
  return reshapeView(view, checkLimits(op, [view.size]));
}

/**
 * A new array of the items that `indices` pick from each row. They are int32, row-major and in range. The
 * engine's gather would do, but planning one takes longer than a whole `topk` of a few thousand items.
 */
export function pickFromRows(rows: View, indices: View): View {
  const { dtype, storage, offset, shape } = contiguous(rows);
  const result = allocate(dtype, indices.shape);
  const { word, perItem } = wordFormat(dtype);
  const [to, from] = [result.storage, storage].map((side) =>
    isNumeric(dtype) ? side.elements(word) : side.texts,
  );
  const picks = indices.storage.elements("int32");
  const [length, kept] = [shape[shape.length - 1], indices.shape[shape.length - 1]];
  for (let i = 0, first = offset; i < indices.size; first += length) {
    for (const end = i + kept; i < end; i++) {
      const at = (first + picks[i]) * perItem;
      for (let part = 0; part < perItem; part++) to[i * perItem + part] = from[at + part];
    }
  }
  return result;
}

/** NumPy orders by which parts are NaN, then by the real part, then by the imaginary: so sort by each, backwards. */
function argsortComplex(op: string, rows: View, { descending, nanFirst, kept }: Required<RowOrder>): View {
  const [real, imag] = (["real", "imag"] as const).map((part) => evaluate(op, part, rows));
  const isNan = (part: View) => evaluate(op, "isnan", part);
  let indices = sortRows(op, imag, "indices", { descending });
  const sortBy = (keys: View, order: RowOrder) => {
    indices = pickFromRows(indices, sortRows(op, pickFromRows(keys, indices), "indices", order));
  };
  sortBy(real, { descending });
  sortBy(isNan(imag), { descending: nanFirst });
  sortBy(isNan(real), { descending: nanFirst, kept });
  return indices;
}

/**
 * A new array of the items of each row in order, or of their int32 indices. The sort is stable, counts -0 as
 * equal to 0, and for numbers takes linear time.
 */
export function sortRows(op: string, rows: View, gives: "items" | "indices", order: RowOrder = {}): View {
  const { dtype, size } = rows;
  const { kind, itemSize } = dtypeInfo[dtype];
  const length = rows.shape[rows.ndim - 1];
  const { descending = false, nanFirst = false, kept = length } = order;
  const shape = rows.shape.with(-1, kept);
  const givesIndices = gives === "indices";
  if (size * kept === 0) return allocate(givesIndices ? "int32" : dtype, shape);
  if (kind === "complex" || !isNumeric(dtype)) {
    const indices =
      kind === "complex"
        ? argsortComplex(op, rows, { descending, nanFirst, kept })
        : sortRows(op, rankTexts(op, [rows]).ranks[0], "indices", order);
    return givesIndices ? indices : pickFromRows(rows, indices);
  }

  const items = contiguous(itemSize >= 4 ? rows : castView(rows, isInexact(dtype) ? "float32" : "int32"));
  const result = allocate(givesIndices ? "int32" : items.dtype, shape);
  // The result has not been written yet, so the system does not count it.
  const bytes = 16 * sortCapacity(length, kept) + result.storage.byteLength;
  if (!hasRoomFor(bytes, emptyShelves)) throw noRoomFor(`${bytes} bytes for ${op}`);
  const input = items.withLayout(denseLayout([size / length, length], items.offset));
  const output = result.withLayout(denseLayout([size / length, kept]));
  currentBackend().runSort({ input, output, descending, nanFirst, givesIndices });
  return givesIndices ? result : castView(result, dtype);
}
