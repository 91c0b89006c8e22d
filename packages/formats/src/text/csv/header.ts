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
const isYear = (value: number) => Number.isInteger(value) && value >= 1800 && value <= 2100;
const hasEvenSteps = (values: number[]) =>
  values.every((value, i) => i < 2 || value - values[i - 1] === values[1] - values[0]);

/** How many of a column's cells are values (numbers, true or false), and how many are text. */
export function countKinds(rows: readonly Row[], column: number, notation: Notation) {
  let [values, texts] = [0, 0];
  for (const { cells } of rows) {
    const kind = notation.kindOf(cells[column] ?? "");
    if (kind === "text") texts++;
    else if (kind !== "missing") values++;
  }
  return { values, texts, isNumeric: values > 0 && values >= texts, isText: texts > values };
}

/** Whether the first column could be row labels, as pandas and R write them. */
export function hasIndex(rows: readonly Row[]): boolean {
  const labels = new Set(rows.map(({ cells }) => cells[0]));
  return labels.size === rows.length && ![...labels].some((label) => /^(?:-?\d*[.,]\d+)?$/.test(label));
}

function isQuotedNeedlessly({ cells, quoted }: Row): boolean {
  return (
    quoted === cells.length && !cells.includes("", 1) && cells.some((cell) => /^[^\s",;|#<]+$/.test(cell))
  );
}

/** For a row that ends in whole numbers, from `start` on. Those are names too: pandas' 0, 1, 2, or years. */
function judgeNumbers({ cells }: Row, start: number, below: readonly Row[], notation: Notation): Verdict {
  const values = cells.slice(start).map(Number);
  const count = values.length;
  const rest = () =>
    below.map((row) => row.cells.slice(start, start + count).map((cell) => Number(cell || "x")));
  const isUnlike = (_: number, i: number) =>
    countKinds(below, start + i, notation).values > 0 && !below.some((row) => isWhole(row.cells[start + i]));
  const isIndexed = start === 1 && cells[0] === "" && hasIndex(below);

  if (values.every((value, i) => value === i)) {
    if (isIndexed && (count > 1 || below.every((row, i) => row.cells[0] === String(i)))) return "names";
    if (start === 0 && values.some((i) => countKinds(below, i, notation).isText)) return "names";
    // Half of all files of labels begin with 0.
    if (count === 1 && cells[0] !== "" && below.some((row) => isWhole(row.cells[start]))) return "data";
    // What `arange` gives.
    if (start === 0 && rest().every((row, r) => row.every((value, i) => value === (r + 1) * count + i)))
      return "data";
    const isRun = (row: number[]) => row.sort((a, b) => a - b).every((value, i) => value === row[0] + i);
    if (count >= MANY_POSITIONS && !rest().some(isRun)) return "names";
    // A program that writes 5.0 would have written 1.0 too.
    const writesZeros = below.some((row) => row.cells.some((cell) => /^-?\d+[.,]0$/.test(cell)));
    return start === 0 && count > 2 && values.some(isUnlike) && writesZeros ? "names" : "unclear";
  }
  if (new Set(values.slice(0, 3)).size < Math.min(count, 3)) return "data";
  if (values.every(isYear) && 2 * rest().filter((row) => row.every(isYear)).length < below.length) {
    const isSeries = count > 2 ? hasEvenSteps(values) : Math.abs(values[1] - values[0]) === 1;
    return isSeries && start > 0 ? "names" : count > 1 || values.every(isUnlike) ? "unclear" : "data";
  }
  const isScale = count > 2 && below.length > 2 && hasEvenSteps(values) && values.every(isUnlike);
  return isScale || (isIndexed && below[0].cells[0] === "0") ? "unclear" : "data";
}

export function judgeHeader(row: Row, rows: readonly Row[], notation: Notation): Verdict {
  const { cells } = row;
  const below = rows.slice(0, JUDGED_ROWS);
  if (isQuotedNeedlessly(row) && !below.some(isQuotedNeedlessly)) return "names";
  const kinds = cells.map((cell) => notation.kindOf(cell));
  const texts = [...kinds.keys()].filter((i) => kinds[i] === "text");
  const valueCount = kinds.filter((kind) => kind !== "text" && kind !== "missing").length;
  const misfits = texts.filter((i) => {
    const column = countKinds(below, i, notation);
    return column.isNumeric && (valueCount === 0 || column.texts === 0);
  });
  const words = misfits.filter((i) => !SLIP.test(cells[i]));
  if (words.length > valueCount) return "names";
  if (valueCount === 0 && misfits.filter((i) => /\d/.test(cells[i])).length > 1) return "names";

  const hasForm = (i: number) => {
    const form = FORM.exec(cells[i])?.[0];
    const others = below.map((other) => other.cells[i]).filter(Boolean);
    if (others.length === 0) return form && /^\d/.test(cells[i]);
    return form && 2 * others.filter((other) => FORM.exec(other)?.[0] === form).length > others.length;
  };
  if (words.length === 0 && (misfits.length > 0 || texts.some(hasForm))) return "data";
  if (valueCount > 0) {
    const start = cells.findLastIndex((cell) => !isWhole(cell)) + 1;
    const isPlain = cells.length - start === valueCount && below.length > 0;
    const verdict = isPlain ? judgeNumbers(row, start, below, notation) : "data";
    if (words.length === 0 || verdict === "names") return verdict;
    return verdict === "unclear" && valueCount > 1 ? "names" : "unclear";
  }

  const isOverValues = (i: number) => countKinds(below, i, notation).isNumeric;
  if (texts.length === 0 || cells.some((cell, i) => cell !== "" && isOverValues(i))) return "data";
  const gaps = [...cells.keys()].filter((i) => cells[i] === "" && below.some((other) => other.cells[i]));
  if (gaps.length > 0) return gaps.length === 1 && gaps[0] === 0 && hasIndex(below) ? "text" : "unclear";
  if (row.quoted === cells.length && below.some((other) => other.quoted < cells.length)) return "text";
  // A category or an id comes again below, but for its digits. A name seldom does.
  const shapeOf = (cell = "") => cell.replace(/\d+/g, "0");
  return texts.some((i) => below.some((other) => shapeOf(other.cells[i]) === shapeOf(cells[i])))
    ? "unclear"
    : "text";
}
