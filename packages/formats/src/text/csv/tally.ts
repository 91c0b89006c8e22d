// Dtype inference: counts the kinds of cell in each column, which decide its dtype.
import { allocate, type View } from "@ndkit/engine";
import { describe } from "@ndkit/primitives";
import { placeOf } from "../lines.ts";
import type { CsvFile } from "./file.ts";
import { type CellKind, MISSING_WORDS } from "./notation.ts";
import type { Row } from "./split.ts";

/** Text in a column of numbers is reported as an error, unless it reaches both this count and this share of the cells. */
const MIN_TEXTS = 5;
const MIN_TEXT_SHARE = 0.01;

const REASONS: [CellKind, string][] = [
  ["text", "is not a number"],
  ["flag", "is not a number"],
  ["code", "has a leading zero"],
  ["long", "has too many digits for float64"],
];

/** A column's cells that are neither numbers nor missing: how many there are of each kind, and the first. */
type Oddities = Partial<Record<CellKind | "word", { count: number; row: Row }>>;

/** A cached reading of a true, a false or a missing cell, with the counter that each repeat of it adds to. */
interface Word {
  readonly cell: string;
  readonly value: number;
  readonly isMissing: boolean;
  readonly oddity: { count: number } | undefined;
}

/** A column has few spellings of those, and comparing with each is quicker than reading the cell. */
const MAX_WORDS = 4;

export class Tally {
  readonly #file: CsvFile;
  readonly #positions: readonly number[];
  readonly #missing: Uint32Array;
  readonly #oddities = new Map<number, Oddities>();
  readonly #words: (Word[] | undefined)[] = [];
  #rowCount = 0;

  constructor(file: CsvFile, positions: readonly number[]) {
    this.#file = file;
    this.#positions = positions;
    this.#missing = new Uint32Array(file.names.length);
  }

  /** Gives the cells' values as a float64 matrix, with NaN where they have none. */
  add(rows: readonly Row[]): View {
    const [{ notation }, positions] = [this.#file, this.#positions];
    const matrix = allocate("float64", [rows.length, positions.length]);
    const items = matrix.storage.write("float64");
    let at = 0;
    for (const row of rows) {
      for (let i = 0; i < positions.length; i++) {
        const quick = notation.plainNumber(row.cells[positions[i]] ?? "");
        items[at++] = Number.isNaN(quick) ? this.#count(row, positions[i]) : quick;
      }
    }
    this.#rowCount += rows.length;
    return matrix;
  }

  #count(row: Row, position: number): number {
    const cell = row.cells[position] ?? "";
    const word =
      this.#words[position]?.find((known) => known.cell === cell) ?? this.#read(row, position, cell);
    if (word.isMissing) this.#missing[position]++;
    if (word.oddity) word.oddity.count++;
    return word.value;
  }

  #read(row: Row, position: number, cell: string): Word {
    const { kind, value } = this.#file.notation.read(cell);
    const isMissing = kind === "missing";
    const isOrdinary = kind === "number" || (isMissing && !MISSING_WORDS.includes(cell));
    const oddity = isOrdinary ? undefined : this.#oddity(row, position, isMissing ? "word" : kind);
    const word = { cell, value, isMissing, oddity };
    if (isMissing || kind === "flag") {
      this.#words[position] ??= [];
      if (this.#words[position].length < MAX_WORDS) this.#words[position].push(word);
    }
    return word;
  }

  #oddity(row: Row, position: number, kind: keyof Oddities): { count: number } {
    let oddities = this.#oddities.get(position);
    if (oddities === undefined) {
      oddities = {};
      this.#oddities.set(position, oddities);
    }
    oddities[kind] ??= { count: 0, row };
    return oddities[kind];
  }

  /** "long" stands for whichever dtype keeps every digit, and "words" for text such as "none" with no number yet. */
  verdict(position: number): "float64" | "bool" | "long" | "words" | "string" {
    const oddities = this.#oddities.get(position);
    if (oddities === undefined) return "float64";
    const { code, flag, long, text } = oddities;
    const filled = this.#rowCount - this.#missing[position];
    const others = (text?.count ?? 0) + (flag?.count ?? 0);
    if (filled === 0) return "words";
    if (flag?.count === filled) return filled < this.#rowCount ? "float64" : "bool";
    if (code || 2 * others > filled || (others >= MIN_TEXTS && others > MIN_TEXT_SHARE * filled))
      return "string";
    return long ? "long" : "float64";
  }

  /** The first cell in a column of numbers that is not one, or that may be two. */
  firstStray(): { row: Row; position: number } | undefined {
    const strays = [...this.#oddities].flatMap(([position, { text, flag, ambiguous }]) => {
      const isFlags = flag?.count === this.#rowCount - this.#missing[position];
      const stray = text ?? flag ?? ambiguous;
      return stray && !isFlags && this.verdict(position) !== "string" ? { row: stray.row, position } : [];
    });
    return strays.sort((a, b) => a.row.line - b.row.line || a.position - b.position).at(0);
  }

  /** The first cell that made a column text, and where it is. */
  reason(position: number): string | undefined {
    for (const [kind, what] of REASONS) {
      const row = this.#oddities.get(position)?.[kind]?.row;
      if (row)
        return `${placeOf(this.#file.label, row.line, position + 1)}: ${describe(row.cells[position])} ${what}`;
    }
    return undefined;
  }
}
