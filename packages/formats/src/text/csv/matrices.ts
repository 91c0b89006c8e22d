// Reads a CSV file as a run of small matrices, for those who never hold all of it.
import type { View } from "@ndkit/engine";
import type { NumericDType } from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { placeOf } from "../lines.ts";
import { matrixMaker } from "./cells.ts";
import type { CsvFile } from "./file.ts";
import { type ColumnKey, columnFinder } from "./keys.ts";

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
    if (positions.length === width) {
      return matrixMaker(
        file,
        positions,
        dtype ?? "float32",
        dtype !== undefined,
        () => "the option columns leaves text out",
      );
    }
    const place = placeOf(file.label, file.sample.at(0)?.line ?? 1);
    throw new FormatError(`${place}: expected ${width} values for ${widthOption}, found ${positions.length}`);
  });
  for await (const rows of file.rows()) yield makers.map((make) => make(rows));
}
