// Makes a matrix dense.
import { apply, contiguous, host, routine, scatter, type View, zerosView } from "@ndkit/engine";
import { dtypeInfo } from "@ndkit/primitives";
import { checkLimits } from "@ndkit/shape";
import { bytesOf, EXPAND, runInAddon, suitsAddon } from "./in-addon.ts";
import type { Compressed } from "./pattern.ts";

const op = "toDense";
const PAGE_BYTES = 4096;

function scatterEntries(
  [values]: readonly View[],
  { pattern, isTransposed, rows, columns }: Compressed,
): View {
  const positions = [pattern.rowNumbers(), pattern.indices];
  if (isTransposed) positions.reverse();
  const dense = zerosView(values.dtype, [rows, columns]);
  return scatter(dense, values, positions, { op, axes: [0, 1], place: 0, action: "write" });
}

const expandOp = routine(
  "sparse.toDense",
  ([values], { pattern: { rows, columns, nnz, indptr, indices } }: Compressed) => {
    const dense = host.allocate(values.dtype, [rows, columns]);
    runInAddon(
      "runSparseRows",
      [rows, nnz, dtypeInfo[values.dtype].itemSize, EXPAND, columns],
      host.read(indptr, "int32"),
      bytesOf(contiguous(values)),
      host.write(dense, "uint8"),
      host.read(indices, "int32"),
    );
    return dense;
  },
  { gradient: { compose: scatterEntries } },
);

export function toDense(matrix: Compressed): View {
  const { values, rows, columns, isTransposed } = matrix;
  checkLimits(op, [rows, columns]);
  // New zeros cost nothing on the pages that no entry touches.
  const touchesAll = values.size * PAGE_BYTES >= rows * columns * dtypeInfo[values.dtype].itemSize;
  const expands = touchesAll && !isTransposed && values.size > 0 && suitsAddon(rows * columns);
  return expands ? apply(expandOp, [values], matrix) : scatterEntries([values], matrix);
}
