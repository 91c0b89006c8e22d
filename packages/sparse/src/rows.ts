// Picks rows from a matrix, and joins the rows of several.

import {
  apply,
  concatViews,
  contiguous,
  host,
  immediate,
  iota,
  nonzeroPositions,
  routine,
  type View,
} from "@ndkit/engine";
import { commonDType, readPositions, toView } from "@ndkit/ndarray/internal";
import { dtypeInfo } from "@ndkit/primitives";
import { formatShape, IndexError, Span, sliceLayout } from "@ndkit/shape";
import { bytesOf, PICK, runInAddon, suitsAddon } from "./in-addon.ts";
import { Compressed, checkEntryCount, checkRowCount, Pattern, pick } from "./pattern.ts";

/** A new int32 vector of the rows that a slice, a mask or a vector of indices stands for. */
export function readSelection(op: string, selection: unknown, rows: number): View {
  if (typeof selection === "string" || selection instanceof Span) {
    const { shape, strides, offset } = sliceLayout(op, { shape: [rows], strides: [1], offset: 0 }, [
      selection,
    ]);
    return iota(shape[0], immediate("int32", offset), immediate("int32", strides[0]));
  }
  const view = toView(op, selection);
  if (view.ndim !== 1) {
    throw new IndexError(
      `${op}: expected a slice, or a vector of indices or bools, received shape ${formatShape(view.shape)}; ` +
        "for a single row, pass [row]",
    );
  }
  if (view.dtype !== "bool") return readPositions(op, view, rows, 0);
  if (view.size === rows) return nonzeroPositions(op, view);
  throw new IndexError(`${op}: a mask must have an item for each of ${rows} rows, received ${view.size}`);
}

/** Some rows of a pattern, and where each of them begins in the result. */
interface Selection {
  readonly from: Pattern;
  readonly rows: View;
  readonly indptr: View;
  readonly nnz: number;
}

const selectOp = routine(
  "sparse.selectRows",
  ([rows], { op, from }: { op: string; from: Pattern }): Selection => {
    const count = checkRowCount(op, rows.size);
    const picks = host.read(rows, "int32");
    const starts = host.read(from.indptr, "int32");
    const indptr = host.allocate("int32", [count + 1]);
    const newStarts = host.write(indptr, "int32");
    let nnz = 0;
    for (let i = 0; i < count; i++) {
      newStarts[i] = nnz;
      nnz += starts[picks[i] + 1] - starts[picks[i]];
    }
    newStarts[count] = checkEntryCount(op, nnz);
    return { from, rows, indptr, nnz };
  },
);

/** Where each selected entry lies among all. */
const sourcesOp = routine("sparse.selectedEntries", (_, { from, rows, nnz }: Selection) => {
  const picks = host.read(rows, "int32");
  const starts = host.read(from.indptr, "int32");
  const order = host.allocate("int32", [nnz]);
  const sources = host.write(order, "int32");
  for (let i = 0, to = 0, { size } = rows; i < size; i++)
    for (let at = starts[picks[i]], end = starts[picks[i] + 1]; at < end; at++) sources[to++] = at;
  return order;
});

/** Takes the selected entries of a vector that has an item for each entry, a row at a time. */
const copyRowsOp = routine(
  "sparse.copyRows",
  ([items], { from, rows, indptr, nnz }: Selection) => {
    const result = host.allocate(items.dtype, [nnz]);
    runInAddon(
      "runSparseRows",
      [from.rows, from.nnz, dtypeInfo[items.dtype].itemSize, PICK, rows.size, nnz],
      host.read(from.indptr, "int32"),
      bytesOf(contiguous(items)),
      host.write(result, "uint8"),
      host.read(rows, "int32"),
      host.read(indptr, "int32"),
    );
    return result;
  },
  { gradient: { compose: ([items], selection) => pick(items, apply(sourcesOp, [], selection)) } },
);

/** @param rows As {@link readSelection} gives them. */
export function selectRows(op: string, matrix: Compressed, rows: View): Compressed {
  const from = matrix.rowPattern(op);
  const selection = apply(selectOp, [rows], { op, from });
  const sources = suitsAddon(selection.nnz) ? undefined : apply(sourcesOp, [], selection);
  const select = (items: View) => (sources ? pick(items, sources) : apply(copyRowsOp, [items], selection));
  const { values, isTransposed } = matrix;
  return new Compressed(
    new Pattern(selection.indptr, select(from.indices), from.columns),
    isTransposed ? pick(values, select(matrix.pattern.transposed(op).order)) : select(values),
  );
}

const stackOp = routine("sparse.stackRows", (_, { op, patterns }: { op: string; patterns: Pattern[] }) => {
  const total = (name: "rows" | "nnz") => patterns.reduce((sum, pattern) => sum + pattern[name], 0);
  const indptr = host.allocate("int32", [checkRowCount(op, total("rows")) + 1]);
  checkEntryCount(op, total("nnz"));
  const newStarts = host.write(indptr, "int32");
  let [row, count] = [0, 0];
  for (const pattern of patterns) {
    const starts = host.read(pattern.indptr, "int32");
    for (let i = 0, { rows } = pattern; i < rows; i++) newStarts[row++] = count + starts[i];
    count += pattern.nnz;
  }
  newStarts[row] = count;
  return indptr;
});

/** There must be a matrix, and all must have the same columns. */
export function stackRows(op: string, matrices: readonly Compressed[]): Compressed {
  const pieces = matrices.map((matrix) => matrix.byRows(op));
  const values = pieces.map((piece) => piece.values);
  const patterns = pieces.map((piece) => piece.pattern);
  const indptr = apply(stackOp, [], { op, patterns });
  const indices = concatViews(
    op,
    patterns.map((one) => one.indices),
    0,
    "int32",
  );
  const pattern = new Pattern(indptr, indices, patterns[0].columns);
  return new Compressed(pattern, concatViews(op, values, 0, commonDType(op, values)));
}
