import * as nd from "ndkit";
import { row } from "../row.ts";

export const indexingRows = [
  row("NDArray.get", ({ m }) => m.get(2, 3), ["m[2, 3]", "m.item(2, 3)"]),
  row("NDArray.set", ({ outMatrix }) => outMatrix.set([2, 3], 0.3), "outMatrix[2, 3] = 0.3"),
  row("NDArray.at", ({ m }) => m.at(2), "m[2]"),
  row("NDArray.slice", ({ a }) => a.slice("1:-1"), "a[1:-1]"),
  row("NDArray.slice, two axes", ({ m }) => m.slice("1:", "::2"), "m[1:, ::2]"),
  row("NDArray.slice, column", ({ m }) => m.slice(":", 2), "m[:, 2]"),
  row("NDArray.slice, span", ({ a, items }) => a.slice(nd.span(3, items)), "a[3:items]"),
  row("NDArray.Symbol.iterator", ({ m }) => [...m], "[*m]"),

  row("NDArray.index, array", ({ a, indices }) => a.index(indices), ["a[indices]", "a.take(indices)"]),
  row("NDArray.index, rows", ({ m, rowIndices }) => m.index(rowIndices), [
    "m[rowIndices]",
    "m.take(rowIndices, 0)",
  ]),
  row("NDArray.index, columns", ({ m, rowIndices }) => m.index(":", rowIndices), [
    "m[:, rowIndices]",
    "m.take(rowIndices, 1)",
  ]),
  row(
    "NDArray.index, two arrays",
    ({ m, rowIndices }) => m.index(rowIndices, rowIndices),
    "m[rowIndices, rowIndices]",
  ),
  row("NDArray.index, mask", ({ a, mask }) => a.index(mask), ["a[mask]", "a.compress(mask)"]),
  row("take", ({ a, indices }) => nd.take(a, indices), ["a[indices]", "a.take(indices)"]),
  row(
    "NDArray.take, axis 0",
    ({ m, rowIndices }) => m.take(rowIndices, { axis: 0 }),
    "m.take(rowIndices, 0)",
  ),
  row(
    "takeAlongAxis",
    ({ m, ranks }) => nd.takeAlongAxis(m, ranks, { axis: 1 }),
    "np.take_along_axis(m, ranks, 1)",
  ),
  row("nonzero", ({ mMask }) => nd.nonzero(mMask), "mMask.nonzero()"),
  row("flatnonzero", ({ mask }) => nd.flatnonzero(mask), "mask.nonzero()[0]"),

  row("NDArray.put, array", ({ out, indices, a }) => out.put([indices], a), "out[indices] = a"),
  row("NDArray.put, mask", ({ out, mask }) => out.put([mask], 0), [
    "out[mask] = 0.0",
    "np.putmask(out, mask, 0.0)",
  ]),
  row("NDArray.assign", ({ out, a }) => out.assign(a), "out[...] = a"),
  row("NDArray.assign, broadcast", ({ outMatrix, row }) => outMatrix.assign(row), "outMatrix[...] = row"),
  row(
    "NDArray.assign, transposed",
    ({ outMatrix, transposed }) => outMatrix.assign(transposed),
    "outMatrix[...] = transposed",
  ),
  row("NDArray.assign, to a row", ({ outMatrix, row }) => outMatrix.at(2).assign(row), "outMatrix[2] = row"),
  row("NDArray.fill", ({ out }) => out.fill(0.3), "out.fill(0.3)"),
  row("addAt", ({ out, indices, a }) => nd.addAt(out, indices, a), "np.add.at(out, indices, a)"),
];
