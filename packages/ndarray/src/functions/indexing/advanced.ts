// Indexing with masks and index arrays. `NDArray`'s methods `index` and `put` document it.
import {
  along,
  apply,
  castView,
  composite,
  compress,
  compressesInOnePass,
  copyInto,
  copyView,
  gather,
  host,
  mapInto,
  mayShareMemory,
  pickedShape,
  reduce,
  routine,
  rowMapping,
  scatter,
  type View,
} from "@ndkit/engine";
import { isHalf, isNumeric, type NumericDType } from "@ndkit/primitives";
import { allAxes, checkLimits, type Dims, sameShape, span } from "@ndkit/shape";
import { checkAllPositions, readPicks } from "../../values/indices.ts";
import { onlyItem } from "../../values/items.ts";
import { type Operand, readValues } from "../../values/operands.ts";
import { checkWritable } from "../../values/output.ts";
import { stretchTo } from "./assign.ts";
import {
  type IndexItem,
  loneMask,
  type Placing,
  pickingOf,
  type Selection,
  select,
  withoutMasks,
} from "./selection.ts";

/** A larger mask is taken in pieces, since the positions of its items would take several times its own memory. */
const MAX_MASK_ITEMS = 2 ** 21;

const indexOp = composite(
  "index",
  ([view, ...indices], placing: Placing | undefined) => {
    const { positions, picking } = readPicks(view, indices, pickingOf("index", indices.length, placing));
    return gather(view, positions, picking);
  },
  {
    precheck: ([view, ...indices], placing) =>
      checkAllPositions(view, indices, pickingOf("index", indices.length, placing)),
  },
);

const putOp = composite(
  "put",
  ([view, values, ...indices], placing: Placing | undefined) => {
    const { positions, picking } = readPicks(view, indices, pickingOf("put", indices.length, placing));
    const spread = stretchTo("put", castView(values, view.dtype), pickedShape(view, positions, picking));
    return scatter(view, spread, positions, { ...picking, action: "write" });
  },
  {
    writes: true,
    precheck: ([view, , ...indices], placing) =>
      checkAllPositions(view, indices, pickingOf("put", indices.length, placing)),
  },
);

/** `view`, or a copy if writing to `target` could change it. */
export function copyIfOverlapping(target: View, view: View): View {
  return mayShareMemory(target, view) ? copyView(view) : view;
}

function read({ view, arrays, placing }: Selection): View {
  return apply(indexOp, arrays.length === 1 ? [view, arrays[0]] : [view, ...arrays], placing);
}

/** The indices become positions in new memory before anything is written, so they may overlap the target. */
function write({ view, arrays, placing }: Selection, values: View): void {
  // A lone index array may be read as the items are written.
  apply(
    putOp,
    arrays.length === 1 ? [view, values, copyIfOverlapping(view, arrays[0])] : [view, values, ...arrays],
    placing,
  );
}

/** The shape of what a lone mask picks. */
function maskedShape(op: string, { view, arrays: [mask], placing }: Selection): Dims {
  const { axes, place } = placing as Placing;
  const count = Number(onlyItem(op, reduce("sum", "int64", [mask], allAxes(mask.ndim), [])));
  return checkLimits(op, view.shape.toSpliced(axes[0], mask.ndim).toSpliced(place, 0, count));
}

/** Visits the pieces of a lone mask's selection in order, each with the part of `picked` that belongs to it. */
function forEachPiece(
  op: string,
  whole: Selection,
  picked: View,
  visit: (piece: Selection, part: View) => void,
): void {
  const { axes, place } = whole.placing as Placing;
  let done = 0;
  const split = (view: View, mask: View): void => {
    if (mask.size > MAX_MASK_ITEMS) {
      const axis = mask.shape.findIndex((length) => length > 1);
      const middle = mask.shape[axis] >> 1;
      for (const half of [span(0, middle), span(middle)])
        split(along(view, axes[0] + axis, half), along(mask, axis, half));
      return;
    }
    const piece = withoutMasks(op, { ...whole, view, arrays: [mask] });
    const start = done;
    done += piece.arrays[0].size;
    visit(piece, along(picked, place, span(start, done)));
    for (const positions of piece.arrays) host.free(positions);
  };
  split(whole.view, whole.arrays[0]);
}

const readInPieces = routine(
  "indexByMask",
  (_, selection: Selection) => {
    const result = host.allocate(selection.view.dtype, maskedShape("index", selection));
    forEachPiece("index", selection, result, (piece, part) => {
      const items = read(piece);
      copyInto(part, items);
      host.free(items);
    });
    return result;
  },
  { gradient: { compose: (_, selection) => read(withoutMasks("index", selection)) } },
);

const writeInPieces = routine(
  "putByMask",
  ([, , values], selection: Selection) =>
    forEachPiece("put", selection, stretchTo("put", values, maskedShape("put", selection)), write),
  {
    writes: true,
    gradient: { compose: ([, , values], selection) => write(withoutMasks("put", selection), values) },
  },
);

export function index(whole: View, items: readonly IndexItem[]): View {
  const selection = select("index", whole, items);
  const mask = loneMask(selection);
  if (mask !== undefined && selection.placing?.axes[0] === 0 && compressesInOnePass(selection.view, mask))
    return compress("index", selection.view, mask);
  if (mask !== undefined && mask.size > MAX_MASK_ITEMS)
    return apply(readInPieces, [selection.view, mask], selection);
  return read(withoutMasks("index", selection));
}

/** Whether the items that a mask leaves can be written back as they are, with no bit changed and no thread to notice. */
function canRewrite({ dtype, storage }: View): boolean {
  return isNumeric(dtype) && dtype !== "bool" && !isHalf(dtype) && !storage.isExposed;
}

export function put(whole: View, items: readonly IndexItem[], values: Operand): void {
  const op = "put";
  const selection = select(op, checkWritable(op, whole), items);
  const source = copyIfOverlapping(whole, readValues(op, values, whole.dtype));
  const mask = loneMask(selection);
  const { view } = selection;
  if (mask !== undefined && source.ndim === 0 && sameShape(mask.shape, view.shape) && canRewrite(view)) {
    // One pass, which needs no positions and can be fused with the comparison that makes the mask.
    const choosing = rowMapping("where", view.dtype as NumericDType);
    mapInto(view, choosing, [mask, castView(source, view.dtype), view]);
    return;
  }
  if (mask === undefined || mask.size <= MAX_MASK_ITEMS) {
    write(withoutMasks(op, selection), source);
    return;
  }
  const steady = copyIfOverlapping(whole, mask);
  apply(writeInPieces, [view, steady, castView(source, whole.dtype)], {
    ...selection,
    arrays: [steady],
  });
}
