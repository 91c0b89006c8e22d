// Brings entries into the canonical form: row by row, with rising columns, and one entry for each place.
import {
  along,
  apply,
  copyView,
  host,
  nonzeroPositions,
  reshapeView,
  routine,
  scatter,
  type View,
  zerosView,
} from "@ndkit/engine";
import { addAt, NDArray } from "@ndkit/ndarray";
import { span } from "@ndkit/shape";
import { checkShape, checkValues, readIndices, readPointers } from "./checks.ts";
import { Compressed, checkEntryCount, checkRowCount, groupBy, Pattern, pick } from "./pattern.ts";

/** @param least The least step from one column to the next. */
function rises(columns: Int32Array, start: number, end: number, least = 1): boolean {
  for (let at = start + 1; at < end; at++) if (columns[at] - columns[at - 1] < least) return false;
  return true;
}

/** Up to this length, calling the platform's sort costs more than the sorting. */
const MAX_INSERTION_SORT = 12;

/** A stable sort of pairs of words, by the second. */
function insertionSort(words: Int32Array, length: number): void {
  for (let i = 2; i < 2 * length; i += 2) {
    const position = words[i];
    const column = words[i + 1];
    let at = i;
    for (; at > 0 && words[at - 1] > column; at -= 2) {
      words[at] = words[at - 2];
      words[at + 1] = words[at - 1];
    }
    words[at] = position;
    words[at + 1] = column;
  }
}

/** Gives undefined if every row is in order. Otherwise `places` says where each entry goes. */
const sortRowsOp = routine("sparse.sortRows", ([givenIndptr, givenIndices]) => {
  const rows = givenIndptr.size - 1;
  const starts = host.read(givenIndptr, "int32");
  const columns = host.read(givenIndices, "int32");
  let isInOrder = true;
  let longest = 0;
  for (let row = 0; row < rows; row++) {
    isInOrder &&= rises(columns, starts[row], starts[row + 1]);
    longest = Math.max(longest, starts[row + 1] - starts[row]);
  }
  if (isInOrder) return undefined;

  const [indptr, indices, places] = [givenIndptr, givenIndices, givenIndices].map(({ shape }) =>
    host.allocate("int32", shape),
  );
  const [newStarts, newColumns, targets] = [indptr, indices, places].map((view) => host.write(view, "int32"));
  // Each key has a column in its high word and the entry's position in its low one, so a plain sort orders both.
  const scratch = host.allocate("uint64", [longest]);
  const [keys, words] = [host.write(scratch, "uint64"), host.write(scratch, "int32")];
  let count = 0;
  for (let row = 0; row < rows; row++) {
    const start = starts[row];
    const length = starts[row + 1] - start;
    for (let i = 0; i < length; i++) {
      words[2 * i] = start + i;
      words[2 * i + 1] = columns[start + i];
    }
    if (length <= MAX_INSERTION_SORT) insertionSort(words, length);
    else if (!rises(columns, start, start + length, 0)) keys.subarray(0, length).sort();
    newStarts[row] = count;
    for (let i = 0; i < length; i++) {
      if (i === 0 || words[2 * i + 1] !== words[2 * i - 1]) newColumns[count++] = words[2 * i + 1];
      targets[words[2 * i]] = count - 1;
    }
  }
  newStarts[rows] = count;
  host.free(scratch);
  return { indptr, indices: copyView(along(indices, 0, span(0, count))), places };
});

/** A canonical structure, and where each entry goes in it. */
interface Placing {
  readonly indptr: View;
  readonly indices: View;
  readonly places: View;
}

/** Entries for one place are added, as in SciPy. */
function placed(op: string, { indptr, indices, places }: Placing, columns: number, values: View): Compressed {
  const moved = zerosView(values.dtype, indices.shape);
  if (moved.size < values.size) addAt(new NDArray(moved), new NDArray(places), new NDArray(values));
  else scatter(moved, values, [places], { op, axes: [0], place: 0, action: "write" });
  return new Compressed(new Pattern(indptr, indices, columns), moved);
}

function canonical(op: string, indptr: View, indices: View, columns: number, values: View): Compressed {
  const sorted = apply(sortRowsOp, [indptr, indices], undefined);
  return sorted
    ? placed(op, sorted, columns, values)
    : new Compressed(new Pattern(indptr, indices, columns), values);
}

/** Whether the entries are in row-major order. */
const isSortedOp = routine("sparse.isSorted", ([givenRows, givenColumns]) => {
  const [rows, columns] = [host.read(givenRows, "int32"), host.read(givenColumns, "int32")];
  for (let i = 1, { size } = givenRows; i < size; i++)
    if (rows[i] === rows[i - 1] ? columns[i] < columns[i - 1] : rows[i] < rows[i - 1]) return false;
  return true;
});

/** Takes the entries by rising column, so that each finds its rank in its row without a sort, and without a branch. */
const placeByColumnOp = routine(
  "sparse.placeByColumn",
  ([givenRows, givenColumns, byColumn], rowCount: number): Placing => {
    const { size } = givenRows;
    const [rows, columns, order] = [givenRows, givenColumns, byColumn].map((view) =>
      host.read(view, "int32"),
    );
    const [indptr, scratch] = [zerosView("int32", [rowCount + 1]), zerosView("int32", [rowCount])];
    const places = host.allocate("int32", [size]);
    const [starts, ends, targets] = [indptr, scratch, places].map((view) => host.write(view, "int32"));
    for (let i = 0; i < size; i++) {
      const entry = order[i];
      const row = rows[entry];
      // One past the row's last column so far.
      const end = columns[entry] + 1;
      const count = starts[row + 1] + ((ends[row] - end) >>> 31);
      ends[row] = end;
      starts[row + 1] = count;
      targets[entry] = count - 1;
    }
    host.free(scratch);
    for (let row = 0; row < rowCount; row++) starts[row + 1] += starts[row];
    const indices = host.allocate("int32", [starts[rowCount]]);
    const newColumns = host.write(indices, "int32");
    for (let i = 0; i < size; i++) {
      targets[i] += starts[rows[i]];
      newColumns[targets[i]] = columns[i];
    }
    return { indptr, indices, places };
  },
);

/** From CSR arrays that are yet to be checked. It may keep them. */
export function compressRows(op: string, shape: unknown, data: View, indices: View, indptr: View) {
  const [rows, columns] = checkShape(op, shape);
  const { size } = checkValues(op, data);
  return canonical(
    op,
    readPointers(op, indptr, rows, size),
    readIndices(op, "indices", indices, size, columns),
    columns,
    data,
  );
}

/** From coordinates that are yet to be checked. No other thread may change them meanwhile. */
export function compressEntries(op: string, shape: unknown, data: View, rows: View, columns: View) {
  const [rowCount, columnCount] = checkShape(op, shape);
  const { size } = checkValues(op, data);
  const indices = readIndices(op, "columns", columns, size, columnCount);
  const rowNumbers = readIndices(op, "rows", rows, size, rowCount);
  if (columnCount <= size && !apply(isSortedOp, [rowNumbers, indices], undefined)) {
    const { order } = groupBy(op, indices, columnCount);
    return placed(op, apply(placeByColumnOp, [rowNumbers, indices, order], rowCount), columnCount, data);
  }
  const { indptr, order } = groupBy(op, rowNumbers, rowCount);
  return canonical(op, indptr, pick(indices, order), columnCount, pick(data, order));
}

const fromDenseOp = routine(
  "sparse.fromDense",
  ([dense], op: string) => {
    const [rows, columns] = dense.shape;
    const flat = nonzeroPositions(op, dense);
    const count = checkEntryCount(op, flat.size);
    const indptr = host.allocate("int32", [checkRowCount(op, rows) + 1]);
    const indices = host.allocate("int32", [count]);
    const positions = host.read(flat, flat.dtype as "int32" | "float64");
    const [starts, offsets] = [host.write(indptr, "int32"), host.write(indices, "int32")];
    for (let row = 0, at = 0; row < rows; row++) {
      starts[row] = at;
      const first = row * columns;
      for (; at < count && positions[at] < first + columns; at++) offsets[at] = positions[at] - first;
    }
    starts[rows] = count;
    return new Compressed(
      new Pattern(indptr, indices, columns),
      pick(reshapeView(dense, [dense.size]), flat),
    );
  },
  {
    gradient: {
      refusal: "fromDense: would drop the gradient of each zero; use withData or fromCoordinates",
    },
  },
);

/** From the items of a matrix that are not zero. */
export function compressDense(op: string, dense: View): Compressed {
  return apply(fromDenseOp, [dense], op);
}
