// Finds the table among a file's first rows: what stands above it, its header, and how wide it is.
import { FormatError } from "../../errors.ts";
import { placeOf } from "../lines.ts";
import { usualWidth } from "./delimiter.ts";
import { countsFrom, holdsValues, judgeHeader } from "./header.ts";
import type { Notation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import type { Row } from "./split.ts";

export interface Layout {
  /** The titles and comments above the table, as lines. */
  readonly preamble: string[];
  readonly header: string[] | undefined;
  readonly width: number;
  /** Rows that begin on an earlier line are not data. */
  readonly firstLine: number;
  isComment(row: Row): boolean;
}

interface Context {
  readonly label: string;
  readonly delimiter: string;
  readonly notation: Notation;
  readonly settings: CsvSettings;
}

/** Rows that are judged against those below, as far as there are that many. */
const JUDGED_ROWS = 100;
/** As `numpy.savetxt` puts before a header. "# of rooms" is a name as it stands. */
const HEADER_MARK = /^#+ +(?!of )/;

const filledWidth = ({ cells }: Row) => cells.findLastIndex((cell) => cell !== "") + 1;
const widest = (rows: readonly Row[]) => rows.reduce((most, row) => Math.max(most, filledWidth(row)), 0);

/** "#" also begins colours, ranks and names, so a row that could be data is never taken for a comment. */
function commentTest(
  sample: readonly Row[],
  { delimiter, notation, settings }: Context,
): (row: Row) => boolean {
  if (settings.comment !== undefined) return () => false;
  const unmarked = sample.filter(({ cells }) => !cells[0].startsWith("#"));
  if (unmarked.length === 0) return () => false;
  const width = usualWidth(unmarked);
  const beginsWithValues = holdsValues(unmarked.slice(-JUDGED_ROWS), 0, notation);
  return ({ cells, quoted }) => {
    const [first] = cells;
    if (!first.startsWith("#") || quoted?.startsWith('"')) return false;
    const isMarked = /^#[#\s]/.test(first) || (first === "#" && (delimiter === " " || cells.length === 1));
    return isMarked ? beginsWithValues || cells.length !== width : cells.length === 1 && width > 1;
  };
}

function countTitles(rows: readonly Row[], { label, delimiter, notation, settings }: Context): number {
  const width = usualWidth(rows);
  const used = widest(rows.filter(({ cells }) => cells.length === width));
  if (used < 2) return 0;
  const beginsWithText = ({ cells }: Row) =>
    notation.read(cells.find((cell) => cell !== "") ?? "").kind === "text";
  const isLone = ({ cells }: Row) => cells.filter((cell) => cell !== "").length === 1;

  // Above a header, anything that leaves part of the table's width empty is a title or a note.
  const isUsed = Array.from({ length: used }, (_, i) =>
    rows.some(({ cells }) => cells.length === width && cells[i]),
  );
  const isFull = (row: Row) =>
    filledWidth(row) === used &&
    !isLone(row) &&
    isUsed.every((is, i) => i === 0 || !is || row.cells[i] !== "");
  const full = rows.findIndex(isFull);
  if (full > 0 && settings.header !== false && rows.slice(0, full).every(beginsWithText)) {
    const verdict = judgeHeader(rows[full], rows.slice(full + 1, full + 1 + JUDGED_ROWS), notation);
    const isPlausible = verdict === "likely" && full < rows.length - 1 && rows.slice(0, full).every(isLone);
    if (verdict === "certain" || isPlausible) return full;
  }

  // Above data, only a line with no delimiter is, or one whose only cell is a word over a column of numbers.
  const isOverValues = settings.header !== true && holdsValues(rows.slice(-JUDGED_ROWS), 0, notation);
  const isPaddedTitle = (row: Row) => isOverValues && filledWidth(row) === 1 && /^\p{L}/u.test(row.cells[0]);
  const count = rows.findIndex(
    (row) => !beginsWithText(row) || (row.cells.length > 1 && !isPaddedTitle(row)),
  );
  if (count <= 0 || rows[count].cells.length === 1) return 0;
  const mayBeDecimal = ({ cells, quoted }: Row) => !quoted && /^[+-]?\d+(?:,\d+)?$/.test(cells.join(","));
  if (
    delimiter === "," &&
    !settings.delimiter &&
    !settings.decimal &&
    rows.slice(count).every(mayBeDecimal)
  ) {
    throw new FormatError(
      `${placeOf(label, rows[count].line)}: "${rows[count].cells}" may be one number under a header, or two under ` +
        'a title; pass decimal: "," or delimiter: ","',
    );
  }
  return count;
}

/** R's `write.table` gives the column of row names no cell in the header. */
function lacksRowNames(header: Row, body: readonly Row[], notation: Notation): boolean {
  if (body.length < 2 || body.some(({ cells }) => cells.length !== header.cells.length + 1)) return false;
  if (widest(body) <= header.cells.length || header.quoted === undefined) return false;
  const areDistinct = new Set(body.map(({ cells }) => cells[0])).size === body.length;
  return countsFrom(1, body) || (areDistinct && !holdsValues(body, 0, notation));
}

/** The names in the last comment above the data, if that is what it holds. */
function commentedHeader(comment: Row, body: readonly Row[], { notation }: Context): Row | undefined {
  const [first, ...rest] = comment.cells;
  const row = { ...comment, cells: first === "#" ? rest : comment.cells };
  const fits = first.startsWith("#") && row.cells.length === body[0].cells.length;
  return fits && judgeHeader(row, body, notation) === "certain" ? row : undefined;
}

export function findLayout(sample: readonly Row[], context: Context): Layout {
  const { label, delimiter, notation, settings } = context;
  const isComment = commentTest(sample, context);
  const uncommented = sample.filter((row) => !isComment(row));
  const rows = uncommented.slice(countTitles(uncommented, context));
  const first = rows.at(0);
  const above = sample.filter(({ line }) => first === undefined || line < first.line);

  let header: Row | undefined;
  let body = rows;
  if (first !== undefined && settings.header !== false) {
    const below = rows.slice(1, 1 + JUDGED_ROWS);
    const top = lacksRowNames(first, below, notation) ? { ...first, cells: ["", ...first.cells] } : first;
    const verdict = judgeHeader(top, below, notation);
    if (verdict === "unclear" && !settings.header) {
      throw new FormatError(
        `${placeOf(label, first.line)}: 0, 1, 2… may be the names that pandas gives columns, or a row of data; ` +
          "pass header: true or header: false",
      );
    }
    const commented =
      verdict === "data" && above.length > 0 && commentedHeader(above[above.length - 1], rows, context);
    if (commented) {
      header = commented;
      above.pop();
    } else if (settings.header || verdict === "certain" || (verdict === "likely" && !settings.names)) {
      header = top;
      body = rows.slice(1);
    }
  }

  // A delimiter at the end of every line does not make a column.
  const top = header ?? first;
  const width = top ? Math.min(top.cells.length, Math.max(1, widest([top, ...body]))) : 0;
  const isMarked = header !== undefined && !header.quoted?.startsWith('"');
  return {
    preamble: above.map((row) => row.cells.slice(0, filledWidth(row)).join(delimiter)),
    header: header?.cells
      .slice(0, width)
      .map((name, i) => (i === 0 && isMarked ? name.replace(HEADER_MARK, "") : name)),
    width,
    firstLine: first === undefined ? 1 : body === rows ? first.line : first.line + 1,
    isComment,
  };
}
