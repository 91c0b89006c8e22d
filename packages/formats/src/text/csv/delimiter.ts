// Sniffs the delimiter, as Python's `csv.Sniffer` does: it is the character that cuts the most lines into the same count of
// cells.
import { FormatError } from "../../errors.ts";
import { countLineEnds } from "../lines.ts";
import { withoutComments } from "./comments.ts";
import { isNumberInAnyNotation } from "./notation.ts";
import type { CsvSettings } from "./settings.ts";
import { type Dialect, type Row, usualWidth } from "./split.ts";

/** From the least likely to be part of a cell to the most. */
const CANDIDATES = ["\t", ";", "|", ",", " "];
/** Only this many cells of each row are looked at, to keep a very wide file quick. */
const JUDGED_CELLS = 100;
/** What is no word of a sentence: a number, a date, a bool or a missing value. */
const VALUE = /^(?:[+-]?\.?\d[\d:/.edT+-]*|-?\d+,\d+|-?inf|true|false|nan?|)$/i;

/** A date and a time of day, with a space between them. */
const TIMESTAMP = /^\d+[-/.]\w+[-/.]\d+ \d\d?:\d\d[\d:.+Z-]*(?: [AP]M)?(?: UTC| GMT| [+-]\d\d:?\d\d)?$/i;

/** Gives the first rows of the file, as they would be in that dialect. */
type Trial = (dialect: Dialect) => Row[];

/** A run of spaces aligns columns, unless it holds empty cells, as pandas writes them, which leaves all rows equally wide. */
function spacedDialect(trial: Trial): Dialect {
  const all = trial({ delimiter: " " }).filter(({ text }) => text.trim() !== "");
  const rows = withoutComments(all, " ").map(({ cells }) => cells);
  if (rows.some((cells) => cells.length !== rows[0].length)) return { delimiter: " ", isAligned: true };
  // pandas gives its index no name, and its columns words or 0, 1, 2.
  const isIndexed =
    rows.at(1)?.[0] && (!isNumberInAnyNotation(rows[0][1] ?? "") || /^ 0( 1 | 1$|$)/.test(rows[0].join(" ")));
  const isAligned = rows.every((cells, i) => cells.includes("", i === 0 && isIndexed ? 1 : 0));
  const gaps = new Set(rows.map((cells) => cells.map(Boolean).join()));
  return { delimiter: " ", isAligned, mayHaveGaps: isAligned && gaps.size > 1 && rows.length === all.length };
}

/** How well a dialect fits, or nothing if the character is rather a part of the text. */
function judge(dialect: Dialect, trial: Trial) {
  const rows = withoutComments(trial(dialect), dialect.delimiter);
  const width = usualWidth(rows);
  const usual = rows.filter(({ cells }) => cells.length === width);
  // The first may be the header.
  const body = usual.slice(usual.length > 1 ? 1 : 0).map(({ cells }) => cells.slice(0, JUDGED_CELLS));
  const cells = body.flat().filter(Boolean);
  const numbers = cells.filter(isNumberInAnyNotation).length;
  const isUnderOneName = rows.at(0)?.cells.length === 1;
  if (width < 2 || (isUnderOneName && usual.length < 2)) return [];
  // White space also pads other delimiters, and separates words.
  if (!dialect.delimiter.trim() && body.every(([first]) => /.[,;|]$/.test(first))) return [];
  const lines = usual.reduce((sum, { text }) => sum + 1 + countLineEnds(text.trimEnd()), 0);
  const quoted = usual.reduce((sum, row) => sum + row.quoted, 0);
  const fit = { dialect, lines, quoted, numbers, isLoose: false, isWords: false };
  if (dialect.delimiter !== " " || numbers === cells.length) return [fit];
  // Timestamps are one column. Under as many words, they may be a date and a time with a name each.
  const isTimestamp = (cells: string[]) => TIMESTAMP.test(cells.join(" "));
  if (body.every(isTimestamp))
    return isTimestamp(usual[0].cells) ? [] : [{ ...fit, numbers: -1, isLoose: true, isWords: true }];
  const isValues = (_: string, i: number) => body.every((row) => VALUE.test(row[i]));
  const hasHeader = numbers > 0 && !usual[0].cells.some((cell) => VALUE.test(cell)) && body[0].some(isValues);
  const isWords =
    !body[0].some(isValues) && usual.every((row) => row.quoted === 0 && !row.cells.includes(""));
  if (
    isUnderOneName && !hasHeader
      ? 3 * numbers < 2 * cells.length
      : isWords && usual.length < Math.max(2, rows.length)
  )
    return [];
  return [{ ...fit, numbers: isWords ? -1 : 0, isLoose: true, isWords }];
}

/** @throws {@link FormatError} if two delimiters fit equally well. */
export function findDialect(label: string, trial: Trial, { delimiter, decimal }: CsvSettings): Dialect {
  const dialectOf = (delimiter: string) => (delimiter === " " ? spacedDialect(trial) : { delimiter });
  if (delimiter !== undefined) return dialectOf(delimiter);
  const fits = CANDIDATES.filter((one) => one !== decimal).flatMap((one) => judge(dialectOf(one), trial));
  const tab = fits.find(({ dialect }) => dialect.delimiter === "\t");
  const [best, next] = fits.sort((a, b) => b.lines - a.lines || b.quoted - a.quoted || b.numbers - a.numbers);
  const oneColumn = decimal === "," ? ";" : ",";
  if (best === undefined) return { delimiter: oneColumn };
  // Text seldom holds a tab.
  if (
    tab &&
    (best.dialect.delimiter === " " ? best.isLoose && 2 * tab.lines >= best.lines : tab.lines === best.lines)
  )
    return tab.dialect;
  if (best.dialect.mayHaveGaps) {
    throw new FormatError(
      `${label}: spaces may align columns, or hold empty cells; pass delimiter: " " if they align`,
    );
  }
  // In 1,5;2,5 the commas are decimal marks, so a tie with numbers goes to the rarer character.
  const isTie = next?.lines === best.lines && next.quoted === best.quoted && next.numbers === best.numbers;
  const isUnclear = isTie && (best.numbers === 0 || best.dialect.delimiter === ",");
  if (!isUnclear && !best.isWords) return best.dialect;
  const [one, other] = [best.dialect.delimiter, next?.dialect.delimiter ?? oneColumn];
  throw new FormatError(
    `${label}: "${one}" may separate the cells, or be part of them; pass delimiter: "${one}" or delimiter: "${other}"`,
  );
}
