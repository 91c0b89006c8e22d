// Reads a LibSVM file as a run of small matrices, for those who never hold all of it.
import type { View } from "@ndkit/engine";
import { ArgumentError } from "@ndkit/primitives";
import type { CsrMatrix } from "@ndkit/sparse";
import type { ReadContext } from "../../bytes/read-options.ts";
import type { ByteReader } from "../../bytes/reader.ts";
import { type Source, withReader } from "../../bytes/sources.ts";
import { IndexBase } from "./index-base.ts";
import { LabelEvidence } from "./label-evidence.ts";
import {
  checkClasses,
  type LibsvmLine,
  type LibsvmRecord,
  type LineFormat,
  parseLibsvmLine,
  readLibsvmLines,
} from "./records.ts";
import { SparseRows } from "./sparse-rows.ts";

/** In one dense matrix, unless a single row has more. */
const MAX_ITEMS = 2 ** 18;

export interface LibsvmForm {
  readonly features: number;
  readonly isSparse: boolean;
  /** The count of classes, if rows begin with lists of them. */
  readonly classes: number | undefined;
  readonly hasLabels: boolean | undefined;
  /** By default float32, but then no whole number may be rounded. */
  readonly dtype: "float32" | "float64" | undefined;
  readonly encoding: string | undefined;
}

/** The lines of a file with their records, some at a time. The first of these must show that there are labels. */
async function* readRecords(
  reader: ByteReader,
  { classes, hasLabels, dtype: given, encoding }: LibsvmForm,
): AsyncGenerator<[LibsvmLine, LibsvmRecord][], void> {
  const dtype = given ?? "float32";
  const labels = classes !== undefined ? "classes" : hasLabels === false ? "none" : "one";
  const format: LineFormat = { labels, dtype, labelDType: dtype, mayRound: given !== undefined };
  const evidence = new LabelEvidence(hasLabels !== undefined || labels !== "one");
  for await (const lines of readLibsvmLines(reader, encoding)) {
    const records = lines.map((line): [LibsvmLine, LibsvmRecord] => [line, parseLibsvmLine(line, format)]);
    for (const [line, record] of records) evidence.add(line, record);
    evidence.check();
    yield records;
  }
}

/**
 * Reads only until an index shows whether they count from 0.
 *
 * @throws {@link FormatError} if none does.
 */
export async function findZeroBased(
  op: string,
  sources: AsyncIterable<Source>,
  form: LibsvmForm,
  context: ReadContext,
): Promise<boolean> {
  const base = new IndexBase(undefined, form.features);
  let label = op;
  for await (const source of sources) {
    await withReader(op, source, context, async (reader) => {
      label = reader.label;
      if (reader.isPipe) {
        throw new ArgumentError(
          `${label}: a pipe cannot be read twice to see where its indices start; pass zeroBased`,
        );
      }
      for await (const records of readRecords(reader, form)) {
        for (const [line, record] of records) base.check(line, record);
        if (base.isSettled) return;
      }
    });
    if (base.isSettled) break;
  }
  return base.decide(label) === 0;
}

/** For each run of rows, their features and their labels. */
export async function* readLibsvmMatrices(
  reader: ByteReader,
  form: LibsvmForm,
  zeroBased: boolean,
): AsyncGenerator<[data: View | CsrMatrix, label: View], void> {
  const { features, isSparse, classes, dtype = "float32" } = form;
  const base = new IndexBase(zeroBased, features);
  const first = zeroBased ? 0 : 1;
  const labelWidth = classes ?? 1;
  const step = Math.ceil(MAX_ITEMS / ((isSparse ? 0 : features) + labelWidth));
  for await (const block of readRecords(reader, form)) {
    for (let start = 0; start < block.length; start += step) {
      const [data, labels] = [new SparseRows(reader.label, dtype), new SparseRows(reader.label, dtype)];
      for (const [line, record] of block.slice(start, start + step)) {
        base.check(line, record);
        data.add(record.indices, record.values);
        if (classes === undefined) {
          labels.add([0], record.labels);
        } else {
          checkClasses(line, record, classes);
          labels.add(record.labels);
        }
      }
      yield [
        isSparse ? data.toSparse(first, features) : data.toDense(first, features),
        labels.toDense(0, labelWidth),
      ];
    }
  }
}
