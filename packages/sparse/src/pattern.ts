// A sparsity pattern says where a matrix has entries. A `Compressed` is a pattern with a value for each entry.
import { apply, gatherAlong, host, routine, type View, zerosView } from "@ndkit/engine";
import { LimitError } from "@ndkit/primitives";
import { MAX_AXIS_LENGTH } from "@ndkit/shape";

/** @throws {@link LimitError} if `indptr`, which has an item more than there are rows, would be too long. */
export function checkRowCount(op: string, rows: number): number {
  if (rows < MAX_AXIS_LENGTH) return rows;
  throw new LimitError(`${op}: a sparse matrix may have ${MAX_AXIS_LENGTH - 1} rows, but this takes ${rows}`);
}

/** @throws {@link LimitError} for more entries than an int32 can count. */
export function checkEntryCount(op: string, count: number): number {
  if (count <= MAX_AXIS_LENGTH) return count;
  throw new LimitError(`${op}: a sparse matrix may have ${MAX_AXIS_LENGTH} entries, but this takes ${count}`);
}

/** The items of a vector at some positions, which must be in range. */
export const pick = (vector: View, positions: View) => gatherAlong("sparse", vector, 0, positions);

const groupOp = routine("sparse.group", ([keys], count: number) => {
  const { size } = keys;
  const [indptr, order] = [zerosView("int32", [count + 1]), host.allocate("int32", [size])];
  const items = host.read(keys, "int32");
  const starts = host.write(indptr, "int32");
  const positions = host.write(order, "int32");
  for (let i = 0; i < size; i++) starts[items[i]]++;
  for (let key = 0; key < count; key++) starts[key + 1] += starts[key];
  // Filling each group from its end leaves `starts` at the groups' beginnings.
  for (let i = size - 1; i >= 0; i--) positions[--starts[items[i]]] = i;
  return { indptr, order };
});

/** A stable counting sort of int32 keys below `count`: where each group starts, and the positions in sorted order. */
export function groupBy(op: string, keys: View, count: number): { indptr: View; order: View } {
  return apply(groupOp, [keys], checkRowCount(op, count));
}

/** Fewer items than this are written quicker by a loop than by `fill`. */
const MIN_FILLED = 64;

const rowNumbersOp = routine("sparse.rowNumbers", ([indptr], nnz: number) => {
  const result = host.allocate("int32", [nnz]);
  const starts = host.read(indptr, "int32");
  const numbers = host.write(result, "int32");
  for (let row = 0, rows = indptr.size - 1, at = 0; row < rows; row++) {
    const end = starts[row + 1];
    if (end - at >= MIN_FILLED) numbers.fill(row, at, end);
    else for (; at < end; at++) numbers[at] = row;
    at = end;
  }
  return result;
});

/**
 * A checked CSR structure, in which the columns of each row rise. Its arrays are int32 vectors at offset 0 that nothing
 * writes to or disposes of, so the loops trust them and a gradient need not save them.
 */
export class Pattern {
  readonly indptr: View;
  readonly indices: View;
  readonly columns: number;
  #transposed: { pattern: Pattern; order: View } | undefined;

  constructor(indptr: View, indices: View, columns: number) {
    this.indptr = indptr;
    this.indices = indices;
    this.columns = columns;
  }

  get rows(): number {
    return this.indptr.size - 1;
  }

  get nnz(): number {
    return this.indices.size;
  }

  /** A new vector of the row of each entry. */
  rowNumbers(): View {
    return apply(rowNumbersOp, [this.indptr], this.nnz);
  }

  /** The pattern of the transpose, and where each of its entries lies in this one. It is built once. */
  transposed(op: string): { pattern: Pattern; order: View } {
    if (this.#transposed === undefined) {
      const { indptr, order } = groupBy(op, this.indices, this.columns);
      this.#transposed = { pattern: new Pattern(indptr, pick(this.rowNumbers(), order), this.rows), order };
    }
    return this.#transposed;
  }
}

/** A matrix as this package holds it: a value for each entry of a pattern, or the transpose of that. */
export class Compressed {
  readonly pattern: Pattern;
  readonly values: View;
  readonly isTransposed: boolean;

  constructor(pattern: Pattern, values: View, isTransposed = false) {
    this.pattern = pattern;
    this.values = values;
    this.isTransposed = isTransposed;
  }

  get rows(): number {
    return this.isTransposed ? this.pattern.columns : this.pattern.rows;
  }

  get columns(): number {
    return this.isTransposed ? this.pattern.rows : this.pattern.columns;
  }

  transpose(): Compressed {
    return new Compressed(this.pattern, this.values, !this.isTransposed);
  }

  withValues(values: View): Compressed {
    return new Compressed(this.pattern, values, this.isTransposed);
  }

  /** The pattern of the matrix's own rows. */
  rowPattern(op: string): Pattern {
    return this.isTransposed ? this.pattern.transposed(op).pattern : this.pattern;
  }

  /** The same matrix, held by its own rows. The values are picked anew each time, for a gradient to see. */
  byRows(op: string): Compressed {
    if (!this.isTransposed) return this;
    const { pattern, order } = this.pattern.transposed(op);
    return new Compressed(pattern, pick(this.values, order));
  }
}
