// Finds what separates a file's cells: the character that cuts the most lines into the same count of cells.
import { describe } from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { countLineEnds } from "../lines.ts";
import { withoutComments } from "./comments.ts";
import { isNumberInAnyNotation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import type { Dialect, Row } from "./split.ts";

/** From the least likely to be part of a cell to the most. */
const CANDIDATES = ["\t", ";", "|", ",", " "];
/** Of each row, to keep a very wide file quick. */
const JUDGED_CELLS = 100;
/** What is no word of a sentence: a date, a time, a bool or a missing value. */
const VALUE = /^(?:\d[\d:/.T-]*|true|false|na|)$/i;

/** Gives the first rows of the file, as they would be in that dialect. */
type Trial = (dialect: Dialect) => Row[];

/** The count of cells that most rows have. Titles have one cell, so such rows count for less. */
export function usualWidth(rows: readonly Row[]): number {
  const votes = new Map<number, number>();
  let usual = 0;
  for (const { cells } of rows) {
    const count = (votes.get(cells.length) ?? 0) + (cells.length > 1 ? 2 : 1);
    votes.set(cells.length, count);
    if (count >= (votes.get(usual) ?? 0)) usual = cells.length;
  }
  return usual;
}

/** Two spaces are an empty cell, as pandas writes one, if all rows then have one width. Otherwise they align. */
function spacedDialect(trial: Trial): Dialect & { isUnclear?: boolean } {
  const all = trial({ delimiter: " " }).filter(({ text }) => text.trim() !== "");
  const rows = withoutComments(all, " ");
  const isSame = (measure: (row: Row) => unknown) => new Set(rows.map(measure)).size === 1;
  if (!isSame(({ cells }) => cells.length)) return { delimiter: " ", isAligned: true };
  const gapsOf = ({ cells, quoted }: Row) => cells.filter((cell) => cell === "").length - quoted;
  const isIndexed = rows[0].cells.lastIndexOf("") === 0 && !isNumberInAnyNotation(rows[0].cells[1] ?? "");
  const isAligned =
    isSame(gapsOf) && gapsOf(rows[0]) > 0 && (!isIndexed || isSame(({ cells }) => cells[0] === ""));
  const isNeat = isSame(({ cells }) => cells.map(Boolean).join());
  return { delimiter: " ", isAligned, isUnclear: isAligned && !isNeat && rows.length === all.length };
}

function judge(dialect: ReturnType<typeof spacedDialect>, trial: Trial) {
  const all = withoutComments(trial(dialect), dialect.delimiter);
  const firstCut = all.findIndex(({ cells }) => cells.length > 1);
  const rows = all.slice(firstCut);
  const width = usualWidth(rows);
  const usual = rows.filter(({ cells }) => cells.length === width);
  if (width < 2 || (firstCut > 0 && usual.length < 2)) return [];
  // The first may be the header.
  const body = usual.slice(usual.length > 1 ? 1 : 0).map(({ cells }) => cells.slice(0, JUDGED_CELLS));
  const cells = body.flat().filter(Boolean);
  const numbers = cells.filter(isNumberInAnyNotation).length;
  const isAllNumbers = numbers === cells.length;
  // Under a lone name, text that only now and then holds the character is one column.
  if (firstCut > 0 && numbers === 0 && rows.indexOf(usual[usual.length - 1]) >= usual.length) return [];
  const lines = usual.reduce((sum, { text }) => sum + 1 + countLineEnds(text.trimEnd()), 0);
  const verdict = { dialect, lines, numbers, isAllNumbers, mayBeText: false };
  if (dialect.delimiter !== " " && dialect.delimiter !== "\t") return [verdict];

  // White space also pads other delimiters, and separates words.
  if (usual.every(({ cells, quoted }) => quoted === 0 && /.[,;|]$/.test(cells[0]))) return [];
  if (dialect.delimiter === "\t" || isAllNumbers) return [verdict];
  const isValues = (i: number) => body.every((row) => VALUE.test(row[i]) || isNumberInAnyNotation(row[i]));
  const isTable =
    body[0].some((_, i) => isValues(i)) || usual.some((row) => row.quoted > 0 || row.cells.includes(""));
  if (isTable ? firstCut > 0 && 3 * numbers < 2 * cells.length : usual.length < Math.max(2, all.length))
    return [];
  return [{ ...verdict, numbers: isTable ? 0 : -1, mayBeText: !isTable }];
}

/** @throws {@link FormatError} if two delimiters fit equally well. */
export function findDialect(label: string, trial: Trial, { delimiter, decimal }: CsvSettings): Dialect {
  const dialectOf = (delimiter: string) => (delimiter === " " ? spacedDialect(trial) : { delimiter });
  if (delimiter !== undefined) return dialectOf(delimiter);
  const fits = CANDIDATES.filter((one) => one !== decimal).flatMap((one) => judge(dialectOf(one), trial));
  const tab = fits.find(({ dialect }) => dialect.delimiter === "\t");
  const [best, next] = fits
    .filter(({ dialect, isAllNumbers }) => dialect.delimiter !== " " || !tab || isAllNumbers)
    .sort((a, b) => b.lines - a.lines || b.numbers - a.numbers);
  const oneColumn = decimal === "," ? ";" : ",";
  if (best === undefined) return { delimiter: oneColumn };
  if (best === tab || (tab?.lines === best.lines && !best.isAllNumbers)) return { delimiter: "\t" };

  if (best.dialect.isUnclear) {
    throw new FormatError(
      `${label}: runs of spaces may align columns, or hold empty cells; pass delimiter: " " if they align`,
    );
  }
  // In 1,5;2,5 the commas are decimal marks, so a tie with numbers goes to the rarer character.
  const isTie =
    next?.lines === best.lines &&
    next.numbers === best.numbers &&
    (best.numbers === 0 || best.dialect.delimiter === ",");
  if (!isTie && !best.mayBeText) return best.dialect;
  const [one, other] = [best.dialect.delimiter, isTie ? next.dialect.delimiter : oneColumn].map((x) =>
    describe(x),
  );
  throw new FormatError(
    `${label}: ${one} may separate the cells, or be part of them; pass delimiter: ${one} or delimiter: ${other}`,
  );
}
