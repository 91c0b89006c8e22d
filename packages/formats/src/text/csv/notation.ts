// What one cell says: a number in the file's own notation, a missing value, true or false, or just text.
import { DECIMAL, fitsFloat64, ordinaryNumber, parseNumber, withExponentAsE } from "../numbers.ts";
import type { DecimalMark } from "./settings.ts";

export type CellKind =
  | "number"
  | "missing"
  /** "true" or "false". */
  | "flag"
  /** Digits with a leading zero, such as a postcode. */
  | "code"
  /** An integer past 2^53. */
  | "long"
  /** Such as "1,234", in a file that has not shown its decimal mark. */
  | "ambiguous"
  | "text";

export interface Reading {
  readonly kind: CellKind;
  /** NaN where it has none. */
  readonly value: number;
  /** The number with a point and no grouping, for those who need it exactly. */
  readonly digits: string;
}

/** As pandas, R, Excel, SQL, Stata and the UCI repository write it. */
const MISSING = [
  ...["", "NA", "N/A", "n/a", "<NA>", "null", "NULL", "\\N", "None", "?", "."],
  ...["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"],
];
/** Missing among numbers, but also words that may name a column, or fill one of text. "Na" is sodium. */
export const MISSING_WORDS = ["none", "NONE", "Null", "na", "N/a", "NaT"];

const USUAL_FLAGS = ["true", "True", "TRUE", "false", "False", "FALSE"];

const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, '’\u00a0\u202f])\d{3}(?:\1\d{3}){0,99}(?:\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. '’\u00a0\u202f])\d{3}(?:\1\d{3}){0,99}(?:,\d*)?$/,
};

const flagOf = (text: string): Reading => ({ kind: "flag", value: text.length === 4 ? 1 : 0, digits: "" });
const withoutValue = (kind: CellKind): Reading => ({ kind, value: Number.NaN, digits: "" });
const [NO_VALUE, AMBIGUOUS, TEXT] = (["missing", "ambiguous", "text"] as const).map(withoutValue);

/** A number's digits if `mark` is the decimal mark, or undefined if it is then no number. */
function digitsWith(mark: DecimalMark, text: string): string | undefined {
  const separator = GROUPED[mark].exec(text)?.[1];
  const ungrouped = separator ? text.replaceAll(separator, "") : text;
  if (mark === "," && ungrouped.includes(".")) return undefined;
  const digits = withExponentAsE(ungrouped.replace(mark, "."));
  // A code such as 73512e8004 would be infinite.
  return DECIMAL.test(digits) && fitsFloat64(digits) ? digits : undefined;
}

/** The decimal mark that a cell needs in order to be a number, if only one will do. */
function markShownBy(text: string): DecimalMark | undefined {
  if (!/[.,]/.test(text)) return undefined;
  const [withPoint, withComma] = [digitsWith(".", text), digitsWith(",", text)];
  if (withComma === undefined) return withPoint === undefined ? undefined : ".";
  // Points alone, as in 192.168.100.200, prove nothing.
  return withPoint === undefined && text.includes(",") ? "," : undefined;
}

export function isNumberInAnyNotation(cell: string): boolean {
  return parseNumber(cell) !== undefined || (digitsWith(".", cell) ?? digitsWith(",", cell)) !== undefined;
}

/** So many cells that show a decimal mark are enough to go by. */
const ENOUGH_VOTES = 1000;

/** One file's way of writing numbers. Until its decimal mark is known, the first cell to show one settles it. */
export class Notation {
  #decimal: DecimalMark | undefined;
  /** Whether cells show both marks, so that neither can be trusted to group thousands. */
  #isMixed = false;
  /** Whether 1.234 may be over a thousand, as long as no cell has shown the mark. */
  #pointMayGroup = true;
  /** The missing cells, and the usual spellings of true and false. */
  readonly #words: Map<string, Reading>;
  /** So that "-999" stands for "-999.0" too. */
  readonly #missingNumbers: number[];

  constructor(decimal?: DecimalMark, missing: readonly string[] = []) {
    this.#decimal = decimal;
    this.#words = new Map(USUAL_FLAGS.map((text) => [text, flagOf(text)]));
    for (const text of [...MISSING, ...MISSING_WORDS, ...missing]) this.#words.set(text.trim(), NO_VALUE);
    this.#missingNumbers = missing.filter((text) => DECIMAL.test(text)).map(Number);
  }

  /** Takes the mark that most cells show, so that one slip at the top does not decide. */
  learnFrom(rows: readonly (readonly string[])[], delimiter: string): void {
    if (this.#decimal !== undefined) return;
    const votes = { ".": 0, ",": 0 };
    const dotted = new Set<number>();
    for (const cells of rows) {
      for (let i = 0; i < cells.length && votes["."] + votes[","] < ENOUGH_VOTES; i++) {
        const mark = markShownBy(cells[i]);
        if (mark !== undefined) votes[mark]++;
        else if (GROUPED[","].test(cells[i])) dotted.add(i);
      }
    }
    // Between commas, a quoted "1,2" is as likely a list.
    if (votes["."] > 0 && (votes["."] >= votes[","] || delimiter === ",")) this.#decimal = ".";
    else if (votes[","] > 0) this.#decimal = ",";
    this.#isMixed = votes["."] > 0 && votes[","] > 0;

    // Commas separate cells where the point is the decimal mark, and semicolons where it is not. Otherwise the
    // sign of grouping is a bare 980 in a column with 2.354, and no bare 2354.
    const has = (i: number, form: RegExp) => rows.some((cells) => form.test(cells[i]));
    const hasBare = [...dotted].some((i) => has(i, /^-?\d{1,3}$/) && !has(i, /^-?\d{4,}$/));
    const isCommaSeparated = delimiter === "," && rows.some((cells) => cells.length > 1);
    this.#pointMayGroup = !isCommaSeparated && (delimiter === ";" || dotted.size === 0 || hasBare);
  }

  /** The value of a cell that is an ordinary number. NaN means that {@link read} must be asked. */
  plainNumber(cell: string): number {
    const value = ordinaryNumber(cell, this.#decimal?.charCodeAt(0) ?? 0);
    return this.#missingNumbers.length > 0 && this.#missingNumbers.includes(value) ? Number.NaN : value;
  }

  kindOf(cell: string): CellKind {
    return Number.isNaN(this.plainNumber(cell)) ? this.read(cell).kind : "number";
  }

  read(cell: string): Reading {
    const trimmed = cell.trim();
    const known = this.#words.get(trimmed);
    if (known !== undefined) return known;
    const text = trimmed.replace(/^\u2212/, "-");
    if (!/^[+-]?[.,]?\d/.test(text)) {
      if (/^(?:true|false)$/i.test(text)) return flagOf(text);
      const value = parseNumber(text);
      if (value === undefined) return TEXT;
      return Number.isNaN(value) ? NO_VALUE : { kind: "number", value, digits: "" };
    }
    this.#decimal ??= markShownBy(text);
    const digits = digitsWith(this.#decimal ?? ".", text);
    if (digits === undefined) return TEXT;
    if (this.#decimal === undefined && /[.,]/.test(text)) {
      if (text.includes(",") || this.#pointMayGroup) return AMBIGUOUS;
      this.#decimal = ".";
    }
    if (this.#isMixed && text.includes(this.#decimal === "." ? "," : ".") && !markShownBy(text))
      return AMBIGUOUS;
    const value = Number(digits);
    if (this.#missingNumbers.includes(value)) return NO_VALUE;
    // A database writes an id that it keeps as a decimal with zeros after it.
    const id = /^([+-]?\d{16,20})\.0*$/.exec(digits)?.[1];
    if (id !== undefined && BigInt(id) !== BigInt(value)) return { kind: "long", value, digits: id };
    if (/^0\d+(?:e\d+)?$/i.test(digits)) return { kind: "code", value, digits };
    return {
      kind: /^[+-]?\d+$/.test(digits) && !Number.isSafeInteger(value) ? "long" : "number",
      value,
      digits,
    };
  }
}
