// Judges whether a row holds names, by how it differs from the rows below it.
import type { Notation } from "./notation.ts";
import type { Row } from "./split.ts";

/**
 * "likely" is for a row of text over columns of text, where nothing can prove it. "unclear" is for 0, 1, 2
 * over fractions, which may as well be data.
 */
type Verdict = "certain" | "likely" | "unclear" | "data";

/** The mark of an e-mail address, a URL, a file's name or a sentence. */
const KIND_OF_TEXT = /@|:\/\/|\.\w{2,4}$|[.!?]$/;
/** With fewer columns, a row of 0 and 1 is too common in data. */
const MIN_POSITIONS = 3;
const MIN_EVEN_STEPS = 5;
const isYear = (value: number) => Number.isInteger(value) && value >= 1500 && value <= 2200;

/** Whether at least half of what is in a column is numbers, or true and false. */
export function holdsValues(rows: readonly Row[], column: number, notation: Notation): boolean {
  let [values, texts] = [0, 0];
  for (const { cells } of rows) {
    const cell = cells[column] ?? "";
    const kind = Number.isNaN(notation.quickly(cell)) ? notation.read(cell).kind : "number";
    if (kind === "text") texts++;
    else if (kind !== "missing") values++;
  }
  return values > 0 && values >= texts;
}

/** Whether a column is `first`, `first + 1` and so on, as the row names of pandas and R are. */
export function countsFrom(first: number, rows: readonly Row[]): boolean {
  return rows.every(({ cells }, i) => cells[0] === String(first + i));
}

function hasEvenSteps(values: readonly number[]): boolean {
  const step = values[1] - values[0];
  return (
    step > 0 && values.every((value, i) => i === 0 || Math.abs(value - values[i - 1] - step) < step * 1e-6)
  );
}

/**
 * Whether the same text, but for its digits, comes again below, or most of what is below is of its kind. That
 * is so of a date, a category or an address, but not of a name.
 */
function recurs(cell: string, column: number, below: readonly Row[]): boolean {
  const others = below.map(({ cells }) => cells[column] ?? "");
  const shapeOf = (text: string) => text.replace(/\d+/g, "0");
  const kindOf = (text: string) => KIND_OF_TEXT.exec(text)?.[0];
  const [shape, kind] = [shapeOf(cell), kindOf(cell)];
  if (cell !== "" && others.some((other) => shapeOf(other) === shape)) return true;
  return kind !== undefined && 2 * others.filter((other) => kindOf(other) === kind).length > others.length;
}

function isQuotedThroughout({ cells, quoted }: Row): boolean {
  const marks = quoted?.replaceAll('""', "").match(/"/g)?.length ?? 0;
  return marks >= 2 * cells.filter((cell) => /[^"]/.test(cell)).length && marks > 0;
}

/** Whether every cell is quoted, though at least one could do without. */
function isQuotedNeedlessly(row: Row): boolean {
  return isQuotedThroughout(row) && row.cells.some((cell) => /^[^\s",;|#<]+$/.test(cell));
}

/** For a row that is just 0, 1, 2 and so on, as pandas names the columns of an array. */
function judgePositions(row: Row, below: readonly Row[], notation: Notation): Verdict {
  const columns = row.cells.map((_, i) => below.map(({ cells }) => cells[i] ?? "").filter(Boolean));
  const isText = (cell: string) => notation.read(cell).kind === "text";
  if (columns.some((cells) => cells.length > 0 && cells.every(isText))) return "certain";
  const isWhole = (cell: string) => /^-?\d+$/.test(cell);
  const fractions = columns.filter((cells) => cells.length > 0 && !cells.some(isWhole));
  if (columns.length < MIN_POSITIONS || 2 * fractions.length < columns.length) return "data";
  // A program that writes 5.0 would have written 1.0 too.
  return fractions.flat().some((cell) => /[.,]0$/.test(cell)) ? "certain" : "unclear";
}

export function judgeHeader(row: Row, below: readonly Row[], notation: Notation): Verdict {
  const { cells } = row;
  const columns = [...cells.keys()];
  // A dash is a common way to show a gap, and no name.
  const kinds = cells.map((cell) => (/^-+$/.test(cell) ? "missing" : notation.read(cell).kind));
  const texts = columns.filter((i) => kinds[i] === "text");
  const values = columns.filter((i) => kinds[i] !== "text" && kinds[i] !== "missing");
  const isTyped = columns.map((i) => holdsValues(below, i, notation));
  const misfits = texts.filter((i) => isTyped[i]);
  // One that begins as a number does, such as "5x", may as well be a slip.
  const words = misfits.filter((i) => !/^[+-]?[.,]?\d/.test(cells[i]));

  if (values.length === 0 && (words.length > 0 || texts.length > 1) && misfits.length > 0) return "certain";
  if (words.length > values.length) return "certain";
  const quotesNeedlessly = columns.some((i) => isTyped[i] && /^[^,\s]+$/.test(cells[i]));
  if (quotesNeedlessly && isQuotedThroughout(row) && !below.some(isQuotedThroughout)) return "certain";
  const isOverText = below.length > 0 && !isTyped.includes(true);
  if (isOverText && isQuotedNeedlessly(row) && !below.some(isQuotedNeedlessly)) return "certain";
  if (cells.every((cell, i) => cell === String(i))) return judgePositions(row, below, notation);

  const areTextsNames = () => !texts.some((i) => recurs(cells[i], i, below));
  if (values.length === 0) {
    if (misfits.length > 0 || texts.length === 0) return "data";
    const hasGapOverValues = columns.some((i) => i > 0 && isTyped[i]);
    return !hasGapOverValues && areTextsNames() ? "likely" : "data";
  }

  // Names may be numbers: the 0, 1, 2 of pandas, years, or wavelengths.
  const numbersOf = (other: Row) => values.map((i) => notation.read(other.cells[i] ?? "").value);
  const numbers = numbersOf(row);
  const isPositions = numbers.every((value, i) => value === i);
  if (isPositions && cells[0] === "" && below.length > 1 && countsFrom(0, below)) return "certain";
  if (texts.length === 0 || numbers.length < 2 || below.length === 0 || !areTextsNames()) return "data";
  if (isPositions && words.length > 0) return "certain";
  const isSeries = (series: number[]) =>
    series.every(isYear) || (series.length >= MIN_EVEN_STEPS && hasEvenSteps(series));
  return isSeries(numbers) && !below.some((other) => isSeries(numbersOf(other))) ? "certain" : "data";
}
