// "#" begins comments, but also colours, ranks, names and Excel's errors. So a line that could be a row is one.
import { isNumberInAnyNotation } from "./notation.ts";
import type { Row } from "./split.ts";

/** A "#" that stands apart, as in "# note". "#FF0000" and "# of rooms" are cells. */
export const COMMENT_MARK = /^[ \t]*#+(?: (?!of )|\r?$)/;

export const hasHash = ({ cells, text }: Row) => cells[0].startsWith("#") && text.trimStart().startsWith("#");
export const isMarked = (row: Row) => hasHash(row) && COMMENT_MARK.test(row.text);

/** The row without a comment that follows its last number, as in `3 4 # odd`. */
export function withoutRemark(row: Row, delimiter: string): Row {
  if (row.quoted > 0 || !row.text.includes(" #")) return row;
  const cells = row.cells
    .join(delimiter)
    .split(/ +#(?: |$)/, 1)[0]
    .split(delimiter);
  return isNumberInAnyNotation(cells[cells.length - 1]) ? { ...row, cells } : row;
}

/** The rows by which to judge a file, before it is known which of the others are comments. */
export function withoutComments(rows: readonly Row[], delimiter: string): Row[] {
  const unmarked = rows.filter((row) => !isMarked(row));
  const plain = unmarked.filter((row) => !hasHash(row));
  // A header may be the only row that does not begin with "#".
  const judged = plain.length > 1 ? plain : unmarked.length > 1 || plain.length > 0 ? unmarked : rows;
  return judged.map((row) => withoutRemark(row, delimiter));
}

/** @param isNumeric For each column of the table, whether it holds numbers. */
export function isComment(
  row: Row,
  isNumeric: readonly boolean[],
  isText: (cell: string) => boolean,
): boolean {
  const { cells } = row;
  if (!hasHash(row) || !isText(cells[0])) return false;
  const fits =
    cells.length === isNumeric.length && !cells.some((cell, i) => i > 0 && isNumeric[i] && isText(cell));
  return isMarked(row) ? isNumeric[0] || !fits : !fits && (isNumeric[0] || cells.length === 1);
}
