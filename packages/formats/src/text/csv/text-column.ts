// A column that is kept as text until the whole file has been read, and may then turn out to hold long integers.

import { allocate, checkHeap, type View } from "@ndkit/engine";
import { LimitError, type NumericDType } from "@ndkit/primitives";
import { itemsToFill, NumberList } from "../number-list.ts";
import { parseInteger } from "../numbers.ts";
import { cellParser } from "./cells.ts";
import type { CsvFile } from "./file.ts";
import type { Row } from "./split.ts";

/** As many as an array of text may have. */
const MAX_TEXTS = 2 ** 25;
/** A short column is not worth a table of its distinct cells, nor is one with this many. */
const SHARING_FROM_ROW = 1000;
const MAX_DISTINCT = 4096;
/** A bigint, and a pointer to it. */
const HEAP_BYTES_PER_NUMBER = 32;

/**
 * One column's cells as they were written, in a dictionary encoding. The collector's work on the strings and the
 * pointers that are kept is most of their cost.
 */
export class TextColumn {
  /** Equal cells mostly come here once. */
  readonly #cells: string[] = [];
  /** For each row, its place in `#cells`. Until sharing begins that is the row's own number. */
  #codes: NumberList | undefined;
  #distinct: Map<string, number> | undefined;
  readonly #file: CsvFile;
  readonly #position: number;

  constructor(file: CsvFile, position: number) {
    this.#file = file;
    this.#position = position;
  }

  get length(): number {
    return (this.#codes ?? this.#cells).length;
  }

  /** @param isSparse Whether little of each line is kept. A cell is a slice, which keeps its whole block alive. */
  add(rows: readonly Row[], isSparse = false): void {
    if (this.length + rows.length > MAX_TEXTS) {
      throw new LimitError(
        `${this.#file.place(rows[0], this.#position)}: a column of text may have ${MAX_TEXTS} rows`,
      );
    }
    if (this.#codes === undefined && this.length >= SHARING_FROM_ROW) this.#beginSharing();
    const cells = rows.map((row) => row.cells[this.#position]);
    for (const cell of isSparse ? structuredClone(cells) : cells) {
      const code = this.#distinct?.get(cell) ?? this.#addCell(cell);
      this.#codes?.push(code);
    }
  }

  #beginSharing(): void {
    this.#codes = new NumberList(this.#file.label, "int32");
    for (const code of this.#cells.keys()) this.#codes.push(code);
    this.#distinct = new Map();
  }

  #addCell(cell: string): number {
    const code = this.#cells.push(cell) - 1;
    if (this.#distinct?.set(cell, code).size === MAX_DISTINCT) this.#distinct = undefined;
    return code;
  }

  /** Gives each row the one of `values` that stands for its cell. */
  #decode<T>(values: readonly T[], items: { [row: number]: T }): void {
    const [codes, { length }] = [this.#codes?.items, this];
    for (let row = 0; row < length; row++)
      items[row] = values[codes === undefined ? row : (codes[row] as number)];
  }

  asText(): View {
    checkHeap(this.#file.label, 8 * (this.length + this.#cells.length));
    const view = allocate("string", [this.length, 1]);
    this.#decode(this.#cells.map(this.#file.textOf), view.storage.texts);
    return view;
  }

  /** As a dtype that loses no digit of the long integers, if there is one. */
  asExactNumbers(): View | undefined {
    const { notation } = this.#file;
    const survivesAsFloat = (cell: string) => {
      const { kind, value, digits } = notation.read(cell);
      // JavaScript and others write a large float as its shortest digits, and then zeros.
      return kind !== "long" || String(value) === digits || BigInt(value) === BigInt(digits);
    };
    const isFraction = (cell: string) => {
      const { kind, digits } = notation.read(cell);
      return kind === "number" && parseInteger(digits) === undefined;
    };
    const integers = this.#as("int64") ?? this.#as("uint64");
    if (integers !== undefined) return integers;
    return this.#cells.some(isFraction) && this.#cells.every(survivesAsFloat)
      ? this.#as("float64")
      : undefined;
  }

  #as(dtype: NumericDType): View | undefined {
    const parse = cellParser(this.#file.notation, dtype);
    const values: (number | bigint)[] = [];
    checkHeap(this.#file.label, HEAP_BYTES_PER_NUMBER * this.#cells.length);
    for (const cell of this.#cells) {
      const value = parse(cell);
      if (value === undefined) return undefined;
      values.push(value);
    }
    const view = allocate(dtype, [this.length, 1]);
    this.#decode(values, itemsToFill(view));
    return view;
  }
}
