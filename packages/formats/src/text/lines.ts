// Turns a source's bytes into blocks of whole lines, which know where in the file they are.

import { checkHeap } from "@ndkit/engine";
import { LimitError } from "@ndkit/primitives";
import type { ByteReader } from "../bytes/reader.ts";
import { FormatError } from "../errors.ts";
import { encodingOf } from "./encoding.ts";

/** Small enough that a block's cells are garbage before the collector would move them. */
const BLOCK_BYTES = 2 ** 16;
export const MAX_ROW_CHARACTERS = 2 ** 24;
/** What a character can take once it is split into cells, at the worst. */
export const HEAP_BYTES_PER_CHARACTER = 32;

export const LINE_END = /\r\n?|\n/g;

export interface Block {
  /** Whole lines, each with its line end. */
  readonly text: string;
  /** The number of the first, from 1. */
  readonly line: number;
}

/** The file and a place in it, to begin a message with. Lines and columns count from 1. */
export function placeOf(label: string, line: number, column?: number): string {
  return `${label}, line ${line}${column === undefined ? "" : `, column ${column}`}`;
}

export function countLineEnds(text: string): number {
  let count = text.includes("\r") ? (text.match(/\r(?!\n)/g)?.length ?? 0) : 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The lines of a block, and an empty one after the last line end. A plain separator is quicker than a pattern. */
export function splitLines({ text }: Block): string[] {
  return text.split(text.includes("\r") ? LINE_END : "\n");
}

/** What is left of a block from a line on. */
export function fromLine(block: Block, first: number): Block {
  let { line } = block;
  let start = 0;
  for (const end of block.text.matchAll(LINE_END)) {
    if (line >= first) break;
    start = end.index + end[0].length;
    line++;
  }
  return { text: block.text.slice(start), line };
}

/** Cuts a block wherever its lines change from ending in a line feed to ending in a lone carriage return, or back. */
export function* byLineEnd(block: Block): Generator<Block, void> {
  const { text } = block;
  let [start, line] = [0, block.line];
  if (text.includes("\r") && /\r(?!\n)/.test(text)) {
    let [end, next] = [0, line];
    for (const { 0: mark, index } of text.matchAll(LINE_END)) {
      if (end > start && text[end - 1] !== mark.at(-1)) {
        yield { text: text.slice(start, end), line };
        [start, line] = [end, next];
      }
      end = index + mark.length;
      next++;
    }
  }
  if (start < text.length) yield { text: text.slice(start), line };
}

/** @param before The text of the unfinished line that `bytes` continue. */
function undecodable(label: string, encoding: string, before: Block, bytes: Uint8Array, cause: unknown) {
  // The first bytes may be the end of a character that began earlier.
  const lossy = new TextDecoder(encoding).decode(bytes, { stream: true });
  const good = before.text + lossy.slice(0, Math.max(0, lossy.search(/(?<!^\ufffd{0,2})\ufffd/)));
  const place = placeOf(label, before.line + countLineEnds(good));
  const advice =
    'save it as UTF-8, or name its encoding, such as encoding: "windows-1252" for Excel\'s plain CSV';
  return new FormatError(`${place}: expected ${encoding} text, found other bytes; ${advice}`, { cause });
}

/**
 * All the lines of a source. A byte-order mark says what the encoding is, and is left out.
 *
 * @throws {@link FormatError} if the bytes are not text, and `LimitError` for a line that is too long.
 */
export async function* readBlocks(reader: ByteReader, encoding?: string): AsyncGenerator<Block, void> {
  const decoder = new TextDecoder(await encodingOf(reader, encoding), { fatal: true });
  const buffer = new Uint8Array(BLOCK_BYTES);
  let line = 1;
  let rest = "";
  for (let isLast = false; !isLast; ) {
    const bytes = await reader.readUpToInto(buffer);
    isLast = bytes.length < BLOCK_BYTES;
    let piece: string;
    try {
      // Without `stream`, Node 20 decodes windows-1252 as Latin-1.
      piece = decoder.decode(bytes, { stream: true }) + (isLast ? decoder.decode() : "");
    } catch (cause) {
      throw undecodable(reader.label, decoder.encoding, { text: rest, line }, bytes, cause);
    }
    if (rest.length + Math.max(0, piece.search(/[\r\n]|$/)) > MAX_ROW_CHARACTERS) {
      throw new LimitError(`${placeOf(reader.label, line)}: a row may have ${MAX_ROW_CHARACTERS} characters`);
    }
    const end = isLast ? piece.length : endOfLastLine(piece);
    if (end === 0 && !isLast) {
      rest += piece;
      continue;
    }
    let text = rest + piece.slice(0, end);
    rest = piece.slice(end);
    if (text === "") return;
    if (!"\r\n".includes(text[text.length - 1])) text += "\n";
    checkHeap(reader.label, HEAP_BYTES_PER_CHARACTER * text.length);
    yield { text, line };
    line += countLineEnds(text);
  }
}

/** A carriage return at the very end does not count, since its line feed may be still to come. */
function endOfLastLine(text: string): number {
  let end = text.endsWith("\r") ? text.length - 1 : text.length;
  while (end > 0 && text[end - 1] !== "\n" && text[end - 1] !== "\r") end--;
  return end;
}
