// biome-ignore-all lint/suspicious/noControlCharactersInRegex: a cell that holds one is quoted.

import type { View } from "@ndkit/engine";
import type { Operand } from "@ndkit/ndarray";
import { toView } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkArity,
  checkChoice,
  checkFlag,
  checkOptions,
  describe,
  LimitError,
} from "@ndkit/primitives";
import { formatShape, ShapeError } from "@ndkit/shape";
import { entriesByName } from "../../arguments.ts";
import type { Chunks } from "../../bytes/streams.ts";
import { collectChunks, pathOf, type Target, type WriteOptions, writeChunks } from "../../bytes/targets.ts";
import { itemsOf } from "../number-list.ts";
import { formatNumber } from "../numbers.ts";
import { checkRowLength, encodeLines, snapshot } from "../output.ts";
import { checkCellDType } from "./cells.ts";
import { guardFormulas } from "./formulas.ts";
import { isPlainNumber, JUDGED_ROWS, judgeHeader, mayBeNames } from "./header.ts";
import { Notation } from "./notation.ts";
import { checkDecimal, checkNames, type DecimalMark } from "./settings.ts";
import { MAX_COLUMNS } from "./split.ts";
import { Table } from "./table.ts";

/** A table, 1-d columns by name, or one array: a matrix, or a single column. */
export type CsvData = Table | Readonly<Record<string, Operand>> | ReadonlyMap<string, Operand> | Operand;

const DELIMITERS = [",", ";", "\t", "|", " "] as const;

/** The options of {@link writeCsv} and {@link writeCsvToBytes}. */
export interface WriteCsvOptions extends WriteOptions {
  /** By default a comma, a semicolon with decimal commas, or a tab where the name ends in `.tsv`. */
  readonly delimiter?: (typeof DELIMITERS)[number];
  /** The default is a point. */
  readonly decimal?: DecimalMark;
  /** A name for every column, in place of any that they have. */
  readonly names?: readonly string[];
  /** Whether to write the names. By default, if there are any, or if all is text. */
  readonly header?: boolean;
  /** Begins with a byte-order mark, without which Excel misreads all but ASCII. The default is `false`. */
  readonly bom?: boolean;
  /** `false` writes text such as `=1+1` as it is, which a spreadsheet would run. The default is `true`. */
  readonly escapeFormulas?: boolean;
}

interface Contents {
  readonly names: readonly string[] | undefined;
  /** Copies with the same count of rows, each of one column or of several. */
  readonly parts: readonly View[];
}

function namedColumns(data: unknown): [unknown, unknown][] | undefined {
  if (data instanceof Table) return data.columns.map((name) => [name, data.column(name)]);
  return entriesByName(data);
}

function contentsOf(op: string, data: CsvData): Contents {
  const take = (subject: string, value: unknown, ranks: number[]) => {
    const view = toView(subject, value);
    checkCellDType(subject, view.dtype);
    if (ranks.includes(view.ndim)) return snapshot(op, view);
    throw new ShapeError(
      `${subject}: expected ${ranks.join(" or ")} axes, received ${formatShape(view.shape)}`,
    );
  };
  const named = namedColumns(data);
  if (named === undefined) return { names: undefined, parts: [take(op, data, [1, 2])] };
  const names = checkNames(
    op,
    named.map(([name]) => name),
  );
  const parts = named.map(([name, column]) => take(`${op}: ${describe(name)}`, column, [1]));
  const odd = parts.findIndex(({ size }) => size !== parts[0].size);
  if (odd >= 0) {
    throw new ShapeError(
      `${op}: ${describe(names[odd])} has ${parts[odd].size} rows, but ${describe(names[0])} has ${parts[0].size}`,
    );
  }
  return { names: data instanceof Table && !data.hasNames ? undefined : names, parts };
}

const quote = (text: string) => `"${text.replaceAll('"', '""')}"`;

type TextWriter = (text: string, isQuoted?: boolean) => string;

/** Text is quoted wherever a reader that has to find the delimiter could go wrong. */
function textWriter(op: string, delimiter: string, escapeFormulas: boolean): TextWriter {
  // A lone sign is no formula, unless a space joins it to the next cell.
  const isHarmless = (text: string) => (text === "+" || text === "-") && delimiter !== " ";
  return (text, isQuoted) => {
    if (!text.isWellFormed()) {
      throw new ArgumentError(
        `${op}: UTF-8 has no way to write half a surrogate pair, as in ${describe(text)}`,
      );
    }
    const guarded = escapeFormulas && !isHarmless(text) ? guardFormulas(text) : text;
    return isQuoted || /^$|^[#<]|^sep=|[\s",;|\0-\x1f]/i.test(guarded) ? quote(guarded) : guarded;
  };
}

/** @param isMarkClear Whether the delimiter shows that the point is the decimal mark. */
function cellWriter(view: View, writeText: TextWriter, decimal: DecimalMark, isMarkClear: boolean) {
  if (view.dtype === "string") return (at: number) => writeText(view.storage.texts[at]);
  const items = itemsOf(view);
  if (view.dtype === "bool") return (at: number) => (items[at] ? "true" : "false");
  if (isMarkClear) return (at: number) => formatNumber(items[at]);
  // One more zero shows that the mark in 1,234 does not group thousands.
  return (at: number) =>
    formatNumber(items[at])
      .replace(/^-?[1-9]\d{0,2}\.\d{3}$/, "$&0")
      .replace(".", decimal);
}

function headerCells(names: readonly string[], writeText: TextWriter, isOverText: boolean): string[] {
  // Quotes on all of them tell names such as "2024" from data, and any names from text.
  const notation = new Notation(".");
  const isQuoted =
    isOverText ||
    names.some((name) => notation.read(name).kind !== "text" || /^[+-]?[.,]?\d|^-+$/.test(name));
  return names.map((name) => writeText(name, isQuoted));
}

/** Checks and copies everything before it returns. */
function encodeCsv(op: string, path: string | undefined, data: CsvData, options?: WriteCsvOptions): Chunks {
  checkOptions(op, options, ["delimiter", "decimal", "names", "header", "bom", "escapeFormulas", "gzip"]);
  const decimal = checkDecimal(op, options?.decimal) ?? ".";
  const usual = /\.tsv(\.gz)?$/i.test(path ?? "") ? "\t" : decimal === "," ? ";" : ",";
  const delimiter = checkChoice(op, "delimiter", options?.delimiter ?? usual, DELIMITERS);
  if (delimiter === decimal)
    throw new ArgumentError(`${op}: a comma cannot be both delimiter and decimal mark`);
  const hasBom = checkFlag(op, "bom", options?.bom);
  const writeText = textWriter(op, delimiter, checkFlag(op, "escapeFormulas", options?.escapeFormulas, true));

  const { names: ownNames, parts } = contentsOf(op, data);
  const widths = parts.map(({ shape }) => shape[1] ?? 1);
  const width = widths.reduce((sum, one) => sum + one, 0);
  if (width === 0) throw new ShapeError(`${op}: expected at least one column, received none`);
  if (width > MAX_COLUMNS)
    throw new LimitError(`${op}: a row may have ${MAX_COLUMNS} cells, received ${width}`);
  const names = options?.names === undefined ? ownNames : checkNames(op, options.names);
  if (names !== undefined && names.length !== width) {
    throw new ArgumentError(`${op}: expected ${width} names, one for each column, received ${names.length}`);
  }
  // Without a header, a first row of text would be read as one.
  const isText = parts.every(({ dtype }) => dtype === "string");
  const header = checkFlag(op, "header", options?.header, names !== undefined || isText)
    ? headerCells(names ?? Array.from({ length: width }, (_, i) => String(i)), writeText, isText)
    : undefined;
  const writers = parts.map((part) => cellWriter(part, writeText, decimal, delimiter === "," && width > 1));

  const [rows] = parts[0].shape;

  function lineOf(row: number): string {
    let line = "";
    for (const [part, write] of writers.entries()) {
      for (let at = row * widths[part]; at < (row + 1) * widths[part]; at++) {
        line += line === "" ? write(at) : delimiter + write(at);
        checkRowLength(op, row, line.length);
      }
    }
    return line;
  }
  /** A first row such as 0, 1, 2 could be read as names. With +2 or -02 at its end it cannot, and is still integers. */
  function firstLine(): string {
    const line = lineOf(0);
    if (header !== undefined || parts[parts.length - 1].dtype === "string") return line;
    const at = line.lastIndexOf(delimiter) + 1;
    const last = line.slice(at);
    if (!isPlainNumber(last)) return line;
    // This spares most rows of fractions the look at those below.
    if (last.includes(decimal) && !mayBeNames(line.split(delimiter).filter(isPlainNumber))) return line;
    const [first, ...below] = Array.from({ length: Math.min(rows, 1 + JUDGED_ROWS) }, (_, row) => {
      const text = lineOf(row);
      return { cells: text.split(delimiter), line: row + 1, text, quoted: 0 };
    });
    if (judgeHeader(first, below, new Notation(decimal)) === "data") return line;
    return line.slice(0, at) + (last.startsWith("-") ? `-0${last.slice(1)}` : `+${last}`);
  }
  function* lines(): Generator<string, void> {
    if (header !== undefined) yield header.join(delimiter);
    for (let row = 0; row < rows; row++) yield row === 0 ? firstLine() : lineOf(row);
  }
  function* chunks(): Generator<Uint8Array, void> {
    if (hasBom) yield Uint8Array.of(0xef, 0xbb, 0xbf);
    yield* encodeLines(lines());
  }
  return chunks();
}

/**
 * Writes CSV to a file or a stream, as {@link save} does. Every number reads back as the same value. Text
 * that a spreadsheet would run as a formula gets an apostrophe, which {@link readCsv} takes off again.
 *
 * @throws {@link FileError} if the target cannot be written, `ShapeError` if the columns differ in length,
 * and `DTypeError` for complex numbers and bytes.
 * @example
 * import { readCsv, writeCsv } from "@ndkit/formats";
 * await writeCsv("pets.csv", { name: ["Ada", "Bo"], mass: [3.5, 4] });
 * (await readCsv("pets.csv")).column("mass").toArray(); // => [3.5, 4]
 */
export async function writeCsv(target: Target, data: CsvData, options?: WriteCsvOptions): Promise<void> {
  const op = "writeCsv";
  checkArity(op, arguments, 3);
  return writeChunks(op, target, encodeCsv(op, pathOf(op, target), data, options), options);
}

/**
 * The bytes that {@link writeCsv} would write.
 *
 * @example
 * import { writeCsvToBytes } from "@ndkit/formats";
 * new TextDecoder().decode(await writeCsvToBytes({ note: ["=1+1"], x: [0.1] })); // => "note,x\n'=1+1,0.1\n"
 */
export async function writeCsvToBytes(
  data: CsvData,
  options?: WriteCsvOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const op = "writeCsvToBytes";
  checkArity(op, arguments, 2);
  return collectChunks(op, encodeCsv(op, undefined, data, options), options);
}
