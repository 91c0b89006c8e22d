// The options that say how a CSV file is written, for when looking at it is not enough.

import { ArgumentError, checkChoice, checkFlag, checkInteger, describe } from "@ndkit/primitives";
import { invalidArgument } from "@ndkit/primitives/internal";
import { checkOptionalFlag, checkTexts } from "../../arguments.ts";
import { checkEncoding } from "../encoding.ts";

/** What stands between a number's whole part and its fraction. */
export type DecimalMark = "." | ",";

/** How a CSV file is written. Most files need none of these. */
export interface CsvOptions {
  /** What separates cells. `" "` stands for any run of spaces and tabs. By default it is found. */
  readonly delimiter?: string;
  /** The decimal mark. The other one may then group thousands. By default it is found. */
  readonly decimal?: DecimalMark;
  /** Whether the first row holds names. By default it does if it could not be a row of data. */
  readonly header?: boolean;
  /** A name for every column, in place of the file's own. */
  readonly names?: readonly string[];
  /** Lines to pass over before anything else. Most titles are passed over without it. */
  readonly skipLines?: number;
  /** Lines that begin with this are left out. Most that begin with `#` are left out without it. */
  readonly comment?: string;
  /** More cells that mean "no value", such as `"-"` or `"-999"`. */
  readonly missing?: readonly string[];
  /** What to do with a row of empty cells between rows of data. By default it is an error. */
  readonly emptyRows?: "keep" | "skip";
  /** `true` fills a row that has too few cells with missing values. By default it is an error. */
  readonly pad?: boolean;
  /** What stands before a quotation mark inside a quoted cell. The default is a second one. */
  readonly escape?: '"' | "\\";
  /** `false` keeps the apostrophe in a cell such as `'=1+1`, which by default is taken for `writeCsv`'s guard. */
  readonly escapeFormulas?: boolean;
  /** `false` takes a quotation mark as any other character, as some tab-separated files need. The default is true. */
  readonly quoting?: boolean;
  /** `false` keeps the spaces around text that is not quoted. The default is true. */
  readonly trim?: boolean;
  /** For a file with no byte-order mark, any encoding that `TextDecoder` knows. The default is UTF-8. */
  readonly encoding?: string;
}

export const csvOptionNames = [
  "delimiter",
  "decimal",
  "header",
  "names",
  "skipLines",
  "comment",
  "missing",
  "emptyRows",
  "pad",
  "escape",
  "escapeFormulas",
  "quoting",
  "trim",
  "encoding",
] as const satisfies (keyof CsvOptions)[];

export type CsvSettings = CsvOptions &
  Required<
    Pick<CsvOptions, "skipLines" | "missing" | "pad" | "escape" | "escapeFormulas" | "quoting" | "trim">
  >;

export function checkNames(op: string, value: unknown): string[] {
  const names = checkTexts(op, "names", value);
  if (new Set(names).size === names.length) return names;
  throw new ArgumentError(`${op}: names must all differ, received ${describe(names)}`);
}

function checkMarker(op: string, name: string, value: unknown): string | undefined {
  if (value === undefined || (typeof value === "string" && /^[^"\r\n\ufeff]{1,8}$/.test(value))) return value;
  const expected = "1 to 8 characters, with no quotation mark or line end";
  throw invalidArgument(op, name, expected, value);
}

export function checkDecimal(op: string, value: unknown): DecimalMark | undefined {
  return value === undefined ? undefined : checkChoice(op, "decimal", value, [".", ","]);
}

export function checkCsvOptions(op: string, options: CsvOptions = {}): CsvSettings {
  const { header, names, emptyRows } = options;
  return {
    delimiter: checkMarker(op, "delimiter", options.delimiter),
    decimal: checkDecimal(op, options.decimal),
    header: checkOptionalFlag(op, "header", header),
    names: names === undefined ? undefined : checkNames(op, names),
    skipLines: checkInteger(op, "skipLines", options.skipLines ?? 0, 0),
    comment: checkMarker(op, "comment", options.comment),
    missing: checkTexts(op, "missing", options.missing ?? []),
    emptyRows:
      emptyRows === undefined ? undefined : checkChoice(op, "emptyRows", emptyRows, ["keep", "skip"]),
    pad: checkFlag(op, "pad", options.pad),
    escape: checkChoice(op, "escape", options.escape ?? '"', ['"', "\\"]),
    escapeFormulas: checkFlag(op, "escapeFormulas", options.escapeFormulas, true),
    quoting: checkFlag(op, "quoting", options.quoting, true),
    trim: checkFlag(op, "trim", options.trim, true),
    encoding: checkEncoding(op, options.encoding),
  };
}
