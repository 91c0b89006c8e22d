// Sorting, searching and sets.
import * as nd from "ndkit";
import { row } from "../row.ts";

export const sortingRows = [
  row("sort", ({ a }) => nd.sort(a), "np.sort(a)"),
  row("sort, float32", ({ a32 }) => nd.sort(a32), "np.sort(a32)"),
  row("sort, int32", ({ i }) => nd.sort(i), "np.sort(i)"),
  row("sort, axis 0", ({ m }) => nd.sort(m, { axis: 0 }), "np.sort(m, 0)"),
  row("sort, axis 1", ({ m }) => nd.sort(m, { axis: 1 }), "np.sort(m, 1)"),
  // Each library's default: ours is stable, and NumPy's, which is far quicker than its stable sort, is not.
  row("argsort", ({ distinct }) => nd.argsort(distinct), "distinct.argsort()"),
  row("argsort, stable int32", ({ i }) => nd.argsort(i, { stable: true }), "i.argsort(stable=True)"),
  row("NDArray.argsort, axis 1", ({ m }) => m.argsort({ axis: 1 }), "m.argsort(1)"),
  row("topk", ({ distinct }) => nd.topk(distinct, 5), "torch.topk(distinct, 5)"),
  row("topk, axis 1", ({ m }) => nd.topk(m, 3, { axis: 1 }), "torch.topk(m, 3, 1)"),
  row("searchsorted", ({ ascending, a }) => nd.searchsorted(ascending, a), "ascending.searchsorted(a)"),
  row(
    "searchsorted, scalar",
    ({ ascending }) => nd.searchsorted(ascending, 0.3),
    "ascending.searchsorted(0.3)",
  ),
  row("isin", ({ i, j }) => nd.isin(i, j), "np.isin(i, j)"),
  row("uniqueValues", ({ i }) => nd.uniqueValues(i), "np.unique(i)"),
  row("uniqueCounts", ({ i }) => nd.uniqueCounts(i), "np.unique(i, return_counts=True)"),
  row("uniqueInverse", ({ i }) => nd.uniqueInverse(i), "np.unique(i, return_inverse=True)"),
  row("uniqueAll", ({ i }) => nd.uniqueAll(i), "np.unique(i, True, True, True)"),
];
