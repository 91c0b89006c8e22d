// Finds the table among a file's first rows: what stands above it, its header, and how wide it is.
import { describe } from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { placeOf } from "../lines.ts";
import { COMMENT_MARK, hasHash, isComment, isMarked, withoutComments, withoutRemark } from "./comments.ts";
import { usualWidth } from "./delimiter.ts";
import { countKinds, hasIndex, JUDGED_ROWS, judgeHeader } from "./header.ts";
import { isNumberInAnyNotation, type Notation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import type { Row } from "./split.ts";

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

function ambiguity({ label }: Context, { line, text }: Row, readings: string): FormatError {
  return new FormatError(`${placeOf(label, line)}: ${describe(text.trim())} may be ${readings}`);
}

/** Titles are lines of text that do not fill the table's width, and that cannot be its first rows. */
function countTitles(rows: readonly Row[], context: Context): number {
  const { delimiter, notation, settings } = context;
  const width = settings.pad ? widest(rows) : usualWidth(rows);
  const used = Math.max(
    2,
    usualWidth(rows.map((row) => ({ ...row, cells: row.cells.slice(0, filledWidth(row)) }))),
  );
  const isFull = (row: Row) =>
    filledWidth(row) >= used && filledWidth(row) <= width && !row.cells.slice(1, used).includes("");
  const count = rows.findIndex(
    (row) => isFull(row) || notation.kindOf(row.cells.find(Boolean) ?? "") !== "text",
  );
  if (count <= 0 || width < 2) return 0;
  const [titles, next, below] = [rows.slice(0, count), rows[count], rows.slice(count + 1)];
  const isApart = next.line > titles[count - 1].line + 1;
  const isLone = ({ cells }: Row) => cells.filter(Boolean).length === 1;
  const isProse = ({ cells }: Row) => cells.length !== width && !cells.some(isNumberInAnyNotation);

  const verdict = settings.header === false ? "data" : judgeHeader(next, below, notation);
  if (verdict === "names" && (isApart || titles.every((row) => isLone(row) || isProse(row)))) return count;
  if (verdict === "text" && isApart) return count;
  if (!titles.every(isLone) || (settings.header && titles[0].cells.length > 1)) return 0;
  const isBare = titles.every(({ cells }) => cells.length === 1);
  const isOneNumber = (row: Row) => row.cells.length > 1 && isNumberInAnyNotation(row.text.trim());
  const mayBeOneColumn = !settings.delimiter && !settings.decimal && rows.slice(count).every(isOneNumber);
  const isOverNumbers = countKinds(rows.slice(count, count + JUDGED_ROWS), 0, notation).isNumeric;
  if (!mayBeOneColumn && (isOverNumbers || (isBare && isApart))) return count;
  if (!isBare || settings.pad) return 0;
  const other =
    mayBeOneColumn && delimiter === "," ? 'decimal: ","' : `a delimiter other than ${describe(delimiter)}`;
  throw ambiguity(
    context,
    titles[0],
    `the name of a single column, or a title; pass ${other}, or skipLines: ${next.line - 1}`,
  );
}

/** R's `write.table` gives the column of row names no cell in the header. */
function lacksRowNames(header: Row, body: readonly Row[], { delimiter, notation }: Context): boolean {
  const width = header.cells.length + 1;
  if (widest(body) !== width || body.some(({ cells }) => cells.length !== width) || !hasIndex(body))
    return false;
  // Between commas, the extra cell is as likely a comma that should have been quoted.
  if (header.quoted === header.cells.length) return body.length > 1 || body[0].quoted > 0;
  return (
    delimiter.trim() === "" && width > 2 && header.cells.every((cell) => notation.kindOf(cell) === "text")
  );
}

/** The last comment above the data as a row of names, if it has one for each column, as `numpy.savetxt` writes. */
function namesIn(comment: Row | undefined, width: number, { delimiter }: Context): Row | undefined {
  if (comment === undefined || !hasHash(comment)) return undefined;
  const [first, ...rest] = comment.cells;
  const cells =
    delimiter === " " && first === "#"
      ? rest
      : [first === "#" ? first : first.replace(COMMENT_MARK, "").trim(), ...rest];
  return filledWidth({ ...comment, cells }) === width ? { ...comment, cells } : undefined;
}

/** @throws {@link FormatError} if the first rows can be read in two ways. */
export function findLayout(sample: readonly Row[], context: Context): Layout {
  const { delimiter, notation, settings } = context;
  const filled = sample.filter((row) => !isEmpty(row));
  const plain = withoutComments(filled, delimiter);
  const judged = plain.slice(plain.length > 1 ? 1 : 0).slice(-JUDGED_ROWS);
  const isNumeric = Array.from(
    { length: usualWidth(judged) },
    (_, i) => countKinds(judged, i, notation).isNumeric,
  );
  const isText = (cell: string) => notation.kindOf(cell) === "text";
  const hasComments = settings.comment === undefined;
  // Where all is text, any comment could be a row. Those above the table are comments all the same.
  const topLine = isNumeric.includes(true) ? 0 : (filled.find((row) => !isMarked(row))?.line ?? 0);
  const uncomment = (row: Row) => {
    if (hasComments && (row.line < topLine || isComment(row, isNumeric, isText))) return undefined;
    return isNumeric.at(-1) ? withoutRemark(row, delimiter) : row;
  };

  const uncommented = filled.flatMap((row) => uncomment(row) ?? []);
  const hasRowNames = (rows: Row[]) => rows.length > 1 && lacksRowNames(rows[0], rows.slice(1), context);
  const isRHeader = hasRowNames(uncommented) && uncommented[1].line === uncommented[0].line + 1;
  const rows = uncommented.slice(isRHeader ? 0 : countTitles(uncommented, context));
  if (rows.length === 0) return { preamble: [], header: undefined, width: 0, firstLine: 1, uncomment };
  if (hasRowNames(rows)) rows[0] = { ...rows[0], cells: ["", ...rows[0].cells], quoted: rows[0].quoted + 1 };
  const [first, ...below] = rows;
  const above = filled.filter(({ line }) => line < first.line);

  // A delimiter at the end of every line does not make a column.
  const fullWidth = Math.max(1, widest(rows));
  const width = Math.min(first.cells.length, fullWidth);
  const trimmed = { ...first, cells: first.cells.slice(0, width) };
  const verdict = settings.header === false ? "data" : judgeHeader(trimmed, below, notation);
  const commented = settings.header === false ? undefined : namesIn(above.at(-1), width, context);
  let header: Row | undefined;
  if (commented && verdict !== "names" && judgeHeader(commented, rows, notation) === "names") {
    header = commented;
    above.pop();
  } else if (settings.header || verdict === "names") {
    header = trimmed;
  } else if (verdict === "unclear" && (!settings.names || isNumeric.includes(true))) {
    throw ambiguity(context, first, "the header, or a row of data; pass header: true or header: false");
  } else if (verdict === "text" && !settings.names) {
    header = trimmed;
    // Prose has a space after its commas.
    if (commented?.line === first.line - 1 && !commented.text.includes(`${delimiter} `)) {
      throw ambiguity(context, commented, 'a comment, or the header; pass comment: "#", or header: false');
    }
  }
  return {
    preamble: above.map((row) =>
      filledWidth(row) < row.cells.length
        ? row.cells.slice(0, filledWidth(row)).join(delimiter)
        : row.text.trim(),
    ),
    header: header?.cells.slice(0, width),
    width: settings.pad && !header ? fullWidth : width,
    firstLine: header ? header.line + 1 : above.length > 0 ? first.line : 1,
    uncomment,
  };
}
