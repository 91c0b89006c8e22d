// Finds what separates a file's cells, by trying each likely character on its first lines.
import { parseNumber } from "../numbers.ts";
import { isNumberInAnyNotation } from "./notation.ts";
import type { DecimalMark } from "./settings.ts";
import type { Row } from "./split.ts";

/** The first wins a tie, since a comma is the likeliest to be part of a cell. */
const CANDIDATES = ["\t", ";", "|", ","];
const ANY_CANDIDATE = /[\t;|,]/;
/** Of each row, to keep a very wide file quick. */
const JUDGED_CELLS = 100;

interface Trial {
  readonly delimiter: string;
  /** The share of rows that have the usual width, less a part for those that seem cut in the wrong places. */
  readonly fit: number;
  /** The share of cells that are numbers or empty. */
  readonly numbers: number;
}

/** The count of cells that most rows have. Titles come first and have one cell, so they count for less. */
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

function seemsMiscut({ cells, quoted }: Row): boolean {
  return cells.slice(0, JUDGED_CELLS).some((cell) => {
    if (quoted !== undefined && !cell.includes('"')) return false;
    return ANY_CANDIDATE.test(cell) && !isNumberInAnyNotation(cell);
  });
}

function judge(delimiter: string, sample: readonly Row[]): Trial | undefined {
  const uncommented = sample.filter(({ cells }) => !cells[0].startsWith("#"));
  const rows = uncommented.length > 0 ? uncommented : sample;
  const width = usualWidth(rows);
  if (width < 2) return undefined;
  const usual = rows.filter(({ cells }) => cells.length === width);
  // The first may be the header.
  const cells = usual.slice(usual.length > 1 ? 1 : 0).flatMap((row) => row.cells.slice(0, JUDGED_CELLS));
  const isNumber =
    delimiter === " " ? (cell: string) => parseNumber(cell) !== undefined : isNumberInAnyNotation;
  return {
    delimiter,
    fit: (usual.length - usual.filter(seemsMiscut).length / 2) / rows.length,
    numbers: cells.filter((cell) => cell === "" || isNumber(cell)).length / cells.length,
  };
}

/** @param splitWith Gives the first rows of the file, as they would be with that delimiter. */
export function findDelimiter(splitWith: (delimiter: string) => Row[], decimal?: DecimalMark): string {
  const candidates = CANDIDATES.filter((delimiter) => delimiter !== decimal);
  const byMerit = (a: Trial, b: Trial) => b.fit - a.fit || b.numbers - a.numbers;
  const best = candidates
    .flatMap((delimiter) => judge(delimiter, splitWith(delimiter)) ?? [])
    .sort(byMerit)
    .at(0);
  if (best !== undefined && best.delimiter !== "\t") return best.delimiter;
  // Text has spaces of its own, so they separate cells only in a file that is mostly numbers.
  const spaced = judge(" ", splitWith(" "));
  if (spaced !== undefined && spaced.numbers > 2 / 3 && (best === undefined || byMerit(spaced, best) < 0))
    return " ";
  return best?.delimiter ?? (decimal === "," ? ";" : ",");
}
