// Gathers a column's cells into an array, of a dtype that is given or that the cells themselves show.
import { allocate, castView, type View } from "@ndkit/engine";
import { type DType, describe, LimitError, type NumericDType } from "@ndkit/primitives";
import type { FormatError } from "../../errors.ts";
import { checkHeapRoom } from "../../room.ts";
import { NumberList } from "../number-list.ts";
import { parseInteger } from "../numbers.ts";
import { ambiguityError, cellError, cellParser } from "./cells.ts";
import type { CsvFile } from "./file.ts";
import { removeGuards } from "./formulas.ts";
import type { CellKind } from "./notation.ts";
import type { Row } from "./split.ts";

/** As many as an array of text may have. */
const MAX_TEXTS = 2 ** 25;
/** Text among numbers is a slip, unless there is this much of it, by count and by share. */
const MIN_TEXTS = 5;
const MIN_TEXT_SHARE = 0.01;

const reasonsForText: [CellKind, string][] = [
  ["text", "is not a number"],
  ["flag", "is not a number"],
  ["code", "has a leading zero"],
  ["long", "has too many digits for float64"],
];

export interface Column {
  readonly view: View;
  /** For a column that was found to be text: the first cell that made it so, and where it is. */
  readonly reason?: string;
}

export interface Collector {
  add(row: Row): void;
  finish(): Column;
}

const textAdvice = (name: string) => `if the column is text, pass dtypes: { ${describe(name)}: "string" }`;

function pushText(file: CsvFile, texts: string[], row: Row, position: number): void {
  if (texts.push(row.cells[position]) <= MAX_TEXTS) return;
  throw new LimitError(`${file.place(row, position)}: a column of text may have ${MAX_TEXTS} rows`);
}

function textView(label: string, texts: readonly string[]): View {
  checkHeapRoom(label, 8 * texts.length);
  const view = allocate("string", [texts.length]);
  const items = view.storage.texts;
  for (let i = 0; i < texts.length; i++) items[i] = removeGuards(texts[i]);
  return view;
}

export function typedCollector(file: CsvFile, position: number, dtype: DType): Collector {
  if (dtype === "string") {
    const texts: string[] = [];
    return {
      add: (row) => pushText(file, texts, row, position),
      finish: () => ({ view: textView(file.label, texts) }),
    };
  }
  const numeric = dtype as NumericDType;
  const parse = cellParser(file.notation, numeric);
  const numbers = new NumberList(file.label, numeric);
  return {
    add(row) {
      const value = parse(row.cells[position]);
      if (value === undefined)
        throw cellError(file, row, position, numeric, textAdvice(file.names[position]));
      numbers.push(value);
    },
    finish: () => ({ view: numbers.toView() }),
  };
}

/** Counts the kinds of cell in a column, which decide what it is. */
class Tally {
  readonly counts: Record<CellKind, number> = {
    number: 0,
    missing: 0,
    flag: 0,
    code: 0,
    long: 0,
    ambiguous: 0,
    text: 0,
  };
  readonly firstRows: Partial<Record<CellKind, Row>> = {};
  readonly #file: CsvFile;
  readonly #position: number;

  constructor(file: CsvFile, position: number) {
    this.#file = file;
    this.#position = position;
  }

  /** Gives the cell's value, or NaN. */
  add(row: Row): number {
    const { notation } = this.#file;
    const cell = row.cells[this.#position] ?? "";
    const quick = notation.quickly(cell);
    if (!Number.isNaN(quick)) {
      this.counts.number++;
      return quick;
    }
    const { kind, value } = notation.read(cell);
    if (this.counts[kind]++ === 0 && kind !== "number" && kind !== "missing") this.firstRows[kind] = row;
    return value;
  }

  /** "long" stands for whichever dtype keeps every digit. */
  get verdict(): "float64" | "bool" | "long" | "string" {
    const { number, missing, flag, code, long, ambiguous, text } = this.counts;
    const [numbers, others] = [number + long + ambiguous, text + flag];
    if (code > 0) return "string";
    if (flag > 0 && numbers + text === 0) return missing > 0 ? "float64" : "bool";
    if (others > numbers || (others >= MIN_TEXTS && others > MIN_TEXT_SHARE * (numbers + others)))
      return "string";
    return long > 0 ? "long" : "float64";
  }
}

/** A column whose dtype is known only at its end. It keeps numbers or texts, as its first rows suggest. */
export class InferredColumn implements Collector {
  readonly #file: CsvFile;
  readonly #position: number;
  readonly #tally: Tally;
  readonly #numbers: NumberList | undefined;
  readonly #texts: string[] = [];

  constructor(file: CsvFile, position: number, keepsTexts = false) {
    this.#file = file;
    this.#position = position;
    this.#tally = new Tally(file, position);
    const trial = new Tally(file, position);
    for (const row of file.sample) trial.add(row);
    const keepsNumbers = !keepsTexts && (trial.verdict === "float64" || trial.verdict === "bool");
    this.#numbers = keepsNumbers ? new NumberList(file.label, "float64") : undefined;
  }

  add(row: Row): void {
    const value = this.#tally.add(row);
    if (this.#numbers !== undefined) this.#numbers.push(value);
    else pushText(this.#file, this.#texts, row, this.#position);
  }

  /** Whether it kept numbers, and then turned out to need the cells as they were written. */
  get needsTexts(): boolean {
    const { verdict } = this.#tally;
    return this.#numbers !== undefined && (verdict === "string" || verdict === "long");
  }

  /** The first cell that has no place in a column of numbers, if that is what this is. */
  get fault(): { line: number; error(): FormatError } | undefined {
    const { counts, firstRows, verdict } = this.#tally;
    if (verdict === "string" || counts.number + counts.long + counts.ambiguous === 0) return undefined;
    const [file, position] = [this.#file, this.#position];
    const stray = firstRows.text ?? firstRows.flag;
    if (stray !== undefined) {
      return {
        line: stray.line,
        error: () => cellError(file, stray, position, "float64", textAdvice(file.names[position])),
      };
    }
    const { ambiguous } = firstRows;
    return ambiguous && { line: ambiguous.line, error: () => ambiguityError(file, ambiguous, position) };
  }

  finish(): Column {
    const { verdict, firstRows } = this.#tally;
    if (this.#numbers !== undefined) return { view: castView(this.#numbers.toView(), verdict as DType) };
    const view = verdict === "long" ? this.#exactly() : verdict === "string" ? undefined : this.#as(verdict);
    if (view !== undefined) return { view };
    const [kind, what] = reasonsForText.find(([kind]) => firstRows[kind]) as [CellKind, string];
    const row = firstRows[kind] as Row;
    const reason = `${this.#file.place(row, this.#position)}: ${describe(row.cells[this.#position])} ${what}`;
    return { view: textView(this.#file.label, this.#texts), reason };
  }

  /** The texts as a dtype that loses no digit of their long integers, if there is one. */
  #exactly(): View | undefined {
    const survivesAsFloat = (cell: string) => {
      const { kind, value, digits } = this.#file.notation.read(cell);
      // JavaScript and others write a large float as its shortest digits, and then zeros.
      return (
        kind !== "long" ||
        String(value) === digits ||
        (Number.isFinite(value) && BigInt(value) === BigInt(digits))
      );
    };
    const isFraction = (cell: string) => {
      const { kind, digits } = this.#file.notation.read(cell);
      return kind === "number" && parseInteger(digits) === undefined;
    };
    const integers = this.#as("int64") ?? this.#as("uint64");
    if (integers !== undefined) return integers;
    return this.#texts.some(isFraction) && this.#texts.every(survivesAsFloat)
      ? this.#as("float64")
      : undefined;
  }

  #as(dtype: NumericDType): View | undefined {
    const parse = cellParser(this.#file.notation, dtype);
    const numbers = new NumberList(this.#file.label, dtype);
    for (const cell of this.#texts) {
      const value = parse(cell);
      if (value === undefined) return undefined;
      numbers.push(value);
    }
    return numbers.toView();
  }
}
