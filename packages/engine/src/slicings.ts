// What a slice does to a descriptor, remembered. Its integers only move the offset, so `a.at(i)` is one slicing for every i.
import { normalizeIndex, type SliceItem, sliceLayout } from "@ndkit/shape";
import type { Descriptor } from "./descriptor.ts";
import { bucketOf, hashName, mix } from "./key.ts";
import { View } from "./view.ts";

interface Slicing {
  readonly source: Descriptor;
  /** In place of each integer, the axis that it picks along. */
  readonly items: readonly SliceItem[];
  readonly result: Descriptor;
  /** How far the result begins from its source if every integer is 0. */
  readonly offset: number;
}

const BUCKET_BITS = 8;

/** A new slicing takes the place of whichever has its bucket. */
const slicings = new Array<Slicing | undefined>(1 << BUCKET_BITS).fill(undefined);

function matches(known: readonly SliceItem[], items: readonly SliceItem[]): boolean {
  if (known.length !== items.length) return false;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (typeof item === "number" ? typeof known[i] !== "number" : item !== known[i]) return false;
  }
  return true;
}

function offsetOfIntegers(
  op: string,
  source: Descriptor,
  axes: readonly SliceItem[],
  items: readonly SliceItem[],
) {
  let offset = 0;
  for (let i = 0; i < items.length; i++) {
    const axis = axes[i];
    if (typeof axis === "number")
      offset += normalizeIndex(op, items[i] as number, source.shape[axis], axis) * source.strides[axis];
  }
  return offset;
}

function learn(op: string, view: View, given: readonly SliceItem[]): Slicing {
  const { descriptor: source } = view;
  const result = view.withLayout(sliceLayout(op, view, given));
  const items = given.slice();
  let skipped = view.ndim;
  for (let i = 0; i < given.length; i++) if (given[i] !== null && given[i] !== "...") skipped--;
  for (let i = 0, axis = 0; i < given.length; i++) {
    if (typeof given[i] === "number") items[i] = axis;
    if (given[i] !== null) axis += given[i] === "..." ? skipped : 1;
  }
  const offset = result.offset - view.offset - offsetOfIntegers(op, source, items, given);
  return { source, items, result: result.descriptor, offset };
}

/** @throws {@link IndexError} in the name of `op`, for items that do not suit the view. */
export function sliced(op: string, view: View, items: readonly SliceItem[]): View {
  const { descriptor } = view;
  let hash = descriptor.id;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (typeof item === "string") hash = mix(hash, hashName(item));
    else if (typeof item === "number" || item === null) hash = mix(hash, item === null ? 1 : 2);
    // A span is made where its bounds vary, and would seldom be met again.
    else return view.withLayout(sliceLayout(op, view, items));
  }
  const bucket = bucketOf(hash, BUCKET_BITS);
  let slicing = slicings[bucket];
  if (slicing === undefined || slicing.source !== descriptor || !matches(slicing.items, items))
    slicing = slicings[bucket] = learn(op, view, items);
  const offset = slicing.offset + offsetOfIntegers(op, descriptor, slicing.items, items);
  return new View(slicing.result, view.storage, view.offset + offset);
}
