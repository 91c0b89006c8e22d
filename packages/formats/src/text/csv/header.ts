// Judges whether a row holds names, by how it differs from the rows below it.
import type { Notation } from "./notation.ts";
import type { Row } from "./split.ts";

/** "likely" is for a row of text over columns of text, where nothing can prove it. */
export type Verdict = "certain" | "likely" | "data";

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

/** Whether the same text, but for its digits, comes again below. A name does not; a date or a category does. */
function recurs(cell: string, column: number, below: readonly Row[]): boolean {
  const shapeOf = (text: string) => text.replace(/\d+/g, "0");
  const shape = shapeOf(cell);
  return cell !== "" && below.some(({ cells }) => shapeOf(cells[column] ?? "") === shape);
}

function isQuotedThroughout({ cells, quoted }: Row): boolean {
  const marks = quoted?.replaceAll('""', "").match(/"/g)?.length ?? 0;
  return marks >= 2 * cells.filter((cell) => /[^"]/.test(cell)).length && marks > 0;
}

export function judgeHeader(row: Row, below: readonly Row[], notation: Notation): Verdict {
  const { cells } = row;
  const columns = [...cells.keys()];
  const kinds = cells.map((cell) => notation.read(cell).kind);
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
