// What one cell says: a number in the file's own notation, a missing value, true or false, or just text.
import { DECIMAL, ordinaryNumber, parseNumber } from "../numbers.ts";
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
const MISSING = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "\\N", "None", "?", "."];

const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, '’\u00a0\u202f])\d{3}(?:\1\d{3}){0,99}(?:\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. '’\u00a0\u202f])\d{3}(?:\1\d{3}){0,99}(?:,\d*)?$/,
};

const without = (kind: CellKind): Reading => ({ kind, value: Number.NaN, digits: "" });
const [NO_VALUE, AMBIGUOUS, TEXT] = /* @__PURE__ */ (["missing", "ambiguous", "text"] as const).map(without);

/** A number's digits if `mark` is the decimal mark, or undefined if it is then no number. */
function digitsWith(mark: DecimalMark, text: string): string | undefined {
  const separator = GROUPED[mark].exec(text)?.[1];
  const ungrouped = separator ? text.replaceAll(separator, "") : text;
  if (mark === "," && ungrouped.includes(".")) return undefined;
  const digits = ungrouped.replace(mark, ".");
  return DECIMAL.test(digits) ? digits : undefined;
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

/** One file's way of writing numbers. Until its decimal mark is known, the first cell to show one settles it. */
export class Notation {
  #decimal: DecimalMark | undefined;
  readonly #delimiter: string;
  readonly #missing: Set<string>;
  /** So that "-999" stands for "-999.0" too. */
  readonly #missingNumbers: number[];

  constructor(delimiter: string, decimal?: DecimalMark, missing: readonly string[] = []) {
    this.#delimiter = delimiter;
    this.#decimal = decimal;
    this.#missing = new Set([...MISSING, ...missing.map((text) => text.trim())]);
    this.#missingNumbers = missing.filter((text) => DECIMAL.test(text)).map(Number);
  }

  /** Takes the mark that most cells show, so that one slip at the top does not decide. */
  learnFrom(rows: readonly (readonly string[])[]): void {
    if (this.#decimal !== undefined) return;
    const votes = { ".": 0, ",": 0 };
    for (const cells of rows) {
      for (const cell of cells) {
        const mark = markShownBy(cell);
        if (mark !== undefined) votes[mark]++;
      }
    }
    // Between commas, a quoted "1,2" is as likely a list.
    if (votes["."] > 0 && (votes["."] >= votes[","] || this.#delimiter === ",")) this.#decimal = ".";
    else if (votes[","] > 0) this.#decimal = ",";
  }

  /** The value of a cell that is an ordinary number. NaN means that {@link read} must be asked. */
  quickly(cell: string): number {
    if (this.#decimal !== "." && cell.includes(".")) return Number.NaN;
    const value = ordinaryNumber(this.#decimal === "," ? cell.replace(",", ".") : cell);
    return this.#missingNumbers.length > 0 && this.#missingNumbers.includes(value) ? Number.NaN : value;
  }

  read(cell: string): Reading {
    const trimmed = cell.trim();
    if (this.#missing.has(trimmed)) return NO_VALUE;
    const text = trimmed.replace(/^\u2212/, "-");
    if (!/^[+-]?[.,]?\d/.test(text)) {
      if (/^(?:true|false)$/i.test(text))
        return { kind: "flag", value: text.length === 4 ? 1 : 0, digits: "" };
      const value = parseNumber(text);
      if (value === undefined) return TEXT;
      return Number.isNaN(value) ? NO_VALUE : { kind: "number", value, digits: "" };
    }
    this.#decimal ??= markShownBy(text);
    const digits = digitsWith(this.#decimal ?? ".", text);
    if (digits === undefined) return TEXT;
    if (this.#decimal === undefined && /[.,]/.test(text)) {
      // Semicolons come from countries where 1.234 is over a thousand.
      if (text.includes(",") || this.#delimiter === ";") return AMBIGUOUS;
      this.#decimal = ".";
    }
    const value = Number(digits);
    if (this.#missingNumbers.includes(value)) return NO_VALUE;
    // A database writes an id that it keeps as a decimal with zeros after it.
    const id = /^([+-]?\d{16,20})\.0*$/.exec(digits)?.[1];
    if (id !== undefined && BigInt(id) !== BigInt(value)) return { kind: "long", value, digits: id };
    if (!/^[+-]?\d+$/.test(digits)) return { kind: "number", value, digits };
    const kind = /^0\d/.test(digits) ? "code" : Number.isSafeInteger(value) ? "number" : "long";
    return { kind, value, digits };
  }
}
