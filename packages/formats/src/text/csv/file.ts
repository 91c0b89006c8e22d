// An open CSV file whose dialect and header are known, and whose rows of data are still to be read.

import { checkHeap } from "@ndkit/engine";
import { ArgumentError, describe, LimitError } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { FormatError } from "../../errors.ts";
import { type Block, fromLine, HEAP_BYTES_PER_CHARACTER, LINE_END, placeOf, readBlocks } from "../lines.ts";
import { COMMENT_MARK, withoutComments } from "./comments.ts";
import { findDialect } from "./delimiter.ts";
import { removeGuards } from "./formulas.ts";
import { findLayout, isEmpty, type Layout } from "./layout.ts";
import { Notation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import {
  type Dialect,
  loadPapa,
  MAX_COLUMNS,
  placeOfCell,
  preventPretenuring,
  type Row,
  Splitter,
} from "./split.ts";

/** A file is judged by its first lines that are not comments: this many, or as few as two if they are long. */
const SAMPLE_LINES = 1000;
const SAMPLE_CHARACTERS = 2 ** 18;
/** A shorter head is the whole of a file that is too small for speed to matter. */
const LONG_HEAD_CHARACTERS = 2 ** 15;
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=([^"\r\n])"?[,;\t ]*[\r\n]/i;

async function* withoutFirstLines(blocks: AsyncIterable<Block>, count: number): AsyncGenerator<Block, void> {
  for await (const block of blocks) yield block.line > count ? block : fromLine(block, count + 1);
}

async function* startingWith<T>(first: T, rest: AsyncIterable<T>): AsyncGenerator<T, void> {
  yield first;
  yield* rest;
}

async function readHead(label: string, blocks: AsyncIterator<Block, void>): Promise<Block> {
  let [text, line, lines, characters] = ["", 1, 0, 0];
  while (lines < SAMPLE_LINES && (lines < 2 || characters < SAMPLE_CHARACTERS)) {
    const { done, value } = await blocks.next();
    if (done) break;
    if (text === "") line = value.line;
    text += value.text;
    for (const one of value.text.split(LINE_END)) {
      if (one === "" || COMMENT_MARK.test(one)) continue;
      lines++;
      characters += one.length;
    }
    checkHeap(label, HEAP_BYTES_PER_CHARACTER * text.length);
  }
  return { text, line };
}

/** @throws {@link FormatError} for a broken quote. */
async function* splitAll(blocks: AsyncIterable<Block>, splitter: Splitter): AsyncGenerator<Row[], void> {
  for await (const block of blocks) {
    const rows = splitter.split(block);
    if (splitter.fault) break;
    yield rows;
  }
  splitter.end();
  if (splitter.fault) throw splitter.fault;
}

async function readSample(label: string, batches: AsyncIterator<Row[], void>): Promise<Row[]> {
  const rows: Row[] = [];
  // The first batch is the head. It falls short only if its lines are inside quoted cells.
  while (rows.length < 3) {
    const { done, value } = await batches.next();
    if (done) break;
    for (const row of value) rows.push(row);
  }
  const wide = rows.find(({ cells }) => cells.length > MAX_COLUMNS);
  if (wide)
    throw new LimitError(`${placeOfCell(label, wide, MAX_COLUMNS)}: a row may have ${MAX_COLUMNS} cells`);
  return rows;
}

/**
 * A column with no name is called by its position. A second "x" is "x.1", as in pandas and R. A name that the file gives
 * wins over a position, so under the header `,0,1` the first column is "0.1", and "0" is the one that pandas called so.
 */
function distinctNames(header: readonly string[]): string[] {
  const taken = new Set(header);
  const repeats = new Map<string, number>();
  const seen = new Set<string>();
  return header.map((given, position) => {
    const name = given || String(position);
    const isFree = given === "" ? !taken.has(name) : !seen.has(name);
    seen.add(given);
    if (isFree) return name;
    let count = repeats.get(name) ?? 1;
    while (taken.has(`${name}.${count}`)) count++;
    repeats.set(name, count + 1);
    return `${name}.${count}`;
  });
}

export class CsvFile {
  readonly label: string;
  readonly notation: Notation;
  readonly layout: Layout;
  readonly names: readonly string[];
  /** Whether they are from the header or the options, and not just positions. */
  readonly hasNames: boolean;
  /** The first rows of data, unchecked. {@link rows} gives them again. */
  readonly sample: readonly Row[];
  /** A cell as text: without the guard that `writeCsv` gives a formula. */
  readonly textOf: (cell: string) => string;
  readonly #delimiter: string;
  readonly #settings: CsvSettings;
  readonly #batches: AsyncIterable<Row[]>;
  #firstEmpty: Row | undefined;

  private constructor(
    label: string,
    { delimiter }: Dialect,
    settings: CsvSettings,
    sample: Row[],
    batches: AsyncIterable<Row[]>,
  ) {
    this.label = label;
    this.textOf = settings.escapeFormulas ? removeGuards : (cell) => cell;
    this.#delimiter = delimiter;
    this.#settings = settings;
    this.#batches = startingWith(sample, batches);
    const notation = new Notation(settings.decimal, settings.missing);
    // A header such as "7" says nothing of how numbers are written.
    const rows = withoutComments(sample, delimiter).filter(
      (row, i) => i > 0 || row.quoted < row.cells.length,
    );
    notation.learnFrom(
      rows.map(({ cells }) => cells),
      delimiter,
    );
    this.notation = notation;
    this.layout = findLayout(sample, { label, delimiter, notation, settings });
    const { header, width, firstLine, uncomment } = this.layout;
    this.names =
      settings.names ??
      (header ? distinctNames(header.map(this.textOf)) : Array.from({ length: width }, (_, i) => String(i)));
    if (this.names.length < width) {
      throw new ArgumentError(`${label}: has ${width} columns, but names has ${this.names.length}`);
    }
    this.hasNames = (header ?? settings.names) !== undefined;
    this.sample = sample.flatMap((row) => (row.line >= firstLine && uncomment(row)) || []);
  }

  /** The reader stays the caller's to close. */
  static async open(reader: ByteReader, settings: CsvSettings): Promise<CsvFile> {
    const { label } = reader;
    const papa = await loadPapa();
    const blocks = withoutFirstLines(readBlocks(reader, settings.encoding), settings.skipLines);
    let head = await readHead(label, blocks);
    if (head.text.length >= LONG_HEAD_CHARACTERS) preventPretenuring(papa, settings);
    const declared = SEP_LINE.exec(head.text)?.[1];
    if (declared !== undefined) head = fromLine(head, head.line + 1);
    const trial = (dialect: Dialect) =>
      head.text.includes(dialect.delimiter) ? new Splitter(papa, label, dialect, settings).split(head) : [];
    const dialect = findDialect(label, trial, { ...settings, delimiter: settings.delimiter ?? declared });
    const batches = splitAll(startingWith(head, blocks), new Splitter(papa, label, dialect, settings));
    return new CsvFile(label, dialect, settings, await readSample(label, batches), batches);
  }

  /**
   * The rows of data, some at a time. Each has a cell for every name. It can be called once.
   *
   * @throws {@link FormatError} for a row of another width, or an empty one, unless the options allow it.
   */
  async *rows(): AsyncGenerator<Row[], void> {
    for await (const batch of this.#batches) yield this.#dataIn(batch);
  }

  /** V8 optimises a loop far better outside a generator. */
  #dataIn(batch: readonly Row[]): Row[] {
    const { firstLine, uncomment } = this.layout;
    const { emptyRows } = this.#settings;
    const width = this.names.length;
    const rows: Row[] = [];
    for (const whole of batch) {
      const row = whole.text.includes("#") ? uncomment(whole) : whole;
      if (row === undefined || row.line < firstLine) continue;
      if (row.cells[0] === "" && isEmpty(row)) {
        if (this.#delimiter === " " && row.cells.length !== width) continue;
        if (emptyRows === undefined) this.#firstEmpty ??= row;
        if (emptyRows === "keep") rows.push({ ...row, cells: Array(width).fill("") });
        continue;
      }
      if (this.#firstEmpty) {
        throw new FormatError(
          `${placeOf(this.label, this.#firstEmpty.line)}: a row of empty cells may be missing values, or a spacer; ` +
            'pass emptyRows: "keep" or emptyRows: "skip"',
        );
      }
      rows.push(row.cells.length === width ? row : this.#fitted(row, width));
    }
    return rows;
  }

  /** The file, the line and the column of a cell, to begin a message with. */
  place(row: Row, column: number): string {
    const name = this.names[column];
    return placeOfCell(this.label, row, column) + (name === String(column) ? "" : ` (${describe(name)})`);
  }

  /** Whether a fault in this row may come from a title that was taken for part of the table. */
  isNearTop(row: Row): boolean {
    return this.sample.slice(0, 3).some(({ line }) => line === row.line);
  }

  #fitted(row: Row, width: number): Row {
    // Spaces that align may begin far down a file.
    const cells = this.#delimiter === " " && row.cells.length > width ? row.cells.filter(Boolean) : row.cells;
    const isShort = cells.length < width;
    if (isShort && this.#settings.pad)
      return { ...row, cells: cells.concat(Array(width - cells.length).fill("")) };
    if (!isShort && !cells.slice(width).some(Boolean)) return { ...row, cells };
    const advice = isShort
      ? `it begins ${describe(cells[0])}; pass pad: true if the rest are missing values`
      : `a cell that holds the delimiter, ${describe(this.#delimiter)}, must be quoted, or else pass ${this.#delimiter === "," && width === 1 ? 'decimal: "," or ' : ""}another delimiter`;
    throw new FormatError(
      `${placeOfCell(this.label, row, Math.min(width, cells.length))}: expected ${width} cells, as in ` +
        `${this.layout.header ? "the header" : "the first row"}, found ${cells.length}; ${advice}` +
        (this.isNearTop(row) ? "; if a title is above, pass skipLines" : ""),
    );
  }
}
