// Chooses the parts of a loop that need doing, and the axes to do them along.
import { ACCUMULATORS } from "@ndkit/kernels";
import { type Dims, sizeOf } from "@ndkit/shape";
import type { Storage } from "../memory/storage.ts";
import type { Loop, MapLoop, Operation, ReduceLoop } from "../operation.ts";
import type { Buffer } from "./buffers.ts";
import { divide } from "./inline.ts";
import { locate } from "./locate.ts";
import { axesOf, narrow, reindex, unflatten } from "./reindex.ts";

/** A loop of fewer items is not worth more jobs. */
const MIN_DIVIDED_ITEMS = 4096;
const MAX_UNCOVERED_PARTS = 8;
const MAX_UNROLLED_COLUMNS = 4;
/** An axis this long fills the vectors. */
const MIN_VECTOR_AXIS = 16;

/** The parts of a map that no later one mostly overwrites, as the borders around a stencil's interior. */
export function uncovered(loop: MapLoop, buffer: Buffer): MapLoop[] {
  const items = sizeOf(loop.shape);
  const isLast = buffer.writers.at(-1) === loop;
  if (
    isLast ||
    buffer.isMutable ||
    items < MIN_DIVIDED_ITEMS ||
    buffer.writers.some(({ kind }) => kind !== "map")
  )
    return [loop];
  const [cover] = buffer.pieces;
  if (sizeOf(cover.shape) < items / 4) return [loop];
  const left: MapLoop[] = [];
  for (const parts = [loop]; parts.length > 0; ) {
    const part = parts.pop() as MapLoop;
    const place = locate(part.outputs[0], part.shape, cover);
    if (typeof place === "string") left.push(part);
    else if ("axis" in place) parts.push(...divide(part, place));
    if (left.length + parts.length > MAX_UNCOVERED_PARTS) return [loop];
  }
  return left;
}

/**
 * A sum down a few columns, as of forces in three dimensions, would leave the vectors nearly empty. So each column
 * becomes a loop of its own, with the longest of the outer axes across the vector. The order of each sum stays.
 *
 * @param isFused Whether it computes its items. Stored columns would each be a pass over all of them.
 */
export function acrossOuterAxis(loop: ReduceLoop, isFused: boolean): ReduceLoop[] {
  const { shape, reduced } = loop;
  const outer = shape.slice(0, reduced.from);
  const longest = outer.lastIndexOf(Math.max(...outer));
  const columns = sizeOf(shape.slice(reduced.to));
  // A short row is summed item by item too.
  const isInOrder = reduced.isInOrder || sizeOf(reduced.run) < ACCUMULATORS;
  const suits = isInOrder && reduced.from < reduced.to && columns <= (isFused ? MAX_UNROLLED_COLUMNS : 1);
  if (!suits || !(outer[longest] >= MIN_VECTOR_AXIS) || sizeOf(shape) < MIN_DIVIDED_ITEMS) return [loop];
  let parts = [{ ...loop, reduced: { ...reduced, isInOrder } }];
  for (let axis = shape.length - 1; axis >= reduced.to; axis--) {
    parts = parts.flatMap((part) =>
      Array.from({ length: shape[axis] }, (_, i) => narrow(part, axis, i, i + 1)),
    );
  }
  const axes = axesOf(parts[0].shape);
  axes.push(...axes.splice(longest, 1));
  return parts.map((part) => reindex(part, axes));
}

/** Gives each flat map on the results of a reduction the axes that those had, so that it can run in the same pass. */
export function withRowAxes(operations: readonly Operation[]): Operation[] {
  const rowShapes = new Map<Storage, Dims>();
  return operations.map((operation) => {
    if (operation.kind === "job") return operation;
    const { shape, inputs, outputs } = operation;
    const rows =
      operation.kind === "reduce"
        ? shape.slice(0, operation.reduced.from)
        : inputs
            .map(({ storage }) => rowShapes.get(storage))
            .find((own) => own && sizeOf(own) === sizeOf(shape));
    if (rows === undefined || rows.length < 2) return operation;
    for (const { storage } of outputs) rowShapes.set(storage, rows);
    return operation.kind === "map" && shape.length === 1 ? unflatten<Loop>(operation, 0, rows) : operation;
  });
}
