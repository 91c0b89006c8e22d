// The index of a RecordIO file: a line for each record, with its key, a tab, and the byte where it starts.

import { checkHeap } from "@ndkit/engine";
import { ArgumentError, describe, LimitError } from "@ndkit/primitives";
import type { ByteReader } from "../bytes/reader.ts";
import { FormatError } from "../errors.ts";
import { skipRecord } from "./framing.ts";

/** A key that spells a safe integer is a number. Any other is its text. */
export type RecordKey = number | string;

const MAX_KEYS = 2 ** 26;
const MAX_KEY_LENGTH = 4096;
const MAX_LINE_LENGTH = MAX_KEY_LENGTH + 64;
/** One Map cannot hold more than 2^24. */
const KEYS_PER_MAP = 2 ** 20;
/** What the lists and a Map take for each key, with their room to grow. */
const HEAP_BYTES_PER_KEY = 96;

function keyOfText(text: string): RecordKey {
  const number = Number(text);
  return Number.isSafeInteger(number) && String(number) === text ? number : text;
}

/** @throws {@link ArgumentError} unless a line of an index could hold it. */
export function checkKey(op: string, key: unknown): RecordKey {
  if (Number.isSafeInteger(key) || typeof key === "bigint" || typeof key === "string") {
    const text = String(key);
    const fits = text.length <= MAX_KEY_LENGTH && text === text.trim();
    if (fits && text.isWellFormed() && /^[^\t\n\r]+$/.test(text)) return keyOfText(text);
  }
  throw new ArgumentError(
    `${op}: a key must be an integer, or up to ${MAX_KEY_LENGTH} characters of text with no tab, ` +
      `line break or outer space, received ${describe(key)}`,
  );
}

export class RecordIndex {
  /** In the order in which they first came. */
  readonly keys: RecordKey[] = [];
  /** The byte at which each key's record starts. */
  readonly offsets: number[] = [];
  /** Keys that equal their own positions, as most do, need no entry. */
  readonly #positions = [new Map<RecordKey, number>()];
  #sortedOffsets: Float64Array | undefined;

  positionOf(key: RecordKey): number | undefined {
    if (typeof key === "number" && this.keys[key] === key) return key;
    return this.#positions.find((positions) => positions.has(key))?.get(key);
  }

  /** The nearest offset past this one, by which its record has ended. The index must be complete. */
  offsetAfter(offset: number): number | undefined {
    this.#sortedOffsets ??= new Float64Array(this.offsets).sort();
    let [low, high] = [0, this.#sortedOffsets.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#sortedOffsets[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return this.#sortedOffsets.at(low);
  }

  /** A key that is there already takes the new offset. */
  set(label: string, key: RecordKey, offset: number): void {
    const position = this.positionOf(key) ?? this.#add(label, key);
    this.offsets[position] = offset;
  }

  *lines(): Generator<Uint8Array, void> {
    const encoder = new TextEncoder();
    const linesPerChunk = 4096;
    for (let start = 0; start < this.keys.length; start += linesPerChunk) {
      const keys = this.keys.slice(start, start + linesPerChunk);
      yield encoder.encode(keys.map((key, i) => `${key}\t${this.offsets[start + i]}\n`).join(""));
    }
  }

  #add(label: string, key: RecordKey): number {
    const position = this.keys.length;
    if (position === MAX_KEYS)
      throw new LimitError(`${label}: an index may have ${MAX_KEYS} keys, but this has more`);
    checkHeap(label, HEAP_BYTES_PER_KEY + (typeof key === "string" ? 2 * key.length : 0));
    this.keys.push(key);
    if (this.#positions[0].size === KEYS_PER_MAP) this.#positions.unshift(new Map());
    if (key !== position) this.#positions[0].set(key, position);
    return position;
  }
}

/** Reads the index of `records`, which has a size unless it is empty. */
export async function readIndex(reader: ByteReader, records: ByteReader): Promise<RecordIndex> {
  const index = new RecordIndex();
  const size = records.size ?? 0;
  let lineNumber = 1;
  const refusal = (problem: string) => new FormatError(`${reader.label}, line ${lineNumber}: ${problem}`);
  const malformed = (line: string) =>
    refusal(`expected a key, a tab and a byte offset, found ${describe(line)}`);

  function addLine(line: string): void {
    if (line === "") return;
    const match = line.length > MAX_LINE_LENGTH ? null : /^([^\t\r]+)\t *(\d+)$/.exec(line);
    if (match === null) throw malformed(line);
    const offset = Number(match[2]);
    if (offset >= size || offset % 4 !== 0) {
      throw refusal(
        `expected an offset that is a multiple of 4 within the ${size} bytes of the records, found ${describe(offset)}; ` +
          "they are cut short, or this is another file's index",
      );
    }
    index.set(reader.label, keyOfText(match[1].trimEnd()), offset);
  }

  const decoder = new TextDecoder("utf-8", { fatal: true });
  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw refusal("expected an index in UTF-8 text, found other bytes on this line or a later one");
    }
  }

  let rest = "";
  for await (const chunk of reader.chunks()) {
    // A key that is cut from this text may keep all of it alive.
    checkHeap(reader.label, chunk.length);
    const lines = (rest + decode(chunk)).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) {
      addLine(line.trim());
      lineNumber++;
    }
    if (rest.length > MAX_LINE_LENGTH) throw malformed(rest);
  }
  addLine((rest + decode()).trim());
  return index;
}

/** Makes an index by reading through the records. Its keys count from 0. */
export async function scanIndex(records: ByteReader): Promise<RecordIndex> {
  const index = new RecordIndex();
  while (!(await records.isAtEnd())) {
    index.set(records.label, index.keys.length, records.position);
    await skipRecord(records);
  }
  return index;
}
