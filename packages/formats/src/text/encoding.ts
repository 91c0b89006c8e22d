// Finds the character encoding of a text file, and refuses a file that is not text.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what tells other files from text.

import { ArgumentError, describe } from "@ndkit/primitives";
import { describeStart } from "../bytes/magic-numbers.ts";
import type { ByteReader } from "../bytes/reader.ts";
import { fromCodePoints } from "../bytes/strings.ts";
import { FormatError } from "../errors.ts";

/** @throws {@link ArgumentError} unless `encoding` is undefined or one that the platform decodes. */
export function checkEncoding(op: string, encoding: unknown): string | undefined {
  try {
    return encoding === undefined ? undefined : new TextDecoder(encoding as string).encoding;
  } catch (cause) {
    const expected = 'one that TextDecoder knows, such as "windows-1252"';
    throw new ArgumentError(`${op}: encoding must be ${expected}, received ${describe(encoding)}`, { cause });
  }
}

const byteOrderMarks = { "\xef\xbb\xbf": "utf-8", "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" };

/** What people have in hand when they think they have a table. */
const MAGIC_NUMBERS: [start: RegExp, account?: string][] = [
  [/^PK\x03\x04/, "a ZIP archive or an Excel workbook; unpack it, or export the sheet as CSV"],
  [/^\xd0\xcf\x11\xe0/, "an Excel workbook; export the sheet as CSV"],
  [/^PAR1\x15/, "a Parquet file"],
  [/^\x93NUMPY/, "a .npy file; load reads those"],
  [
    /^(?:[^\0]\0){2}|^(?:\0[^\0]){2}/,
    'what may be UTF-16 with no byte-order mark; pass encoding: "utf-16le" or "utf-16be"',
  ],
  [
    /^(?:version https:\/\/git-lfs|%%MatrixMarket|<!DOCTYPE|<!doctype|<html|<\?xml|BZh\d1AY)|^[^\n\r"]*[\0-\x08]/,
  ],
];

/** The encoding that a byte-order mark names, or else the one given, or else UTF-8. */
export async function encodingOf(reader: ByteReader, given: string | undefined): Promise<string> {
  const bytes = await reader.peek(32);
  const start = fromCodePoints(bytes);
  const marked = Object.entries(byteOrderMarks).find(([mark]) => start.startsWith(mark));
  if (marked !== undefined) return marked[1];
  if (given?.startsWith("utf-16")) return given;
  const other = MAGIC_NUMBERS.find(([pattern]) => pattern.test(start));
  if (other === undefined) return given ?? "utf-8";
  throw new FormatError(`${reader.label}: expected rows of text, found ${other[1] ?? describeStart(bytes)}`);
}
