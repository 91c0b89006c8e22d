// The first row is a header if it could not be a row of data. If it could be either, the caller has to say.
import type { Notation } from "./notation.ts";
import type { Row } from "./split.ts";

/** "text" is for words over words, which are a header by convention alone. */
export type Verdict = "names" | "text" | "data" | "unclear";

/** How many of the rows below are looked at. */
export const JUDGED_ROWS = 100;
/** So many cells do not count 0, 1, 2 by chance. */
const MANY_POSITIONS = 10;
/** The mark of a date, an e-mail address, a URL, a file's name or a sentence. */
const FORM = /(?<=^\d+)[-/.:](?=\d)|@|:\/\/|\.\w{2,4}$|[.!]$/;
/** Such as "5x" or "-", which are likelier a mistyped or absent number than a name. */
const SLIP = /^(?:[+-]?[.,]?\d[\d.,]*\D?|-+)$/;

const isWhole = (cell: string) => /^-?\d+$/.test(cell);
const isYear = (value: number) => value >= 1800 && value <= 2100;

/** Whether at least `share` of what is in a column is numbers, or true and false. */
export function holdsValues(rows: readonly Row[], column: number, notation: Notation, share = 0.5): boolean {
  const kinds = rows
    .map(({ cells }) => notation.kindOf(cells[column] ?? ""))
    .filter((kind) => kind !== "missing");
  return kinds.length > 0 && kinds.filter((kind) => kind !== "text").length >= share * kinds.length;
}

function isQuotedNeedlessly({ cells, quoted }: Row): boolean {
  return (
    quoted === cells.length && !cells.includes("", 1) && cells.some((cell) => /^[^\s",;|#<]+$/.test(cell))
  );
}

/** For a row of whole numbers from `start` on. A series may be names: pandas' 0, 1, 2, or years. */
function judgeSeries({ cells }: Row, start: number, below: readonly Row[], notation: Notation): Verdict {
  const [values, ...rows] = [cells, ...below.map((row) => row.cells)].map((row) =>
    row.slice(start).map(Number),
  );
  const [count, step] = [values.length, values[1] - values[0]];
  const isEven = step !== 0 && values.every((value, i) => i === 0 || value - values[i - 1] === step);
  const isOverWhole = below.some((row) => row.cells.slice(start).some(isWhole));
  const isIndexed = start === 1 && cells[0] === "";
  if (values[0] === 0 && isEven && (count === 1 || step === 1)) {
    if (isIndexed)
      return count > 1 || (rows.length > 1 && below.every((row, i) => row.cells[0] === `${i}`))
        ? "names"
        : "unclear";
    // Half of all files of labels begin with 0, and `arange` counts on from row to row.
    const countsOn = rows.every((row, r) => row.every((value, i) => value === (r + 1) * count + i));
    if (isOverWhole && (count === 1 || (start === 0 && countsOn))) return "data";
    // They cannot be data over text, nor from a program that writes 5.0 and would have written 1.0.
    const isUnlike = (cell = "") => notation.kindOf(cell) === "text" || (count > 2 && /\d[.,]0$/.test(cell));
    const isOverOthers = values.some(
      (i) => below.some((row) => isUnlike(row.cells[i])) && !below.some((row) => isWhole(row.cells[i])),
    );
    return count >= MANY_POSITIONS || (start === 0 && isOverOthers) ? "names" : "unclear";
  }
  const isYears = values.every(isYear) && 2 * rows.filter((row) => row.every(isYear)).length < rows.length;
  if (isYears && start > 0 && isEven && (count > 2 || Math.abs(step) === 1)) return "names";
  const mayBeNames = isYears
    ? count > 1 || !isOverWhole
    : isEven && count > 2 && rows.length > 2 && !isOverWhole;
  return mayBeNames || (isIndexed && below[0].cells[0] === "0") ? "unclear" : "data";
}

export function judgeHeader(row: Row, rows: readonly Row[], notation: Notation): Verdict {
  const { cells } = row;
  const below = rows.slice(0, JUDGED_ROWS);
  if (isQuotedNeedlessly(row) && !below.some(isQuotedNeedlessly)) return "names";
  const columnOf = (i: number) => below.map((other) => other.cells[i]).filter(Boolean);
  const texts = [...cells.keys()].filter((i) => notation.kindOf(cells[i]) === "text");
  const values = cells.filter((cell) => notation.kindOf(cell) !== "missing").length - texts.length;
  const misfits = texts.filter((i) => holdsValues(below, i, notation, values > 0 ? 1 : 0.5));
  const words = misfits.filter((i) =>
    values === 0 && misfits.length > 1 ? /[^-]/.test(cells[i]) : !SLIP.test(cells[i]),
  );
  if (words.length > values) return "names";

  const hasFormOfColumn = (i: number) => {
    const [form, ...others] = [cells[i], ...columnOf(i)].map((cell) => FORM.exec(cell)?.[0]);
    if (others.length === 0) return form && /^\d/.test(cells[i]);
    return form && 2 * others.filter((other) => other === form).length > others.length;
  };
  if (words.length === 0 && (misfits.length > 0 || texts.some(hasFormOfColumn))) return "data";
  if (values > 0) {
    const start = cells.findLastIndex((cell) => !isWhole(cell)) + 1;
    const verdict =
      cells.length - start === values && below.length > 0 ? judgeSeries(row, start, below, notation) : "data";
    if (words.length === 0) return verdict;
    return verdict !== "data" && values > 1 ? "names" : "unclear";
  }

  if (texts.length === 0 || cells.some((cell, i) => cell && holdsValues(below, i, notation))) return "data";
  if (cells[0] === "" && !cells.includes("", 1) && hasIndex(below)) return "text";
  if (row.quoted === cells.length && below.some((other) => other.quoted < cells.length)) return "text";
  // A row of data may have a gap, or a category or an id that comes again below. A header seldom does.
  const shapeOf = (cell: string) => cell.replace(/\d+/g, "0");
  const isDoubtful = (cell: string, i: number) =>
    columnOf(i).some((other) => !cell || shapeOf(other) === shapeOf(cell));
  return cells.some(isDoubtful) ? "unclear" : "text";
}

/** Whether the first column could be row labels, as pandas and R write them: all different, and no fractions. */
export function hasIndex(rows: readonly Row[]): boolean {
  const labels = rows.map(({ cells }) => cells[0]).filter((label) => !/^(?:-?\d*[.,]\d+)?$/.test(label));
  return new Set(labels).size === rows.length;
}
