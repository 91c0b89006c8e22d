// Batches from CSV files of numbers.

import type { View } from "@ndkit/engine";
import { type ColumnKey, type CsvOptions, FormatError, type Source } from "@ndkit/formats";
import {
  CsvFile,
  type CsvSettings,
  checkCellDType,
  checkCsvOptions,
  checkKeys,
  csvOptionNames,
  readMatrices,
  type Selection,
} from "@ndkit/formats/internal";
import { type NDArray, zeros } from "@ndkit/ndarray";
import { numericDType, viewOf } from "@ndkit/ndarray/internal";
import { ArgumentError, checkArity, describe, type NumericDType } from "@ndkit/primitives";
import { DataDesc, sizeOf } from "@ndkit/shape";
import type { EpochFiles } from "../epoch-files.ts";
import { type Epoch, FileIter, type FileIterOptions, type RowBlocks } from "../file-iter.ts";
import {
  blockOf,
  checkRowShape,
  checkTextSource,
  noRows,
  type TextSource,
  withLabels,
  withoutLoneAxis,
} from "./text-rows.ts";

const OP = "CSVIter";
const OWN_OPTIONS = [
  "dataCsv",
  "dataShape",
  "columns",
  "labelCsv",
  "labelColumns",
  "labelShape",
  "dtype",
  "labelDType",
];

/** The options of {@link CSVIter}. */
export interface CSVIterOptions extends FileIterOptions, CsvOptions {
  /** The CSV text, plain or gzipped, with a row for each example. */
  readonly dataCsv: TextSource;
  /** The shape of one example, which a row fills in row-major order. */
  readonly dataShape: readonly number[];
  /** The columns of the data. By default, all but its labels. */
  readonly columns?: readonly ColumnKey[];
  /** A file with a row of labels for each row of data. */
  readonly labelCsv?: TextSource;
  /** The columns of the labels: in `labelCsv`, or else in the data's own file. With neither, labels are 0. */
  readonly labelColumns?: readonly ColumnKey[];
  /** The shape of one example's labels. By default a length: that of `labelColumns`, or 1. */
  readonly labelShape?: readonly number[];
  /** The default is float32, and then an integer that it would round is an error. */
  readonly dtype?: NumericDType;
  /** The default is `dtype`. */
  readonly labelDType?: NumericDType;
}

function selectionOf(
  name: string,
  shape: readonly number[],
  columnsName: string,
  columns: unknown,
  dtype: unknown,
): Selection {
  return {
    columns: columns === undefined ? undefined : checkKeys(OP, columnsName, columns),
    width: sizeOf(shape),
    widthOption: `${name} ${describe(shape)}`,
    dtype: dtype === undefined ? undefined : numericDType(OP, checkCellDType(OP, dtype)),
  };
}

/**
 * Batches from CSV files, in memory that does not grow with them. They are read as `readCsv` reads them.
 *
 * @throws {@link FormatError} on reaching a row of the wrong width or a cell that is no number, and if the
 * data and the labels differ in rows.
 * @example
 * import { CSVIter } from "@ndkit/io";
 * const dataCsv = new Blob(["x,y,kind\n1,2,0\n3,4,1\n5,6,0\n"]);
 * const { data, label } = await new CSVIter({ dataCsv, dataShape: [2], labelColumns: ["kind"], batchSize: 2 }).next();
 * data[0].toArray(); // => [[1, 2], [3, 4]]
 * label[0].toArray(); // => [0, 1]
 */
export class CSVIter extends FileIter<readonly [NDArray], readonly [NDArray]> {
  readonly #dataFiles: Source[];
  readonly #labelFiles: Source[] | undefined;
  readonly #dataShape: readonly number[];
  readonly #labelShape: readonly number[];
  readonly #data: Selection;
  readonly #label: Selection;
  readonly #settings: CsvSettings;

  /** Checks the options. Nothing is read until `open()` or the first batch. */
  constructor(options: CSVIterOptions) {
    checkArity("CSVIter", arguments, 1);
    super(OP, options, [...OWN_OPTIONS, ...csvOptionNames]);
    const { labelCsv, labelColumns, dtype, labelDType = dtype } = options;
    this.#dataFiles = checkTextSource(OP, "dataCsv", options.dataCsv);
    this.#labelFiles = labelCsv === undefined ? undefined : checkTextSource(OP, "labelCsv", labelCsv);
    this.#dataShape = checkRowShape(OP, "dataShape", options.dataShape);
    const labelCount = labelColumns === undefined ? 1 : checkKeys(OP, "labelColumns", labelColumns).length;
    const labelShape = checkRowShape(OP, "labelShape", options.labelShape ?? [labelCount]);
    this.#labelShape = withoutLoneAxis(labelShape);
    this.#data = selectionOf("dataShape", this.#dataShape, "columns", options.columns, dtype);
    this.#label = selectionOf("labelShape", labelShape, "labelColumns", labelColumns, labelDType);
    for (const { columns, width, widthOption } of [this.#data, this.#label]) {
      if (columns === undefined || columns.length === width) continue;
      throw new ArgumentError(`${OP}: ${widthOption} takes ${width} columns, received ${describe(columns)}`);
    }
    this.#settings = checkCsvOptions(OP, options);
    this.declare(
      [new DataDesc(this.dataName, [0, ...this.#dataShape], dtype ?? "float32")],
      [new DataDesc(this.labelName, [0, ...this.#labelShape], labelDType ?? "float32")],
    );
  }

  protected async *readRows({ files }: Epoch): RowBlocks {
    const [dataShape, labelShape] = [this.#dataShape, this.#labelShape];
    const labelDType = this.#label.dtype ?? "float32";
    const noLabels = ({ shape }: View) => viewOf(zeros([shape[0], this.#label.width], { dtype: labelDType }));
    for await (const [data, label = noLabels(data)] of this.#examples(files)) {
      yield blockOf([data, label], dataShape, labelShape);
    }
    yield blockOf(noRows(this.#data.dtype ?? "float32", labelDType), dataShape, labelShape);
  }

  #examples(files: EpochFiles): AsyncIterable<View[]> {
    const settings = this.#settings;
    if (this.#labelFiles === undefined) {
      return readFiles(
        files,
        this.#dataFiles,
        settings,
        this.#label.columns ? [this.#data, this.#label] : [this.#data],
      );
    }
    return withLabels(
      OP,
      readFiles(files, this.#dataFiles, settings, [this.#data]),
      readFiles(files, this.#labelFiles, { ...settings, names: undefined }, [this.#label]),
    );
  }
}

async function* readFiles(
  files: EpochFiles,
  sources: Source[],
  settings: CsvSettings,
  selections: Selection[],
) {
  const goesByName = selections.every(({ columns }) => columns?.every((key) => typeof key === "string"));
  let header: readonly string[] | undefined;
  for await (const reader of files.openEach(sources)) {
    const file = await CsvFile.open(reader, settings);
    const own = file.layout.header;
    header ??= own;
    if (own && !goesByName && JSON.stringify(own) !== JSON.stringify(header)) {
      throw new FormatError(
        `${file.label}: expected the header of the files before it, ${describe(header)}, found ${describe(own)}`,
      );
    }
    yield* readMatrices(file, selections);
  }
}
