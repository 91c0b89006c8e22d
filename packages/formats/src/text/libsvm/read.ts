import { NDArray } from "@ndkit/ndarray";
import {
  ArgumentError,
  checkArity,
  checkChoice,
  checkFlag,
  checkInteger,
  checkOptions,
  LimitError,
} from "@ndkit/primitives";
import { MAX_AXIS_LENGTH } from "@ndkit/shape";
import type { CsrMatrix } from "@ndkit/sparse";
import { checkOptionalFlag } from "../../arguments.ts";
import { checkReadOptions, type ReadOptions, readOptionNames } from "../../bytes/read-options.ts";
import { type Source, withReader } from "../../bytes/sources.ts";
import { FormatError } from "../../errors.ts";
import { checkEncoding } from "../encoding.ts";
import { NumberList } from "../number-list.ts";
import { IndexBase } from "./index-base.ts";
import { LabelEvidence } from "./label-evidence.ts";
import { checkClasses, fieldError, type LineFormat, parseLibsvmLine, readLibsvmLines } from "./records.ts";
import { SparseRows } from "./sparse-rows.ts";

/** The options of {@link readLibsvm}. */
export interface ReadLibsvmOptions<Sparse extends boolean = false> extends ReadOptions {
  /** Gives the data as a `CsrMatrix`, with an entry for each pair in the file. The default is `false`. */
  readonly sparse?: Sparse;
  /** Whether the first feature has index 0. By default the indices show it, or else it is 1. */
  readonly zeroBased?: boolean;
  /** The count of columns, to match another file's. By default, the last is the last that has a value. */
  readonly numFeatures?: number;
  /** `false` for rows of nothing but features, whose labels are then 0. By default the rows must show that they have labels. */
  readonly hasLabels?: boolean;
  /** Whether rows begin with lists of classes, such as `0,3`. The default is `false`. */
  readonly multilabel?: boolean;
  /** With `multilabel`, the count of classes. By default, one more than the greatest. */
  readonly numClasses?: number;
  /** Of the data. The default is float64, and then a whole number that it would round is an error. */
  readonly dtype?: "float32" | "float64";
  /** For a file with no byte-order mark. The default is UTF-8. */
  readonly encoding?: string;
}

/** What {@link readLibsvm} gives. */
export interface LibsvmData<Sparse extends boolean = false> {
  /** A matrix with a row for each record. */
  readonly data: Sparse extends true ? CsrMatrix : NDArray;
  /** A float64 for each row. With `multilabel`, a row of 0 and 1, with a column for each class. */
  readonly label: NDArray;
  /** A float64 for each row, if any label has a weight. The others then have 1. */
  readonly weight: NDArray | undefined;
  /** An int64 query id for each row, if the rows have them. */
  readonly qid: NDArray | undefined;
  /** Whether the first feature was taken to have index 0. */
  readonly zeroBased: boolean;
}

function checkWidth(op: string, name: string, value: unknown): number | undefined {
  const width = value === undefined ? value : checkInteger(op, name, value, 0);
  if (width === undefined || width <= MAX_AXIS_LENGTH) return width;
  throw new LimitError(`${op}: ${name} may be at most ${MAX_AXIS_LENGTH}, received ${value}`);
}

/**
 * Reads a LibSVM (SVMlight) file, plain or gzipped, into a dense or a sparse matrix and its labels.
 *
 * @throws {@link FormatError}, with the line and the column, for a line that breaks the format, and if
 * `numFeatures` is given but neither the file nor `zeroBased` shows where the indices start.
 * @example
 * import { readLibsvm } from "@ndkit/formats";
 * const { data, label } = await readLibsvm(new Blob(["+1 1:0.5 3:2\n-1 2:7 # a comment\n"]));
 * data.toArray(); // => [[0.5, 0, 2], [0, 7, 0]]
 * label.toArray(); // => [1, -1]
 * (await readLibsvm(new Blob(["+1 1000000:2\n"]), { sparse: true })).data.shape; // => [1, 1000000]
 */
export async function readLibsvm<Sparse extends boolean = false>(
  source: Source,
  options?: ReadLibsvmOptions<Sparse>,
): Promise<LibsvmData<NoInfer<Sparse>>> {
  const op = "readLibsvm";
  checkArity(op, arguments, 2);
  checkOptions(op, options, [
    "sparse",
    "zeroBased",
    "numFeatures",
    "hasLabels",
    "multilabel",
    "numClasses",
    "dtype",
    "encoding",
    ...readOptionNames,
  ]);
  const isSparse = checkFlag(op, "sparse", options?.sparse);
  const zeroBased = checkOptionalFlag(op, "zeroBased", options?.zeroBased);
  const numFeatures = checkWidth(op, "numFeatures", options?.numFeatures);
  const isMultilabel = checkFlag(op, "multilabel", options?.multilabel);
  const numClasses = checkWidth(op, "numClasses", options?.numClasses);
  if (numClasses !== undefined && !isMultilabel)
    throw new ArgumentError(`${op}: numClasses needs multilabel: true`);
  const dtype = checkChoice(op, "dtype", options?.dtype ?? "float64", ["float32", "float64"]);
  const encoding = checkEncoding(op, options?.encoding);
  const hasLabels = checkOptionalFlag(op, "hasLabels", options?.hasLabels);
  if (isMultilabel && hasLabels === false)
    throw new ArgumentError(`${op}: multilabel: true contradicts hasLabels: false`);
  const format: LineFormat = {
    labels: isMultilabel ? "classes" : hasLabels === false ? "none" : "one",
    labelDType: "float64",
    dtype,
    mayRound: options?.dtype !== undefined,
  };

  return withReader(op, source, checkReadOptions(op, options), async (reader) => {
    const indexBase = new IndexBase(zeroBased, numFeatures);
    const [features, classes] = [
      new SparseRows(reader.label, dtype),
      new SparseRows(reader.label, "float64"),
    ];
    const [labels, weights] = [
      new NumberList(reader.label, "float64"),
      new NumberList(reader.label, "float64"),
    ];
    const qids = new NumberList(reader.label, "int64");
    const evidence = new LabelEvidence(hasLabels !== undefined || isMultilabel);
    let hasWeights = false;
    for await (const lines of readLibsvmLines(reader, encoding)) {
      for (const line of lines) {
        const record = parseLibsvmLine(line, format);
        evidence.add(line, record);
        indexBase.check(line, record);
        features.add(record.indices, record.values);
        if (isMultilabel) classes.add(record.labels);
        else labels.push(record.labels[0]);
        if (numClasses !== undefined) checkClasses(line, record, numClasses);
        weights.push(record.weight ?? 1);
        hasWeights ||= record.weight !== undefined;
        if (record.qid !== undefined) qids.push(record.qid);
        if (qids.length > 0 && qids.length < weights.length) {
          throw fieldError(
            line,
            1,
            "expected a qid on every row or on none, but this row differs from the first",
          );
        }
      }
    }
    if (weights.length === 0 && numFeatures === undefined) {
      throw new FormatError(`${reader.label}: expected LibSVM records, found none`);
    }
    evidence.check();
    const base = indexBase.decide(reader.label);
    const data = isSparse
      ? features.toSparse(base, numFeatures)
      : new NDArray(
          features.toDense(base, numFeatures, "pass sparse: true, or numFeatures if a dense one is meant"),
        );
    return {
      data: data as LibsvmData<Sparse>["data"],
      label: new NDArray(
        isMultilabel ? classes.toDense(0, numClasses, "pass numClasses if that is meant") : labels.toView(),
      ),
      weight: hasWeights ? new NDArray(weights.toView()) : undefined,
      qid: qids.length > 0 ? new NDArray(qids.toView()) : undefined,
      zeroBased: base === 0,
    };
  });
}
