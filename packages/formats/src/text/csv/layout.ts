// Finds the table among a file's first rows: what stands above it, its header, and how wide it is.
import { describe } from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { placeOf } from "../lines.ts";
import { COMMENT_MARK, commentRemover, hasHash, isMarked } from "./comments.ts";
import { hasIndex, holdsValues, JUDGED_ROWS, judgeHeader } from "./header.ts";
import { isNumberInAnyNotation, type Notation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import { type Row, usualWidth } from "./split.ts";

export interface Layout {
  /** The titles and comments above the table, as lines. */
  readonly preamble: string[];
  readonly header: string[] | undefined;
  readonly width: number;
  /** Rows that begin on an earlier line are not data. */
  readonly firstLine: number;
  /** The row without its comment, or undefined if it is nothing else. */
  uncomment(row: Row): Row | undefined;
}

interface Context {
  readonly label: string;
  readonly delimiter: string;
  readonly notation: Notation;
  readonly settings: CsvSettings;
}

const filledWidth = ({ cells }: Row) => cells.findLastIndex(Boolean) + 1;
const widest = (rows: readonly Row[]) => rows.reduce((most, row) => Math.max(most, filledWidth(row)), 0);

/** Whether a row is nothing but delimiters. */
export const isEmpty = (row: Row) => row.quoted === 0 && !row.cells.some(Boolean);

/** Titles are lines of text that do not fill the table's width, and that cannot be its first rows. */
function countTitles(rows: readonly Row[], { notation, settings }: Context): number {
  const width = settings.pad ? widest(rows) : usualWidth(rows);
  const used = widest(rows.filter(({ cells }) => cells.length === width));
  const isFull = (row: Row) => filledWidth(row) === used && !row.cells.slice(1, used).includes("");
  const isText = (cell = "") => notation.kindOf(cell) === "text";
  const isNote = ({ cells }: Row) =>
    cells.length === width ? cells.filter(Boolean).every(isText) : isText(cells.find(Boolean));
  const count = rows.findIndex((row) => isFull(row) || !isNote(row));
  if (count <= 0 || width < 2) return 0;
  const [titles, table] = [rows.slice(0, count), rows.slice(count, count + JUDGED_ROWS)];
  const isApart = table[0].line > titles[count - 1].line + 1;
  const isLone = ({ cells }: Row) => cells.filter(Boolean).length === 1;

  const verdict = settings.header === false ? "data" : judgeHeader(table[0], table.slice(1), notation);
  // A word padded to the table's width may be a row with gaps, unless numbers stand below it.
  const isNoRow = (row: Row) =>
    row.cells.length !== width || (isLone(row) && holdsValues(table.slice(1), 0, notation));
  if (verdict === "names" && titles.every(isNoRow)) return count;
  if (
    isApart &&
    (verdict === "names" || verdict === "text" || titles.every(({ cells }) => cells.length === 1))
  )
    return count;
  // Over lines such as 1,5 it may be the name of a single column.
  const mayBeName =
    !settings.delimiter && !settings.decimal && table.every(({ text }) => isNumberInAnyNotation(text.trim()));
  const mayBeHeader = mayBeName || (settings.header && titles[0].cells.length === width);
  return !mayBeHeader && titles.every(isLone) && holdsValues(table, 0, notation) ? count : 0;
}

/** R's `write.table` gives the column of row names no cell in the header. */
function lacksRowNames([header, ...body]: readonly Row[], { delimiter, notation }: Context): boolean {
  const isOneLonger = ({ cells }: Row) => cells.length === header.cells.length + 1;
  if (body.length === 0 || !body.every(isOneLonger) || widest(body) <= header.cells.length) return false;
  // Between commas, the extra cell is as likely a comma that should have been quoted.
  const isPlain = !delimiter.trim() && header.cells.length > 1 && notation.kindOf(header.cells[0]) === "text";
  return (isPlain || header.quoted === header.cells.length) && hasIndex(body);
}

/** The last comment above the data as a row of names, if it has one for each column, as `numpy.savetxt` writes. */
function namesIn(comment: Row | undefined, below: Row, { delimiter }: Context): Row | undefined {
  if (comment === undefined || !hasHash(comment)) return undefined;
  const [first, ...rest] = comment.cells;
  const name = first.replace(COMMENT_MARK, "").trim();
  const cells = delimiter === " " && first === "#" ? rest : [name || first, ...rest];
  const width = filledWidth({ ...comment, cells });
  return width >= filledWidth(below) && width <= below.cells.length
    ? { ...comment, cells: cells.slice(0, width) }
    : undefined;
}

function findHeader(
  first: Row,
  below: readonly Row[],
  commented: Row | undefined,
  context: Context,
): Row | undefined {
  const { label, notation, settings } = context;
  const verdict = judgeHeader(first, below, notation);
  if (verdict === "names") return first;
  if (commented && judgeHeader(commented, [first, ...below], notation) === "names") return commented;
  if (settings.header) return first;
  if (verdict === "data" || (settings.names && !first.cells.some(isNumberInAnyNotation))) return undefined;
  // A title or a comment may happen to have the width of a table of text.
  const isProse = (row?: Row) => row?.quoted === 0 && row.text.includes(`${context.delimiter} `);
  if (verdict === "text" && !isMarked(first) && (!isProse(first) || isProse(below[0] ?? first))) return first;
  throw new FormatError(
    `${placeOf(label, first.line)}: ${describe(first.text.trim())} may be the header, or a row of data; ` +
      `pass header: true or header: false, or ${hasHash(first) ? 'comment: "#"' : "skipLines"} if it is neither`,
  );
}

/** @throws {@link FormatError} if the first rows can be read in two ways. */
export function findLayout(sample: readonly Row[], context: Context): Layout {
  const { delimiter, notation, settings } = context;
  const filled = sample.filter((row) => !isEmpty(row));
  const uncomment = commentRemover(context.label, filled, delimiter, notation, settings.comment);
  const uncommented = filled.flatMap((row) => uncomment(row) ?? []);
  const isRHeader = lacksRowNames(uncommented, context) && uncommented[1].line === uncommented[0].line + 1;
  const rows = uncommented.slice(isRHeader ? 0 : countTitles(uncommented, context));
  if (rows.length === 0) return { preamble: [], header: undefined, width: 0, firstLine: 1, uncomment };
  if (lacksRowNames(rows, context))
    rows[0] = { ...rows[0], cells: ["", ...rows[0].cells], quoted: rows[0].quoted + 1 };
  const [first, ...below] = rows;
  const above = filled.filter(({ line }) => line < first.line);

  // A delimiter at the end of every line does not make a column.
  const fullWidth = Math.max(1, widest(rows));
  const width = Math.min(first.cells.length, fullWidth);
  const trimmed = { ...first, cells: first.cells.slice(0, width) };
  const header =
    settings.header === false
      ? undefined
      : findHeader(trimmed, below, namesIn(above.at(-1), first, context), context);
  return {
    preamble: above
      .filter(({ line }) => line !== header?.line)
      .map((row) =>
        row.cells.at(-1) ? row.text.trim() : row.cells.slice(0, filledWidth(row)).join(delimiter),
      ),
    header: header?.cells,
    width: header?.cells.length ?? (settings.pad ? fullWidth : width),
    firstLine: header ? header.line + 1 : above.length > 0 ? first.line : 1,
    uncomment,
  };
}
