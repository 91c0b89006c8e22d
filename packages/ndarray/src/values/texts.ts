// The items of `string` and `bytes` arrays. Both are stored as JavaScript strings, with a character for
// each byte in the case of `bytes`, so that they are immutable and can be keys of a Map.

import {
  apply,
  broadcastView,
  checkHeap,
  contiguous,
  copyView,
  gatherAlong,
  host,
  routine,
  type View,
} from "@ndkit/engine";
import { ArgumentError, type DType, describe, LimitError } from "@ndkit/primitives";
import type { Dims, Unknown } from "@ndkit/shape";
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

/** For routines: the stored items, in row-major order. */
export function storedTexts(view: View): string[] {
  checkHeap("text", 8 * view.size);
  const items = contiguous(view);
  return host.readTexts(items).slice(items.offset, items.offset + items.size);
}

type TextRule = (...items: Unknown[]) => number | string;

const evaluateOp = routine(
  "evaluateTexts",
  (views, { dtype, shape, rule }: { dtype: DType; shape: Dims; rule: TextRule }) => {
    const [a, b = a, c = a] = views.map((view) => {
      const spread = broadcastView("text", view, shape);
      return view.descriptor.isText ? storedTexts(spread) : host.read(copyView(spread, "bool"), "bool");
    });
    const result = host.allocate(dtype, shape);
    const items: Record<number, unknown> =
      dtype === "bool" ? host.write(result, dtype) : host.writeTexts(result);
    for (let i = 0; i < a.length; i++) items[i] = rule(a[i], b[i], c[i]);
    return result;
  },
  { gradient: "constant" },
);

/** A new bool or text array of a rule on the items of up to three arrays. It sees text as stored, and all else as 0 or 1. */
export function evaluateTexts(views: readonly View[], dtype: DType, shape: Dims, rule: TextRule): View {
  return apply(evaluateOp, views, { dtype, shape, rule });
}

/** NumPy orders by code point. JavaScript's `<` orders by UTF-16 unit, which puts emoji before U+E000. */
function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let i = 0;
  while (i < shared && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

/** What a text takes in the Map and the list by which it is ranked. */
const RANKED_BYTES = 80;

const rankOp = routine("rankTexts", (views, op: string) => {
  const lists = views.map(storedTexts);
  const places = new Map<string, number>();
  for (const texts of lists) {
    for (const text of texts) {
      if (places.has(text)) continue;
      if (places.size === MAX_DISTINCT_TEXTS) {
        throw new LimitError(`${op}: cannot order more than ${MAX_DISTINCT_TEXTS} distinct texts`);
      }
      // The Map doubles all at once.
      if ((places.size & (places.size - 1)) === 0) checkHeap(op, RANKED_BYTES * places.size);
      places.set(text, 0);
    }
  }
  const distinct = host.allocate(views[0].dtype, [places.size]);
  const sorted = host.writeTexts(distinct);
  for (const [place, text] of [...places.keys()].sort(byCodePoint).entries()) {
    places.set(text, place);
    sorted[place] = text;
  }
  const ranks = lists.map((texts, i) => {
    const rank = host.allocate("int32", views[i].shape);
    const items = host.write(rank, "int32");
    for (let at = 0; at < texts.length; at++) items[at] = places.get(texts[at]) as number;
    return rank;
  });
  return { ranks, distinct };
});

/**
 * Replaces each item by its int32 place among the distinct items of all the views. Whatever compares
 * or sorts numbers then works on text, and `textsOf` turns a new array of ranks back.
 */
export function rankTexts(op: string, views: readonly View[]): { ranks: View[]; textsOf(ranks: View): View } {
  const { ranks, distinct } = apply(rankOp, views, op);
  return { ranks, textsOf: (chosen) => gatherAlong(op, distinct, 0, chosen) };
}
