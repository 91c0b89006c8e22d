// Checks the arrays that a matrix is made from. Everything else in the package trusts what passes.
import { apply, copyView, host, routine, type View } from "@ndkit/engine";
import { convertExactly, numericDType } from "@ndkit/ndarray/internal";
import {
  ArgumentError,
  checkInteger,
  DTypeError,
  describe,
  dtypeInfo,
  isInteger,
  LimitError,
} from "@ndkit/primitives";
import { formatShape, IndexError, MAX_AXIS_LENGTH, ShapeError } from "@ndkit/shape";
import { checkRowCount } from "./pattern.ts";

export function checkShape(op: string, shape: unknown): [rows: number, columns: number] {
  if (!Array.isArray(shape) || shape.length !== 2)
    throw new ArgumentError(`${op}: shape must be [rows, columns], received ${describe(shape)}`);
  const [rows, columns] = Array.from(shape, (length) => checkInteger(op, "each length in shape", length, 0));
  if (columns <= MAX_AXIS_LENGTH) return [checkRowCount(op, rows), columns];
  throw new LimitError(
    `${op}: a sparse matrix may have ${MAX_AXIS_LENGTH} columns, but this takes ${columns}`,
  );
}

/** @throws unless `data` is a vector of numbers. */
export function checkValues(op: string, data: View): View {
  numericDType(op, data.dtype);
  if (data.ndim === 1) return data;
  throw new ShapeError(`${op}: data must be a vector, received shape ${formatShape(data.shape)}`);
}

/**
 * A vector of whole numbers as int32, at offset 0. It may be `view` itself.
 *
 * @param why Says where `length` comes from.
 */
function readVector(op: string, name: string, view: View, length: number, why: string): View {
  if (!isInteger(view.dtype) && dtypeInfo[view.dtype].kind !== "float")
    throw new DTypeError(`${op}: ${name} must hold integers, received ${view.dtype}`);
  if (view.ndim !== 1 || view.size !== length) {
    throw new ShapeError(
      `${op}: ${name} must have shape [${length}], ${why}, received ${formatShape(view.shape)}`,
    );
  }
  const exact = convertExactly(`${op}: ${name}`, view, "int32");
  return exact.dtype === "int32" && exact.isContiguous && exact.offset === 0
    ? exact
    : copyView(exact, "int32");
}

interface Bound {
  readonly op: string;
  readonly name: string;
  readonly limit: number;
}

const checkRangeOp = routine("sparse.checkRange", ([indices], { op, name, limit }: Bound) => {
  const items = host.read(indices, "int32");
  for (let i = 0, { size } = indices; i < size; i++) {
    if (items[i] >= 0 && items[i] < limit) continue;
    throw new IndexError(
      `${op}: ${name} must be at least 0 and below ${limit}, but item ${i} is ${items[i]}`,
    );
  }
  return indices;
});

/** An index below `limit` for each value. */
export function readIndices(op: string, name: string, view: View, count: number, limit: number): View {
  const indices = readVector(op, name, view, count, "as data has");
  return apply(checkRangeOp, [indices], { op, name, limit });
}

const checkPointersOp = routine("sparse.checkPointers", ([indptr], { op, name, limit }: Bound) => {
  const starts = host.read(indptr, "int32");
  const last = indptr.size - 1;
  const refuse = (problem: string) =>
    new ArgumentError(`${op}: ${name} must rise from 0 to ${limit}, the length of data, but ${problem}`);
  if (starts[0] !== 0) throw refuse(`it begins with ${starts[0]}`);
  for (let i = 1; i <= last; i++) {
    if (starts[i] < starts[i - 1]) throw refuse(`item ${i} falls from ${starts[i - 1]} to ${starts[i]}`);
  }
  if (starts[last] !== limit) throw refuse(`it ends with ${starts[last]}`);
  return indptr;
});

/** Where each of `rows` rows starts among `count` values, and where the last one ends. */
export function readPointers(op: string, view: View, rows: number, count: number): View {
  const name = "indptr";
  const indptr = readVector(op, name, view, rows + 1, `for ${rows} rows`);
  return apply(checkPointersOp, [indptr], { op, name, limit: count });
}
