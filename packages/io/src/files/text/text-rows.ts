// What the iterators over text share: a list of files as one source, and labels that come from another.

import { allocate, reshapeView, View } from "@ndkit/engine";
import { FormatError, type Source } from "@ndkit/formats";
import { NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkInteger, type DType, describe, LimitError } from "@ndkit/primitives";
import { MAX_AXIS_LENGTH, sizeOf, span } from "@ndkit/shape";
import { type RowView, viewRows } from "../../base/row-views.ts";
import { checkSource } from "../epoch-files.ts";
import type { RowBlock } from "../file-iter.ts";

/** A file, a folder that stands for all its files, or a list of these. */
export type TextSource = Source | readonly Source[];

export function checkTextSource(op: string, name: string, value: TextSource): Source[] {
  return Array.from(Array.isArray(value) ? value : [value], (source) => checkSource(op, name, source));
}

/** A copy of the shape of one row. */
export function checkRowShape(op: string, name: string, value: unknown): number[] {
  if (!Array.isArray(value)) {
    throw new ArgumentError(
      `${op}: ${name} must be a list of lengths, such as [4], received ${describe(value)}`,
    );
  }
  const shape = Array.from(value, (length) => checkInteger(op, `each length in ${name}`, length, 1));
  if (sizeOf(shape) <= MAX_AXIS_LENGTH) return shape;
  throw new LimitError(`${op}: ${name} may have ${MAX_AXIS_LENGTH} items, received ${describe(value)}`);
}

/** One label a row makes a 1-d array. */
export function withoutLoneAxis(labelShape: readonly number[]): readonly number[] {
  return labelShape.length === 1 && labelShape[0] === 1 ? [] : labelShape;
}

export function blockOf(
  [data, label]: readonly RowView[],
  dataShape: readonly number[],
  labelShape: readonly number[],
): RowBlock {
  const shaped = (view: View, shape: readonly number[]) =>
    new NDArray(reshapeView(view, [view.shape[0], ...shape]));
  return {
    data: data instanceof View ? shaped(data, dataShape) : data,
    label: shaped(label as View, labelShape),
  };
}

/** Matrices of no rows, which give the shapes even if the files are empty. */
export function noRows(dtype: DType, labelDType = dtype): View[] {
  return [allocate(dtype, [0]), allocate(labelDType, [0])];
}

/**
 * Pairs the first matrix of each run of data with as many rows of labels, however the two are cut.
 *
 * @throws {@link FormatError} if one ends before the other.
 */
export async function* withLabels<Matrix extends RowView>(
  op: string,
  data: AsyncIterable<readonly Matrix[]>,
  labels: AsyncIterator<readonly Matrix[], void>,
): AsyncGenerator<Matrix[], void> {
  let unpaired: RowView | undefined;
  async function nextLabels(): Promise<RowView | undefined> {
    while (unpaired === undefined || unpaired.shape[0] === 0) {
      const { done, value } = await labels.next();
      if (done) return undefined;
      [unpaired] = value;
    }
    return unpaired;
  }
  let paired = 0;
  for await (const [matrix] of data) {
    for (let start = 0; start < matrix.shape[0]; ) {
      const label = await nextLabels();
      if (label === undefined)
        throw new FormatError(`${op}: the labels end after ${paired} rows, but the data has more`);
      const count = Math.min(matrix.shape[0] - start, label.shape[0]);
      yield [viewRows(matrix, span(start, start + count)), viewRows(label, span(0, count))] as Matrix[];
      unpaired = viewRows(label, span(count, label.shape[0]));
      start += count;
      paired += count;
    }
  }
  if (await nextLabels())
    throw new FormatError(`${op}: the data ends after ${paired} rows, but the labels have more`);
}
