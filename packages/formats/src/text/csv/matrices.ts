// Reads a CSV file as a run of small matrices, for those who never hold all of it.
import { allocate, castView, type View } from "@ndkit/engine";
import { describe, type NumericDType, PrecisionError } from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { placeOf } from "../lines.ts";
import { itemsOf } from "../number-list.ts";
import { carrierOf } from "../numbers.ts";
import { cellError, cellParser } from "./cells.ts";
import type { CsvFile } from "./file.ts";
import { type ColumnKey, columnFinder } from "./keys.ts";
import type { Row } from "./split.ts";

/** Some columns, to be read as one matrix. */
export interface Selection {
  /** By default, all that no other selection names. */
  readonly columns: readonly ColumnKey[] | undefined;
  readonly width: number;
  /** What fixes the width, for an error's message. */
  readonly widthOption: string;
  /** By default float32, but then no integer may be rounded. */
  readonly dtype: NumericDType | undefined;
}

/** float32 holds every integer up to this. */
const MAX_EXACT_FLOAT32 = 2 ** 24;

function checkNotRounded(file: CsvFile, row: Row, column: number, value: number): void {
  const { kind, digits } = file.notation.read(row.cells[column]);
  if (!/^[+-]?\d+$/.test(digits) || (kind !== "long" && Math.fround(value) === value)) return;
  throw new PrecisionError(
    `${file.place(row, column)}: float32 would round ${describe(row.cells[column])}; ` +
      'pass dtype: "float64" or "int64", or dtype: "float32" to allow it',
  );
}

function matrixMaker(file: CsvFile, positions: readonly number[], given: NumericDType | undefined) {
  const dtype = given ?? "float32";
  const parse = cellParser(file.notation, dtype);
  return (rows: readonly Row[]): View => {
    const matrix = allocate(carrierOf(dtype), [rows.length, positions.length]);
    const items = itemsOf(matrix);
    let at = 0;
    for (const row of rows) {
      for (const column of positions) {
        const value = parse(row.cells[column]);
        if (value === undefined)
          throw cellError(file, row, column, dtype, "the option columns leaves text out");
        if (given === undefined && Math.abs(value as number) > MAX_EXACT_FLOAT32) {
          checkNotRounded(file, row, column, value as number);
        }
        items[at++] = value;
      }
    }
    return castView(matrix, dtype);
  };
}

/**
 * For each run of rows, a matrix for each selection.
 *
 * @throws {@link FormatError} if the file has another count of columns, or a cell that is no number.
 */
export async function* readMatrices(
  file: CsvFile,
  selections: readonly Selection[],
): AsyncGenerator<View[], void> {
  if (file.names.length === 0) return;
  const find = columnFinder(file.names, file.hasNames);
  const named = selections.map(({ columns }) => columns?.map((key) => find(file.label, key)));
  const taken = new Set(named.flat());
  const makers = selections.map(({ width, widthOption, dtype }, i) => {
    const positions = named[i] ?? [...file.names.keys()].filter((position) => !taken.has(position));
    if (positions.length === width) return matrixMaker(file, positions, dtype);
    const place = placeOf(file.label, file.sample.at(0)?.line ?? 1);
    throw new FormatError(`${place}: expected ${width} values for ${widthOption}, found ${positions.length}`);
  });
  for await (const rows of file.rows()) yield makers.map((make) => make(rows));
}
