// Splits lines into cells with Papa Parse. On its own it knows one line end a file, takes a space before a
// quotation mark as text, and reads on past a broken quote. So it gets tidy text, and its first complaint is final.
import type Papa from "papaparse";
import { FormatError } from "../../errors.ts";
import { checkHeapRoom } from "../../room.ts";
import {
  type Block,
  countLineEnds,
  fromLine,
  HEAP_BYTES_PER_CHARACTER,
  LINE_END,
  MAX_ROW_CHARACTERS,
  placeOf,
} from "../lines.ts";
import type { CsvSettings } from "./settings.ts";

export interface Row {
  readonly cells: string[];
  /** Where it begins. */
  readonly line: number;
  /** That line's text if it has a quotation mark, since the cells do not show which were quoted. */
  readonly quoted: string | undefined;
}

interface Split {
  /** Without the blank ones. */
  readonly rows: Row[];
  /** The row that ended the splitting, up to its faulty cell. */
  readonly broken?: Row;
  /** Whether that cell's only fault is that its closing quotation mark has not come yet. */
  readonly isOpen: boolean;
}

type Splitter = (block: Block) => Split;

/** At first use, so that a bundler can put it in a file of its own. */
export async function loadPapa(): Promise<typeof Papa> {
  return (await import("papaparse")).default;
}

export function placeOfCell(label: string, { cells, line }: Row, column: number): string {
  return placeOf(label, line + countLineEnds(cells.slice(0, column).join(" ")), column + 1);
}

/**
 * Up to the first odd run of quotation marks after the opening one, or else to the end. The usual pattern
 * for this overflows the stack on a cell with millions of them.
 */
const QUOTED_CELL = '"(?:(?:[^]*?[^"])??(?:"")*"(?!")|[^]*)';

const literally = (text: string) => text.replace(/[^\w\s]/g, "\\$&");

/** Removes comments and padding from text that begins and ends with "\n". No line is added or lost. */
function tidierFor(delimiter: string, { comment, quoting, trim }: CsvSettings): (text: string) => string {
  const isSpaced = delimiter === " ";
  const blank = delimiter.includes("\t") ? " " : "[ \\t]";
  const edge = `(?:\\n|${isSpaced ? blank : literally(delimiter)})`;
  const trims = trim && !delimiter.includes(" ");
  const rules = [
    // A quoted cell is matched so that the other rules leave its inside alone.
    quoting ? `(?<=${edge})${trims ? `${blank}*` : ""}(${QUOTED_CELL})` : "(?!)()",
    comment && `(?<=\\n)${blank}{0,99}${literally(comment)}[^\\n]*`,
    trims && `(?<=${edge})${blank}+|(?<!${blank})${blank}+(?=${edge})`,
    isSpaced && `(?<=\\n)${blank}+|(?<!${blank})${blank}+(?=\\n)|(${blank}+)`,
  ];
  const pattern = new RegExp(rules.filter(Boolean).join("|"), "g");
  const padding = new RegExp(`${edge}${blank}|${blank}${edge}${isSpaced ? "|\\t" : ""}`);
  return (text) => {
    const isPadded = (text.includes(" ") || text.includes("\t")) && padding.test(text);
    if (!isPadded && !(comment && text.includes(comment))) return text;
    if (!isSpaced) return text.replace(pattern, "$1");
    return text.replace(pattern, (_, quoted, gap) => quoted ?? (gap ? " " : ""));
  };
}

/** Ctrl-Z ends the files of some old programs. */
const isBlank = (cell: string) => cell.trim() === "" || cell === "\x1a";

export function splitterFor(papa: typeof Papa, delimiter: string, settings: CsvSettings): Splitter {
  const tidy = tidierFor(delimiter, settings);
  return (block) => {
    const hasReturns = block.text.includes("\r");
    const text = tidy(`\n${hasReturns ? block.text.replace(LINE_END, "\n") : block.text}`);
    const hasQuotes = settings.quoting && text.includes('"');
    const parse = (part: string) =>
      papa.parse<string[]>(part, { delimiter, newline: "\n", fastMode: !hasQuotes });
    const whole = parse(text);
    const error = whole.errors.at(0);
    // An error's index is just inside the opening quotation mark.
    const { data } = error ? parse(text.slice(0, (error.index as number) - 1)) : whole;

    const lines = hasQuotes ? text.split("\n") : undefined;
    const ends = hasQuotes && hasReturns ? block.text.match(LINE_END) : undefined;
    const rows: Row[] = [];
    let passed = 0;
    const originalEnd = () => {
      passed++;
      return ends?.[passed - 1] ?? "\n";
    };
    for (let i = 1; i < data.length; i++, passed++) {
      const cells = data[i];
      const source = lines?.[passed + 1];
      const row = { cells, line: block.line + passed, quoted: source?.includes('"') ? source : undefined };
      if (error && i === data.length - 1)
        return { rows, broken: row, isOpen: error.code === "MissingQuotes" };
      if (row.quoted !== undefined) {
        for (const [at, cell] of cells.entries()) {
          if (cell.includes("\n")) cells[at] = cell.replaceAll("\n", originalEnd);
        }
      }
      if (row.quoted !== undefined || !cells.every(isBlank)) rows.push(row);
    }
    return { rows, isOpen: false };
  };
}

function quoteError(label: string, broken: Row, problem: string): FormatError {
  const advice = "if the file does not quote its cells, pass quoting: false";
  return new FormatError(`${placeOfCell(label, broken, broken.cells.length - 1)}: ${problem}; ${advice}`);
}

/**
 * The rows of all the blocks, some at a time. A quoted cell may run from one block into the next.
 *
 * @throws {@link FormatError} for a broken quote, once the rows before it have been taken.
 */
export async function* splitBlocks(label: string, blocks: AsyncIterator<Block, void>, split: Splitter) {
  let held: Block | undefined;
  let retryLength = 0;
  for (let isLast = false; !isLast; ) {
    const next = await blocks.next();
    if (next.done) isLast = true;
    else held = held ? { text: held.text + next.value.text, line: held.line } : next.value;
    if (held === undefined || (held.text.length < retryLength && !isLast)) continue;
    if (retryLength > 0) checkHeapRoom(label, HEAP_BYTES_PER_CHARACTER * held.text.length);
    const { rows, broken, isOpen } = split(held);
    if (rows.length > 0) yield rows;
    if (broken && !isOpen) {
      throw quoteError(
        label,
        broken,
        'a quoted cell goes on after its closing mark; one inside it is written ""',
      );
    }
    held = broken && fromLine(held, broken.line);
    const length = held?.text.length ?? 0;
    if (broken && (isLast || length > MAX_ROW_CHARACTERS)) {
      const within = isLast ? "" : ` within the ${MAX_ROW_CHARACTERS} characters that a row may have`;
      throw quoteError(label, broken, `the quotation mark that opens this cell is not closed${within}`);
    }
    // Waiting for twice as much keeps the time linear in the length of a cell.
    retryLength = Math.min(2 * length, MAX_ROW_CHARACTERS + 1);
  }
}
