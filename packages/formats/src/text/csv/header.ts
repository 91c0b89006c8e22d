// Header detection. The first row is a header if it could not be a row of data.
// If it could be either, the caller has to say.
import { parseNumber } from "../numbers.ts";
import { MISSING_WORDS, type Notation } from "./notation.ts";
import type { Row } from "./split.ts";

/** "text" is for words over words, which are a header by convention alone. */
export type Verdict = "names" | "text" | "data" | "unclear";

/** How many of the rows below are looked at. */
export const JUDGED_ROWS = 100;
/** This many cells do not count 0, 1, 2 by chance. */
const MANY_POSITIONS = 10;
/** This many numbers are seldom in rising order by chance. */
const MANY_IN_ORDER = 5;
/** The mark of a date, an e-mail address, a URL, a file's name or a sentence. */
const FORM = /(?<=^\d+)[-/.:](?=\d)|@|:\/\/|\.\w{2,4}$|[.!]$/;
/** Such as "5x" or "-", which are likelier a mistyped or absent number than a name. */
const SLIP = /^(?:[+-]?[.,]?\d[\d.,]*\D?|-+)$/;

/** No program writes a name as +1 or -01, so `writeCsv` marks a row of data so. */
export const isPlainNumber = (cell: string) => /^-?(?:0|[1-9]\d*)(?:[.,]\d+)?$/.test(cell);
const isWhole = (cell: string) => /^-?(?:0|[1-9]\d*)$/.test(cell);
const toNumber = (cell = "") => Number(cell.replace(",", ".") || Number.NaN);
const placesOf = (cell: string) => /[.,](\d+)/.exec(cell)?.[1].length ?? 0;
const stepsOf = (values: number[]) => values.slice(1).map((value, i) => value - values[i]);
const rises = (values: number[]) => stepsOf(values).every((step) => step > 0);
/** Any two numbers are evenly spaced, so they must be neighbours. */
const isEven = (values: number[]) =>
  stepsOf(values).every((step, _, [first, second]) =>
    second === undefined ? step === 1 : Math.abs(step - first) < 1e-9 * Math.abs(first),
  );
const isByte = (value: number) => value >= 0 && value <= 255;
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

/** For a row of 0, 1, 2, as pandas names the columns of an array. */
function judgePositions(count: number, below: readonly Row[], notation: Notation): Verdict {
  const cells = below.flatMap((row) => row.cells.slice(0, count));
  // `arange` counts on from row to row.
  if (cells.every((cell, i) => cell === `${count + i}`)) return "data";
  const other = cells.findIndex((cell) => !isWhole(cell));
  // Half of all files of labels begin with 0.
  if (count === 1 && cells.some(isWhole)) return "data";
  // An image of bytes cannot count past 255.
  if (other < 0) return !isByte(count - 1) && cells.map(Number).every(isByte) ? "names" : "unclear";
  // In a column with fractions, pandas writes 3 as 3.0.
  if (other >= count && parseNumber(cells[other]) !== undefined) return "data";
  const isUnlike = (cell: string) => notation.kindOf(cell) === "text" || (count > 2 && /\d[.,]0$/.test(cell));
  const isOverOthers = (cell: string, i: number) =>
    isUnlike(cell) && !below.some((row) => isWhole(row.cells[i % count]));
  return count >= MANY_POSITIONS || cells.some(isOverOthers) ? "names" : "unclear";
}

/** For a row of whole numbers from `start` on. A series may be names: 0, 1, 2, or years. */
function judgeSeries({ cells }: Row, start: number, below: readonly Row[], notation: Notation): Verdict {
  const [values, ...rows] = [cells, ...below.map((row) => row.cells)].map((row) =>
    row.slice(start).map(Number),
  );
  const count = values.length;
  const isOverWhole = below.some((row) => row.cells.slice(start).some(isWhole));
  const isIndexed = start === 1 && cells[0] === "";
  if (values.every((_, i) => cells[start + i] === `${i}`)) {
    if (start === 0) return judgePositions(count, below, notation);
    const isCounted = rows.length > 1 && below.every((row, i) => row.cells[0] === `${i}`);
    if (isIndexed) return count > 1 || isCounted ? "names" : "unclear";
    if (count > 1 || !isOverWhole) return count >= MANY_POSITIONS ? "names" : "unclear";
  }
  const steps = stepsOf(values);
  const isYears =
    values.every(isYear) &&
    steps.every((step) => step * steps[0] > 0) &&
    2 * rows.filter((row) => row.every(isYear)).length < rows.length;
  if (isYears && start > 0 && count > 1 && (isEven(values) || (count === 2 && steps[0] === -1)))
    return "names";
  return (isYears && (count > 1 || !isOverWhole)) || (isIndexed && below[0].cells[0] === "0")
    ? "unclear"
    : "data";
}

/** Whether plain numbers could name columns at all: they are whole, or in order. */
export function mayBeNames(numbers: readonly string[]): boolean {
  if (numbers.every(isWhole)) return true;
  // Older versions of `writeCsv` mark a row of data by one 0.0 among whole numbers, and such files must still read as data.
  if (numbers.some(isWhole) && numbers.some((cell) => /[.,]0$/.test(cell))) return false;
  const values = numbers.map((cell) => toNumber(cell));
  return rises(values) || isEven(values);
}

/** Whether a row's numbers are unlike those below in a way that names are: doses, classes, quantiles. */
function standsOut({ cells }: Row, below: readonly Row[], notation: Notation): boolean {
  const columns = [...cells.keys()].filter((i) => cells[i] && notation.kindOf(cells[i]) !== "text");
  const numbers = columns.map((i) => cells[i]);
  if (below.length === 0 || !numbers.every(isPlainNumber)) return false;
  const valuesOf = (row: readonly string[]) => columns.map((i) => toNumber(row[i]));
  const values = valuesOf(cells);
  const count = values.length;
  if (new Set(values).size < count) return false;
  // pandas leaves the cell over its index empty.
  if (cells[0] === "" && !cells.includes("", 1) && hasIndex(below)) return true;
  // A row of nothing but 0, 1, 2 has a rule of its own.
  if (count < 2 || cells.every((cell, i) => cell === `${i}`)) return false;

  if (!mayBeNames(numbers)) return false;
  const isAllWhole = numbers.every(isWhole);
  const isRising = rises(values);
  const filled = (i: number) =>
    below.map((row) => row.cells[i] ?? "").filter((cell) => notation.kindOf(cell) !== "missing");
  const used = columns.filter((i) => filled(i).length > 0);
  const rounder = used.filter((i) =>
    filled(i).every((cell) => (isAllWhole ? !isWhole(cell) : placesOf(cell) > placesOf(cells[i]) + 2)),
  );
  const isLong = below.length > 2;
  if (rounder.length > 0 && (rounder.length === used.length || (isRising && isLong))) return true;

  const rows = below.map((row) => valuesOf(row.cells));
  const isLabelled = count < cells.length;
  // In a column with fractions, pandas writes 3 as 3.0.
  const isMixed = (i: number) => filled(i).some(isWhole) && filled(i).some((cell) => placesOf(cell) > 0);
  if (!isLabelled && count < MANY_IN_ORDER && used.some(isMixed)) return false;
  if (isEven(values) && (isLabelled || (count > 2 && isLong)))
    return 2 * rows.filter(isEven).length < rows.length;
  return isRising && count >= MANY_IN_ORDER && !rows.some(rises);
}

export function judgeHeader(row: Row, rows: readonly Row[], notation: Notation): Verdict {
  const { cells } = row;
  const below = rows.slice(0, JUDGED_ROWS);
  if (isQuotedNeedlessly(row) && !below.some(isQuotedNeedlessly)) return "names";
  const columnOf = (i: number) => below.map((other) => other.cells[i]).filter(Boolean);
  const texts = [...cells.keys()].filter((i) => notation.kindOf(cells[i]) === "text");
  const values = cells.filter((cell) => notation.kindOf(cell) !== "missing").length - texts.length;
  const isAllNan = (i: number) => below.length > 0 && below.every((other) => other.cells[i] === "nan");
  const misfits = texts.filter((i) => isAllNan(i) || holdsValues(below, i, notation, values > 0 ? 1 : 0.5));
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
    const isSeries = below.length > 0 && cells.slice(0, start).filter(Boolean).length === texts.length;
    const verdict = isSeries ? judgeSeries(row, start, below, notation) : "data";
    if (words.length === 0)
      return verdict === "data" && standsOut(row, below, notation) ? "unclear" : verdict;
    return verdict !== "data" && values > 1 ? "names" : "unclear";
  }

  const isQuoted = row.quoted === cells.length && cells.some(Boolean);
  if (isQuoted && below.some((other) => other.quoted < cells.length)) return "text";
  if (texts.length === 0 || cells.some((cell, i) => cell && holdsValues(below, i, notation)))
    return cells.some((cell) => MISSING_WORDS.includes(cell)) ? "unclear" : "data";
  if (cells[0] === "" && !cells.includes("", 1) && hasIndex(below)) return "text";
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
