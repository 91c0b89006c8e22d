// Gathers cells into columns, of a dtype that is given or that the cells themselves show. Columns of one numeric
// dtype share their matrices, like a block in pandas, so that a very wide table costs no more than a tall one.

import { along, castView, type View } from "@ndkit/engine";
import { type DType, describe, type NumericDType } from "@ndkit/primitives";
import { span } from "@ndkit/shape";
import { BlockList } from "./blocks.ts";
import { cellError, matrixMaker } from "./cells.ts";
import type { CsvFile } from "./file.ts";
import type { Row } from "./split.ts";
import { Tally } from "./tally.ts";
import { TextColumn } from "./text-column.ts";

export interface Column {
  /** One or more row-major matrices that hold the rows in turn, and the column's place in each. */
  readonly blocks: readonly View[];
  readonly index: number;
  /** For a column that was found to be text: the first cell that made it so, and where it is. */
  readonly reason?: string;
}

const textAdvice = (file: CsvFile, position: number) =>
  `if the column is text, pass dtypes: { ${describe(file.names[position])}: "string" }`;

/** The columns of one numeric dtype. */
interface Group {
  readonly positions: number[];
  readonly make: (rows: readonly Row[]) => View;
  readonly list: BlockList;
}

export class ColumnGatherer {
  rowCount = 0;
  readonly #file: CsvFile;
  readonly #positions: readonly number[];
  readonly #texts = new Map<number, TextColumn>();
  readonly #groups: Group[] = [];
  /** Of the first rows, and of all. A column that is text in the first rows is not counted further. */
  readonly #trial: Tally;
  readonly #tally: Tally;
  readonly #isSparse: boolean;

  /** @param dtypeAt Gives undefined for a column whose cells are to decide. */
  constructor(file: CsvFile, positions: readonly number[], dtypeAt: (position: number) => DType | undefined) {
    this.#file = file;
    this.#positions = positions;
    this.#trial = new Tally(
      file,
      positions.filter((position) => dtypeAt(position) === undefined),
    );
    this.#trial.add(file.sample);
    const groups = new Map<NumericDType | undefined, number[]>();
    for (const position of positions) {
      const given = dtypeAt(position);
      const found = given ?? this.#trial.verdict(position);
      if (found === "string" || found === "long" || found === "words") {
        this.#texts.set(position, new TextColumn(file, position));
      }
      if (found === "string") continue;
      const dtype = given as NumericDType | undefined;
      if (!groups.has(dtype)) groups.set(dtype, []);
      groups.get(dtype)?.push(position);
    }
    this.#tally = new Tally(file, groups.get(undefined) ?? []);
    for (const [dtype, positions] of groups) {
      const make = dtype
        ? matrixMaker(file, positions, dtype, true, (position) => textAdvice(file, position))
        : (rows: readonly Row[]) => this.#tally.add(rows);
      this.#groups.push({ positions, make, list: new BlockList(dtype ?? "float64", positions.length) });
    }
    this.#isSparse = 4 * this.#texts.size < file.names.length;
  }

  add(rows: readonly Row[]): void {
    this.rowCount += rows.length;
    for (const { make, list } of this.#groups) list.absorb(make(rows));
    for (const column of this.#texts.values()) column.add(rows, this.#isSparse);
  }

  /**
   * The columns that looked like numbers at first, and must be given all the rows again.
   *
   * @throws `FormatError` for the first cell that has no place in a column of numbers.
   */
  lateTexts(): TextColumn[] {
    const stray = this.#tally.firstStray();
    if (stray)
      throw cellError(
        this.#file,
        stray.row,
        stray.position,
        "float64",
        textAdvice(this.#file, stray.position),
      );
    return this.#positions.flatMap((position) => {
      if (this.#texts.has(position) || ["float64", "bool"].includes(this.#tally.verdict(position))) return [];
      const column = new TextColumn(this.#file, position);
      this.#texts.set(position, column);
      return column;
    });
  }

  finish(): Column[] {
    const columns: Column[] = Array(this.#file.names.length);
    for (const { positions, list } of this.#groups) {
      const { blocks } = list;
      for (const [index, position] of positions.entries()) {
        const isBool = this.#tally.verdict(position) === "bool";
        columns[position] = isBool
          ? {
              blocks: blocks.map((block) => castView(along(block, 1, span(index, index + 1)), "bool")),
              index: 0,
            }
          : { blocks, index };
      }
    }
    for (const [position, texts] of this.#texts) {
      const verdict = columns[position] ? this.#tally.verdict(position) : "string";
      if (verdict === "float64" || verdict === "bool") continue;
      const exact = verdict === "long" ? texts.asExactNumbers() : undefined;
      const reason = exact ? undefined : (this.#tally.reason(position) ?? this.#trial.reason(position));
      columns[position] = { blocks: [exact ?? texts.asText()], index: 0, reason };
    }
    return this.#positions.map((position) => columns[position]);
  }
}
