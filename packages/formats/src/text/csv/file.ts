// An open CSV file whose dialect and header are known, and whose rows of data are still to be read.
import { ArgumentError, describe, LimitError } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { FormatError } from "../../errors.ts";
import { checkHeapRoom } from "../../room.ts";
import { type Block, countLineEnds, fromLine, HEAP_BYTES_PER_CHARACTER, readBlocks } from "../lines.ts";
import { findDelimiter } from "./delimiter.ts";
import { removeGuards } from "./formulas.ts";
import { findLayout, type Layout } from "./layout.ts";
import { Notation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import { loadPapa, placeOfCell, type Row, splitBlocks, splitterFor } from "./split.ts";

export const MAX_COLUMNS = 2 ** 20;
/** A file is judged by its first rows: this many, or fewer if they are long. */
const SAMPLE_ROWS = 1000;
const SAMPLE_CELLS = 2 ** 15;
const MIN_SAMPLE_ROWS = 8;
/** The text in which the delimiter is looked for. */
const MIN_HEAD_CHARACTERS = 2 ** 15;
const MAX_HEAD_CHARACTERS = 2 ** 22;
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
  let [text, line, lines] = ["", 1, 0];
  while (
    text.length < MIN_HEAD_CHARACTERS ||
    (lines < MIN_SAMPLE_ROWS && text.length < MAX_HEAD_CHARACTERS)
  ) {
    const { done, value } = await blocks.next();
    if (done) break;
    if (text === "") line = value.line;
    text += value.text;
    lines += countLineEnds(value.text);
    checkHeapRoom(label, HEAP_BYTES_PER_CHARACTER * text.length);
  }
  return { text, line };
}

/** Takes rows until there are enough to judge by. They are the first `count` of `rows`. */
async function readSample(label: string, batches: AsyncIterator<Row[], void>) {
  let rows: Row[] = [];
  let [count, cells] = [0, 0];
  while (count < MIN_SAMPLE_ROWS || (count < SAMPLE_ROWS && cells < SAMPLE_CELLS)) {
    if (count === rows.length) {
      const { done, value } = await batches.next();
      if (done) break;
      rows = rows.concat(value);
    }
    const row = rows[count++];
    if (row.cells.length > MAX_COLUMNS) {
      throw new LimitError(`${placeOfCell(label, row, MAX_COLUMNS)}: a row may have ${MAX_COLUMNS} cells`);
    }
    cells += row.cells.length;
  }
  return { rows, count };
}

/** A column with no name is called by its position. A second "x" is "x.1", as in pandas and R. */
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
  readonly #batches: AsyncIterable<Row[]>;

  private constructor(
    label: string,
    notation: Notation,
    layout: Layout,
    names: readonly string[],
    hasNames: boolean,
    sample: readonly Row[],
    batches: AsyncIterable<Row[]>,
  ) {
    this.label = label;
    this.notation = notation;
    this.layout = layout;
    this.names = names;
    this.hasNames = hasNames;
    this.sample = sample.filter(this.#isData);
    this.#batches = batches;
  }

  /** The reader stays the caller's to close. */
  static async open(reader: ByteReader, settings: CsvSettings): Promise<CsvFile> {
    const { label } = reader;
    const papa = await loadPapa();
    const blocks = withoutFirstLines(readBlocks(reader, settings.encoding), settings.skipLines);
    let head = await readHead(label, blocks);
    const declared = SEP_LINE.exec(head.text)?.[1];
    if (declared !== undefined) head = fromLine(head, head.line + 1);
    const splitHead = (delimiter: string) =>
      delimiter === " " || head.text.includes(delimiter)
        ? splitterFor(papa, delimiter, settings)(head).rows.slice(0, SAMPLE_ROWS)
        : [];
    const delimiter = settings.delimiter ?? declared ?? findDelimiter(splitHead, settings.decimal);

    const batches = splitBlocks(label, startingWith(head, blocks), splitterFor(papa, delimiter, settings));
    const { rows, count } = await readSample(label, batches);
    const sample = rows.slice(0, count);
    const notation = new Notation(delimiter, settings.decimal, settings.missing);
    notation.learnFrom(sample.map(({ cells }) => cells));
    const layout = findLayout(sample, { label, delimiter, notation, settings });
    const names =
      settings.names ?? distinctNames(layout.header?.map(removeGuards) ?? Array(layout.width).fill(""));
    if (names.length < layout.width) {
      throw new ArgumentError(`${label}: has ${layout.width} columns, but names has ${names.length}`);
    }
    const hasNames = (layout.header ?? settings.names) !== undefined;
    return new CsvFile(label, notation, layout, names, hasNames, sample, startingWith(rows, batches));
  }

  /**
   * The rows of data, some at a time. Each has a cell for every name. It can be called once.
   *
   * @throws {@link FormatError} for a row of another width.
   */
  async *rows(): AsyncGenerator<Row[], void> {
    const width = this.names.length;
    for await (const batch of this.#batches) {
      const rows = batch.filter(this.#isData);
      for (const row of rows) {
        const { cells } = row;
        if (cells.length === width || (cells.length > width && !cells.slice(width).some(Boolean))) continue;
        const place = placeOfCell(this.label, row, Math.min(width, cells.length));
        const like = this.layout.header ? "the header" : "the first row";
        const advice =
          cells.length > width
            ? "a cell that holds the delimiter must be quoted"
            : `it begins ${describe(cells[0])}`;
        throw new FormatError(
          `${place}: expected ${width} cells, as in ${like}, found ${cells.length}; ${advice}`,
        );
      }
      yield rows;
    }
  }

  /** The file, the line and the column of a cell, to begin a message with. */
  place(row: Row, column: number): string {
    const name = this.names[column];
    return placeOfCell(this.label, row, column) + (name === String(column) ? "" : ` (${describe(name)})`);
  }

  readonly #isData = (row: Row): boolean => row.line >= this.layout.firstLine && !this.layout.isComment(row);
}
