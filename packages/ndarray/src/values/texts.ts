// The items of `string` and `bytes` arrays. Both are stored as JavaScript strings, with a character for
// each byte in the case of `bytes`, so that they are immutable and can be keys of a Map.

import { ArgumentError, type DType, describe, LimitError } from "@ndkit/primitives";
import { contiguous } from "../engine/compute.ts";
import { gatherAlong } from "../engine/gather.ts";
import { allocate, type View } from "../engine/view.ts";
import { dtypeOfTypedArray } from "./typed-arrays.ts";

type TextDType = "string" | "bytes";

/** Below the longest string of every runtime. */
const MAX_ITEM_BYTES = 2 ** 28;
/** Few enough to pass as arguments. */
const CHUNK_BYTES = 8192;
/** A Map holds no more. */
const MAX_DISTINCT_TEXTS = 2 ** 24;

/** The dtype of a value that is one item of text. A Uint8Array is one only where `bytes` are expected. */
export function textDTypeOf(value: unknown, expected?: DType): TextDType | undefined {
  if (typeof value === "string") return "string";
  return expected === "bytes" && dtypeOfTypedArray(value) === "uint8" ? "bytes" : undefined;
}

export function toStoredText(op: string, dtype: DType, value: unknown): string {
  if (textDTypeOf(value, dtype) !== dtype) {
    const expected = dtype === "string" ? "a string" : "a Uint8Array";
    throw new ArgumentError(`${op}: expected ${expected} for ${dtype}, received ${describe(value)}`);
  }
  if (typeof value === "string") return value;
  const bytes = value as Uint8Array;
  if (bytes.length > MAX_ITEM_BYTES) {
    throw new LimitError(`${op}: an item may have ${MAX_ITEM_BYTES} bytes, received ${bytes.length}`);
  }
  const chunks: string[] = [];
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    chunks.push(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + CHUNK_BYTES)));
  }
  return chunks.join("");
}

export function fromStoredBytes(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** The stored items, in row-major order. */
export function storedTexts(view: View): string[] {
  const { storage, offset, size } = contiguous(view);
  return storage.texts.slice(offset, offset + size);
}

/** NumPy orders by code point. JavaScript's `<` orders by UTF-16 unit, which puts emoji before U+E000. */
function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let i = 0;
  while (i < shared && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

/**
 * Replaces each item by its int32 place among the distinct items of all the views. Whatever compares
 * or sorts numbers then works on text, and `textsOf` turns a new array of ranks back.
 */
export function rankTexts(op: string, views: readonly View[]): { ranks: View[]; textsOf(ranks: View): View } {
  const lists = views.map(storedTexts);
  const places = new Map<string, number>();
  for (const texts of lists) {
    for (const text of texts) {
      if (places.size === MAX_DISTINCT_TEXTS && !places.has(text)) {
        throw new LimitError(`${op}: cannot order more than ${MAX_DISTINCT_TEXTS} distinct texts`);
      }
      places.set(text, 0);
    }
  }
  const sorted = [...places.keys()].sort(byCodePoint);
  for (const [place, text] of sorted.entries()) places.set(text, place);
  const ranks = lists.map((texts, i) => {
    const rank = allocate("int32", views[i].shape);
    const items = rank.storage.elements("int32");
    for (let at = 0; at < texts.length; at++) items[at] = places.get(texts[at]) as number;
    return rank;
  });
  const textsOf = (chosen: View) => {
    const table = allocate(views[0].dtype, [sorted.length]);
    for (const [place, text] of sorted.entries()) table.storage.texts[place] = text;
    return gatherAlong(op, table, 0, chosen);
  };
  return { ranks, textsOf };
}
