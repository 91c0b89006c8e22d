// What a slice does to a descriptor, remembered. Its integers and the starts of its spans only move the offset, so
// `a.at(i)` is one slicing for every i, and so is a window that slides.
import { normalizeIndex, type SliceItem, Span, sliceLayout } from "@ndkit/shape";
import type { Descriptor } from "./descriptor.ts";
import { bucketOf, hashName, mix } from "./key.ts";
import { View } from "./view.ts";

/** An item that moves the offset. */
interface Mover {
  /** Its place among the items. */
  readonly at: number;
  readonly axis: number;
  /** How many positions it takes, if it is a span. */
  readonly count: number;
}

interface Slicing {
  readonly source: Descriptor;
  readonly items: readonly SliceItem[];
  readonly movers: readonly Mover[];
  readonly result: Descriptor;
  /** How far the other items move the offset. */
  readonly offset: number;
}

const BUCKET_BITS = 8;

/** A new slicing takes the place of whichever has its bucket. */
const slicings = new Array<Slicing | undefined>(1 << BUCKET_BITS).fill(undefined);

function hashItem(item: SliceItem): number {
  if (typeof item === "string") return hashName(item);
  if (typeof item === "number") return 1;
  return item instanceof Span ? mix(item.step | 0, ((item.stop ?? 0) - (item.start ?? 0)) | 0) : 0;
}

function areAlike(known: readonly SliceItem[], items: readonly SliceItem[]): boolean {
  if (known.length !== items.length) return false;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    const other = known[i];
    if (typeof item === "number" ? typeof other === "number" : item === other) continue;
    if (!(item instanceof Span && other instanceof Span && item.step === other.step)) return false;
  }
  return true;
}

/** Gives undefined if a span takes another number of positions than the mover did. */
function distanceOf(op: string, source: Descriptor, movers: readonly Mover[], items: readonly SliceItem[]) {
  let distance = 0;
  for (let i = 0; i < movers.length; i++) {
    const { at, axis } = movers[i];
    const item = items[at] as number | Span;
    if (typeof item === "number") {
      distance += normalizeIndex(op, item, source.shape[axis], axis) * source.strides[axis];
      continue;
    }
    const { first, count } = item.resolve(source.shape[axis]);
    if (count !== movers[i].count) return undefined;
    if (count > 0) distance += first * source.strides[axis];
  }
  return distance;
}

function learn(op: string, view: View, items: readonly SliceItem[], result: View): Slicing {
  const { descriptor: source } = view;
  const movers: Mover[] = [];
  let skipped = view.ndim;
  for (let at = 0; at < items.length; at++) if (items[at] !== null && items[at] !== "...") skipped--;
  for (let at = 0, axis = 0; at < items.length; at++) {
    const item = items[at];
    if (typeof item === "number") movers.push({ at, axis, count: 1 });
    else if (item instanceof Span) movers.push({ at, axis, count: item.resolve(source.shape[axis]).count });
    if (item !== null) axis += item === "..." ? skipped : 1;
  }
  const offset = result.offset - view.offset - (distanceOf(op, source, movers, items) as number);
  return { source, items: items.slice(), movers, result: result.descriptor, offset };
}

/** @throws {@link IndexError} in the name of `op`, for items that do not suit the view. */
export function sliced(op: string, view: View, items: readonly SliceItem[]): View {
  const { descriptor } = view;
  let hash = descriptor.id;
  for (let i = 0; i < items.length; i++) hash = mix(hash, hashItem(items[i]));
  const bucket = bucketOf(hash, BUCKET_BITS);
  const known = slicings[bucket];
  if (known !== undefined && known.source === descriptor && areAlike(known.items, items)) {
    const distance = distanceOf(op, descriptor, known.movers, items);
    if (distance !== undefined)
      return new View(known.result, view.storage, view.offset + known.offset + distance);
  }
  const result = view.withLayout(sliceLayout(op, view, items));
  slicings[bucket] = learn(op, view, items, result);
  return result;
}
