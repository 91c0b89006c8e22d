// Splits lines into cells with Papa Parse, and adds what it does not report: where each row is, and which cells
// were quoted. It reads on past a broken quote, so its first complaint is final here.
// uDSV and d3-dsv are quicker, but the first runs a short row into the next, and neither reports a broken quote.

import { checkHeap } from "@ndkit/engine";
import type Papa from "papaparse";
import { FormatError } from "../../errors.ts";
import {
  type Block,
  byLineEnd,
  countLineEnds,
  HEAP_BYTES_PER_CHARACTER,
  MAX_ROW_CHARACTERS,
  placeOf,
} from "../lines.ts";
import type { CsvSettings } from "./settings.ts";

export const MAX_COLUMNS = 2 ** 20;
const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const DELETE = 0x7f;

type Newline = "\n" | "\r";

export interface Dialect {
  readonly delimiter: string;
  /** Whether a run of spaces is one delimiter, as in aligned columns. */
  readonly isAligned?: boolean;
  /** Whether such runs could as well hold empty cells. */
  readonly mayHaveGaps?: boolean;
}

export interface Row {
  cells: string[];
  /** Where it begins. */
  readonly line: number;
  /** As the file has it. */
  readonly text: string;
  /** How many of the cells were quoted. */
  readonly quoted: number;
}

/** At first use, so that a bundler can put it in a file of its own. */
export async function loadPapa(): Promise<typeof Papa> {
  return (await import("papaparse")).default;
}

export function placeOfCell(label: string, { cells, line }: Row, column: number): string {
  return placeOf(label, line + countLineEnds(cells.slice(0, column).join(" ")), column + 1);
}

/** The count of cells that most rows have. Titles have one cell, so such rows count for less. */
export function usualWidth(rows: readonly Row[]): number {
  const votes = new Map<number, number>();
  let usual = 0;
  for (const { cells } of rows) {
    const count = (votes.get(cells.length) ?? 0) + (cells.length > 1 ? 2 : 1);
    votes.set(cells.length, count);
    if (count >= (votes.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}

function countQuotes(text: string): number {
  let count = 0;
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) count++;
  return count;
}

/** As `trim`, which costs a call even where there is nothing to take off. */
function trimmed(cell: string): string {
  if (cell.length === 0) return cell;
  const [first, last] = [cell.charCodeAt(0), cell.charCodeAt(cell.length - 1)];
  return first > SPACE && first < DELETE && last > SPACE && last < DELETE ? cell : cell.trim();
}

/** What `trim` takes off, but for line ends. */
const SPACES =
  " \t\v\f\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";
/** With a space in fewer characters than this, it is quicker to look at the cells. */
const CHARACTERS_PER_SPACE = 32;

/** Whether no cell of some lines has a space at either end. It may say no to be quick. */
function isUnpadded(text: string, delimiter: string): boolean {
  const edges = `${delimiter}\r\n`;
  let allowed = text.length / CHARACTERS_PER_SPACE;
  for (const space of SPACES) {
    if (space === delimiter) continue;
    for (let at = text.indexOf(space); at >= 0; at = text.indexOf(space, at + 1)) {
      if (allowed-- < 1 || at === 0 || edges.includes(text[at - 1]) || edges.includes(text[at + 1]))
        return false;
    }
  }
  return true;
}

/** The row at `start` of lines whose cells are just as they were parsed, but for a carriage return. */
function bareRowAt(text: string, start: number, line: number, cells: string[], newline: string): Row {
  const end = text.indexOf(newline, start);
  if (end > start && text.charCodeAt(end - 1) === CARRIAGE_RETURN)
    cells[cells.length - 1] = cells[cells.length - 1].slice(0, -1);
  return { cells, line, text: text.slice(start, end), quoted: 0 };
}

/** The text of a quoted cell in which a backslash escapes. */
const unquote = (cell: string) => cell.slice(1, -1).replace(/\\(["\\])|"(")/g, "$1$2");

/** Takes a file's blocks in order. A quoted cell may run from one into the next. */
export class Splitter {
  readonly #parsers: Record<Newline, Papa.Parser>;
  readonly #comments: string | undefined;
  readonly #label: string;
  readonly #dialect: Dialect;
  readonly #settings: CsvSettings;
  /** The row whose last cell is still open. */
  #open: Row | undefined;
  /** The broken quote at which splitting stopped. */
  fault: FormatError | undefined;

  constructor(papa: typeof Papa, label: string, dialect: Dialect, settings: CsvSettings) {
    const { delimiter } = dialect;
    const comments = settings.comment === delimiter ? undefined : settings.comment;
    // `Papa.parse` wraps such a parser in closures that V8 makes in old space, where they keep each block and its
    // cells alive until a full collection. That nearly triples the time. The package declares `Parser` but
    // does not promise it, so its version is held to one minor release.
    const parserOf = (newline: Newline) =>
      new papa.Parser({ delimiter, newline, comments, fastMode: !settings.quoting });
    this.#parsers = { "\n": parserOf("\n"), "\r": parserOf("\r") };
    this.#comments = comments;
    this.#label = label;
    this.#dialect = dialect;
    this.#settings = settings;
  }

  /** The rows that end in this block, without blank lines. */
  split(block: Block): Row[] {
    const rows: Row[] = [];
    for (const { text, line } of byLineEnd(block)) {
      if (this.fault) break;
      const open = this.#open;
      if (open === undefined) {
        this.#parse(text, line, rows);
        continue;
      }
      this.#open = { ...open, text: open.text + text };
      checkHeap(this.#label, HEAP_BYTES_PER_CHARACTER * text.length);
      // Parsing again only when the cell can have closed keeps the time linear.
      const mayClose = this.#masked(text).replaceAll('""', "").includes('"');
      if (mayClose) this.#parse(this.#open.text, open.line, rows);
      if (this.#open?.text.length > MAX_ROW_CHARACTERS) this.end(` within ${MAX_ROW_CHARACTERS} characters`);
    }
    return rows;
  }

  /** Sets {@link fault} if a cell is still open. */
  end(within = ""): void {
    if (this.#open) this.#fail(this.#open, `the quotation mark that opens this cell is not closed${within}`);
  }

  #fail(row: Row, problem: string): void {
    const advice =
      this.#settings.escape === '"' ? 'escape: "\\\\" if the file writes \\" inside quotes, or ' : "";
    this.fault ??= new FormatError(
      `${placeOfCell(this.#label, row, row.cells.length - 1)}: ${problem}; pass ${advice}quoting: false if ` +
        "the file does not quote its cells",
    );
  }

  /** The parser takes the end of "C:\\" for an escaped quote. So it sees none, in a text of the same length. */
  #masked(text: string): string {
    return this.#settings.escape === '"' ? text : text.replace(/\\["\\]/g, "\\\\");
  }

  #parse(lines: string, firstLine: number, rows: Row[]): void {
    // Files that were joined have byte-order marks inside.
    const text = lines.replace(/^\ufeff+/, "");
    const { comment } = this.#settings;
    const newline = text.endsWith("\r") ? "\r" : "\n";
    const comments = this.#comments;
    const parse = (input: string): Papa.ParseResult<string[]> =>
      this.#parsers[newline].parse(input, 0, false);
    const masked = this.#masked(text);
    const whole = parse(masked);
    const error = whole.errors.at(0);
    // An error's index is just inside the opening quotation mark.
    const { data } = error ? parse(masked.slice(0, error.index)) : whole;

    const isBare = this.#isBare(text);
    let [at, line] = [0, firstLine];
    for (let i = 0; i < data.length - (error ? 0 : 1); i++) {
      for (; comments && text.startsWith(comments, at); line++) at = text.indexOf(newline, at) + 1;
      if (error && i === data.length - 1) break;
      const row = isBare
        ? bareRowAt(text, at, line, data[i], newline)
        : this.#rowAt(text, at, line, data[i], newline);
      at += row.text.length + 1;
      line += row.quoted > 0 ? countLineEnds(row.text + newline) : 1;
      // Ctrl-Z ends the files of some old programs.
      const isBlank = row.cells.length < 2 && ["", "\x1a"].includes(row.text.trim());
      if (!isBlank && !(comment && row.text.trimStart().startsWith(comment))) rows.push(row);
    }
    const broken = error && { cells: data[data.length - 1], line, text: text.slice(at), quoted: 1 };
    this.#open = error?.code === "MissingQuotes" ? broken : undefined;
    if (broken && !this.#open) this.#fail(broken, "a quoted cell goes on after its closing mark");
  }

  /** Whether no cell of some lines has quotes, escapes or padding to take off. */
  #isBare(text: string): boolean {
    const { delimiter } = this.#dialect;
    const { trim, escape: escapeChar } = this.#settings;
    return (
      delimiter !== " " && escapeChar === '"' && !text.includes('"') && (!trim || isUnpadded(text, delimiter))
    );
  }

  /** Follows the parsed cells through the text from `start`, and trims those that were not quoted. */
  #rowAt(text: string, start: number, line: number, parsed: string[], newline: string): Row {
    const { delimiter, isAligned } = this.#dialect;
    const { quoting, trim, escape: escapeChar } = this.#settings;
    // Only a tab among spaces makes more cells than were parsed. Otherwise each is replaced after it has been read.
    const cells = delimiter === " " ? [] : parsed;
    let at = start - delimiter.length;
    let count = 0;
    let quoted = 0;
    for (let i = 0; i < parsed.length; i++) {
      let cell = parsed[i];
      at += delimiter.length;
      const from = at;
      if (quoting && text.charCodeAt(at) === QUOTE) {
        at += cell.length + countQuotes(cell) + 2;
        cells[count++] = escapeChar === '"' ? cell : unquote(text.slice(from, at));
        if (i < parsed.length - 1) at = text.indexOf(delimiter, at);
        quoted++;
        continue;
      }
      at += cell.length;
      if (i === parsed.length - 1 && cell.endsWith("\r")) cell = cell.slice(0, -1);
      if (escapeChar !== '"') cell = text.slice(from, from + cell.length).replace(/\\(["\\])/g, "$1");
      if (delimiter === " ") {
        for (const part of cell.split("\t")) if (part !== "" || !isAligned) cells[count++] = part;
        continue;
      }
      const bare = trim ? trimmed(cell) : cell;
      if (bare.length === cell.length || !quoting || !parsed[i].trimStart().startsWith('"')) {
        cells[count++] = bare;
        continue;
      }
      // A quote after padding, as in `1, "a, b"`, is text to the parser, which has cut it at each delimiter.
      cell = parsed[i];
      for (let marks = countQuotes(cell); marks % 2 === 1 && i < parsed.length - 1; ) {
        cell += delimiter + parsed[++i];
        at += delimiter.length + parsed[i].length;
        marks += countQuotes(parsed[i]);
      }
      cells[count++] =
        escapeChar === '"'
          ? cell.trim().slice(1, -1).replaceAll('""', '"')
          : unquote(text.slice(from, at).trim());
      quoted++;
      if (!cell.trim().slice(1).endsWith('"')) {
        const row = { cells: cells.slice(0, count), line, text, quoted };
        this.#fail(
          row,
          "a quoted cell that follows padding must end with its closing mark, on the same line",
        );
      }
    }
    if (count < cells.length) cells.length = count;
    return { cells, line, text: text.slice(start, text.indexOf(newline, at)), quoted };
  }
}

let hasWarmedUp = false;

/**
 * Splits some rows that die at once, to keep V8 from pretenuring them all.
 * At the first collection after an allocation site is used, V8 decides for good
 * whether its objects belong in old space. If that found only a file's first rows, which are all alive, every later row
 * would keep its cells until a full collection, and reading would take half as long again.
 */
export function preventPretenuring(papa: typeof Papa, settings: CsvSettings): void {
  if (hasWarmedUp) return;
  hasWarmedUp = true;
  const splitter = new Splitter(papa, "", { delimiter: "," }, { ...settings, quoting: true, escape: '"' });
  for (const line of ["0,0\n", '"0",0\n']) {
    for (let i = 0; i < 64; i++) splitter.split({ text: line.repeat(8), line: 1 });
  }
}
