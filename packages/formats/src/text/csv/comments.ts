// "#" begins comments, but also colours, ranks, names and Excel's errors. So a line that could be a row is one.
import { describe } from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { placeOf } from "../lines.ts";
import { holdsValues, JUDGED_ROWS } from "./header.ts";
import { isNumberInAnyNotation, type Notation } from "./notation.ts";
import { type Row, usualWidth } from "./split.ts";

/** A "#" that stands apart, as in "# note". "#FF0000" and "# of rooms" are cells. */
export const COMMENT_MARK = /^[ \t]*#+(?: (?!of )|\r?$)/;

/** What Excel shows for a number that is wider than its column. */
const OVERFLOW_MARK = /^##+$/;

export const hasHash = ({ cells, text }: Row) => cells[0].startsWith("#") && text.trimStart().startsWith("#");
export const isMarked = (row: Row) => hasHash(row) && COMMENT_MARK.test(row.text);

/** The row without a comment that follows its last number, as in `3 4 # odd`. */
function withoutRemark(row: Row, delimiter: string, minWidth: number): Row {
  if (row.quoted > 0 || !row.text.includes(" #")) return row;
  const cells = row.cells
    .join(delimiter)
    .split(minWidth === 1 ? / +#(?: |$)/ : / +#(?!\d)/, 1)[0]
    .split(delimiter);
  return cells.length >= minWidth && isNumberInAnyNotation(cells[cells.length - 1]) ? { ...row, cells } : row;
}

/** The rows by which to judge a file, before it is known which of the others are comments. */
export function withoutComments(rows: readonly Row[], delimiter: string): Row[] {
  const width = rows.find((row) => !hasHash(row))?.cells.length;
  const judged = rows.filter(
    (row) => !hasHash(row) || (!isMarked(row) && row.cells.length === (width ?? row.cells.length)),
  );
  return judged.map((row) => withoutRemark(row, delimiter, delimiter === " " ? 1 : 2));
}

/**
 * Makes a function that gives a row without its comment, or undefined if it is nothing else. That throws
 * {@link FormatError} for a line that may be either.
 */
export function commentRemover(
  label: string,
  sample: readonly Row[],
  delimiter: string,
  notation: Notation,
  comment: string | undefined,
) {
  const plain = withoutComments(sample, delimiter);
  // The first may be the header.
  const judged = plain.slice(plain.length > 1 ? 1 : 0).slice(-JUDGED_ROWS);
  const isNumeric = Array.from({ length: usualWidth(judged) }, (_, i) => holdsValues(judged, i, notation));
  // Where all is text, any comment could be a row. Those above the table are comments all the same, except
  // that the last must be prose, with a space after its commas.
  const topLine = isNumeric.includes(true) ? 0 : (sample.find((row) => !isMarked(row))?.line ?? 0);
  const isAbove = ({ line, text }: Row) => line < topLine - (text.includes(`${delimiter} `) ? 0 : 1);
  const isText = (cell: string) => notation.kindOf(cell) === "text";
  function isComment(row: Row): boolean {
    const { cells } = row;
    if (!hasHash(row) || !isText(cells[0])) return false;
    const isMisfit = (cell: string, i: number) =>
      i > 0 && isNumeric[i] && isText(cell) && !OVERFLOW_MARK.test(cell);
    const fits = cells.length === isNumeric.length && !cells.some(isMisfit);
    if (!isMarked(row)) return !fits && (isNumeric[0] || cells.length === 1);
    if (fits && OVERFLOW_MARK.test(cells[0]) && row.line > plain[0].line) return false;
    if (isNumeric[0] || !fits || isAbove(row)) return true;
    if (delimiter === " " || row.quoted > 0 || !row.text.includes(`${delimiter} `)) return false;
    throw new FormatError(
      `${placeOf(label, row.line)}: ${describe(row.text.trim())} may be a comment, or a row of data; ` +
        'pass comment: "#", or if it is a row, a mark that no line begins with, such as comment: "//"',
    );
  }
  return (row: Row) => {
    if (comment === undefined && isComment(row)) return undefined;
    return isNumeric.at(-1) && (comment ?? "#") === "#"
      ? withoutRemark(row, delimiter, isNumeric.length)
      : row;
  };
}
