// Batches from LibSVM files.

import type { Source } from "@ndkit/formats";
import {
  canReopen,
  checkEncoding,
  checkOptionalFlag,
  findZeroBased,
  type LibsvmForm,
  readLibsvmMatrices,
} from "@ndkit/formats/internal";
import type { NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkArity, checkChoice, checkFlag, describe } from "@ndkit/primitives";
import { DataDesc } from "@ndkit/shape";
import { type CsrMatrix, fromDense } from "@ndkit/sparse";
import type { RowView } from "../../base/row-views.ts";
import { type EpochFiles, eachFile } from "../epoch-files.ts";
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

const OP = "LibSVMIter";

/** The options of {@link LibSVMIter}. */
export interface LibSVMIterOptions<Sparse extends boolean = false> extends FileIterOptions {
  /** The LibSVM text, plain or gzipped, with a line for each example. */
  readonly dataLibsvm: TextSource;
  /** The count of features, as a list of one length. */
  readonly dataShape: readonly number[];
  /** Gives the data of each batch as a `CsrMatrix`. Labels stay dense. The default is `false`. */
  readonly sparse?: Sparse;
  /** A file whose `index:value` pairs are each row's labels. */
  readonly labelLibsvm?: TextSource;
  /** The default is [1]. With no `labelLibsvm`, a greater length is the count of classes of a multi-label file. */
  readonly labelShape?: readonly number[];
  /** Whether indices count from 0. By default the files are first read as far as an index that shows it. */
  readonly zeroBased?: boolean;
  /** `false` if the lines of both sources are nothing but `index:value` pairs. Labels are then 0, or from `labelLibsvm`. The default is true. */
  readonly hasLabels?: boolean;
  /** The default is float32, and then a whole number that it would round is an error. */
  readonly dtype?: "float32" | "float64";
  /** For a file with no byte-order mark. The default is UTF-8. */
  readonly encoding?: string;
}

function checkLength(name: string, value: unknown): number {
  const shape = checkRowShape(OP, name, value);
  if (shape.length === 1) return shape[0];
  throw new ArgumentError(`${OP}: ${name} must have one length, received ${describe(shape)}`);
}

/** The files of the data, or of the labels. */
class LibsvmFiles {
  readonly #sources: Source[];
  readonly #form: LibsvmForm;
  #zeroBased: boolean | undefined;

  constructor(name: string, source: TextSource, form: LibsvmForm, zeroBased: boolean | undefined) {
    this.#sources = checkTextSource(OP, name, source);
    this.#form = form;
    this.#zeroBased = zeroBased;
    if (zeroBased === undefined && !this.#sources.every(canReopen)) {
      throw new ArgumentError(
        `${OP}: ${name} cannot be read twice to see where its indices start; pass zeroBased`,
      );
    }
  }

  async *read(files: EpochFiles): AsyncGenerator<RowView[], void> {
    this.#zeroBased ??= await findZeroBased(OP, eachFile(OP, this.#sources), this.#form, files.context);
    for await (const reader of files.openEach(this.#sources)) {
      yield* readLibsvmMatrices(reader, this.#form, this.#zeroBased);
    }
  }
}

/**
 * Dense or sparse batches from LibSVM files, in memory that does not grow with them. Weights and qids are passed over.
 *
 * @throws {@link FormatError} on reaching a line that breaks the format or an index past `dataShape`, and if
 * neither the file nor `zeroBased` shows where the indices start.
 * @example
 * import { LibSVMIter } from "@ndkit/io";
 * const dataLibsvm = new Blob(["+1 1:0.5 3:2\n-1 2:7\n"]);
 * const { data, label } = await new LibSVMIter({ dataLibsvm, dataShape: [3], batchSize: 2 }).next();
 * data[0].toArray(); // => [[0.5, 0, 2], [0, 7, 0]]
 * label[0].toArray(); // => [1, -1]
 */
export class LibSVMIter<Sparse extends boolean = false> extends FileIter<
  readonly [Sparse extends true ? CsrMatrix : NDArray],
  readonly [NDArray]
> {
  readonly #data: LibsvmFiles;
  readonly #labels: LibsvmFiles | undefined;
  readonly #dataShape: readonly number[];
  readonly #labelShape: readonly number[];
  readonly #dtype: "float32" | "float64";
  readonly #isSparse: boolean;

  /** Checks the options. Nothing is read until `open()` or the first batch. */
  constructor(options: LibSVMIterOptions<Sparse>) {
    checkArity("LibSVMIter", arguments, 1);
    super(OP, options, [
      "dataLibsvm",
      "dataShape",
      "sparse",
      "labelLibsvm",
      "labelShape",
      "zeroBased",
      "hasLabels",
      "dtype",
      "encoding",
    ]);
    const { labelLibsvm } = options;
    const features = checkLength("dataShape", options.dataShape);
    const labels = checkLength("labelShape", options.labelShape ?? [1]);
    if (labelLibsvm !== undefined && labels === 1) {
      throw new ArgumentError(`${OP}: with labelLibsvm, labelShape must hold more than one value`);
    }
    const zeroBased = checkOptionalFlag(OP, "zeroBased", options.zeroBased);
    const dtype = checkChoice(OP, "dtype", options.dtype ?? "float32", ["float32", "float64"]);
    const classes = labelLibsvm === undefined && labels > 1 ? labels : undefined;
    const hasLabels = checkOptionalFlag(OP, "hasLabels", options.hasLabels);
    if (classes !== undefined && hasLabels === false) {
      throw new ArgumentError(`${OP}: with hasLabels: false, labelShape [${labels}] needs labelLibsvm`);
    }
    this.#isSparse = checkFlag(OP, "sparse", options.sparse);
    const form = {
      features,
      isSparse: this.#isSparse,
      classes,
      hasLabels,
      dtype: options.dtype && dtype,
      encoding: checkEncoding(OP, options.encoding),
    };
    this.#data = new LibsvmFiles("dataLibsvm", options.dataLibsvm, form, zeroBased);
    if (labelLibsvm !== undefined) {
      this.#labels = new LibsvmFiles(
        "labelLibsvm",
        labelLibsvm,
        { ...form, features: labels, isSparse: false },
        zeroBased,
      );
    }
    this.#dataShape = [features];
    this.#labelShape = withoutLoneAxis([labels]);
    this.#dtype = dtype;
    this.declare(
      [new DataDesc(this.dataName, [0, features], dtype)],
      [new DataDesc(this.labelName, [0, ...this.#labelShape], dtype)],
    );
  }

  protected async *readRows({ files }: Epoch): RowBlocks {
    const data = this.#data.read(files);
    for await (const matrices of this.#labels ? withLabels(OP, data, this.#labels.read(files)) : data) {
      yield blockOf(matrices, this.#dataShape, this.#labelShape);
    }
    const empty = blockOf(noRows(this.#dtype), this.#dataShape, this.#labelShape);
    yield this.#isSparse ? { ...empty, data: fromDense(empty.data as NDArray) } : empty;
  }
}
