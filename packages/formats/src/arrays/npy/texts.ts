// NumPy's text items all have one width, and are padded with zeros: UTF-32 for strings, bytes for bytes.
import type { View } from "@ndkit/engine";
import { checkHeap } from "@ndkit/engine";
import { describe, LimitError, PrecisionError } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { fromCodePoints } from "../../bytes/strings.ts";
import { swapBytes } from "../byte-order.ts";
import { PIECE_BYTES } from "../items.ts";
import { type Outgoing, subjectOf } from "../outgoing.ts";
import type { ItemType } from "./descr.ts";

/** Below the longest string of every runtime. */
const MAX_ITEM_BYTES = 2 ** 28;
const MAX_CODE_POINT = 0x10ffff;
/** What a string takes on the heap, besides up to two bytes a character. */
const STRING_OVERHEAD = 24;

/**
 * Decodes the items in `bytes`, which it may change, into `texts` from index `first` on.
 *
 * @param locate Gives the place in the file of one of these items.
 */
export function decodeTexts(
  reader: ByteReader,
  type: ItemType,
  bytes: Uint8Array,
  texts: string[],
  first: number,
  locate: (item: number) => number,
): void {
  if (type.bytes > MAX_ITEM_BYTES) {
    throw new LimitError(
      `${reader.place(locate(0))}: an item of text may have ${MAX_ITEM_BYTES} bytes, but these have ${type.bytes}`,
    );
  }
  const isWide = type.letter === "U";
  if (isWide && type.isBigEndian) swapBytes(bytes, "uint32");
  const units = isWide ? new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) : bytes;
  const width = type.bytes / units.BYTES_PER_ELEMENT;
  for (let start = 0, item = 0; start < units.length; start += width, item++) {
    let end = start + width;
    if (type.letter !== "V") while (end > start && units[end - 1] === 0) end--;
    for (let at = start; isWide && at < end; at++) {
      if (units[at] <= MAX_CODE_POINT) continue;
      throw reader.error(`expected a Unicode character, found 0x${units[at].toString(16)}`, locate(item));
    }
    checkHeap(reader.label, STRING_OVERHEAD + (isWide ? 2 : 1) * (end - start));
    texts[first + item] = fromCodePoints(units.subarray(start, end));
  }
}

function countCodePoints(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}

/** The width that holds every item of a dense array of text. */
export function widthOf(op: string, array: Outgoing): number {
  const { dtype, storage } = array.view;
  let width = 1;
  for (const text of storage.texts) {
    if (text.endsWith("\0")) {
      throw new PrecisionError(
        `${op}: ${subjectOf(array)} has the item ${describe(text)}, whose last zero .npy would take for padding`,
      );
    }
    if (text.length > width) width = Math.max(width, countCodePoints(text));
  }
  const bytes = dtype === "string" ? 4 * width : width;
  if (bytes <= MAX_ITEM_BYTES) return width;
  throw new LimitError(
    `${op}: an item of text may have ${MAX_ITEM_BYTES} bytes, but one would have ${bytes}`,
  );
}

/** The items of a dense array of text. Each chunk overwrites the one before. */
export function* encodeTexts({ dtype, storage }: View, width: number): Generator<Uint8Array, void> {
  const { texts } = storage;
  const Units = dtype === "string" ? Uint32Array : Uint8Array;
  const itemBytes = width * Units.BYTES_PER_ELEMENT;
  const itemsPerChunk = Math.ceil(PIECE_BYTES / itemBytes);
  const units = new Units(width * Math.min(itemsPerChunk, texts.length));
  for (let first = 0; first < texts.length; first += itemsPerChunk) {
    const items = texts.slice(first, first + itemsPerChunk);
    units.fill(0);
    for (const [item, text] of items.entries()) {
      let at = item * width;
      for (const character of text) units[at++] = character.codePointAt(0) as number;
    }
    yield new Uint8Array(units.buffer, 0, items.length * itemBytes);
  }
}
