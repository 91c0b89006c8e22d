import * as nd from "ndkit";
import { type ArrayName, exported, type FunctionRow, row, rowOn } from "../row.ts";

/** A row over all the items and one along the last axis. `q` is the second argument of a quantile. */
function reductions(names: (keyof typeof nd)[], x: ArrayName, ...q: [] | [number]): FunctionRow[] {
  return names.flatMap((name) => {
    const f = exported(name);
    const args = [x, ...q].join(", ");
    return [
      rowOn(name, [x], (x) => f(x, ...q), `np.${name}(${args})`),
      rowOn(`${name}, axis 1`, [x], (x) => f(x, ...q, { axis: 1 }), `np.${name}(${args}, 1)`),
    ];
  });
}

export const statsRows = [
  ...reductions(["nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax", "nanmedian"], "gappy"),
  ...reductions(["median"], "m"),
  ...reductions(["quantile"], "m", 0.3),
  row("percentile", ({ a }) => nd.percentile(a, [25, 50, 75]), "np.percentile(a, (25, 50, 75))"),
  row("nanquantile", ({ gappy }) => nd.nanquantile(gappy, 0.3), "np.nanquantile(gappy, 0.3)"),
  row("nanpercentile", ({ gappy }) => nd.nanpercentile(gappy, 30), "np.nanpercentile(gappy, 30)"),
  row("bincount", ({ labels }) => nd.bincount(labels), "np.bincount(labels)"),
  row("bincount, weights", ({ labels, a }) => nd.bincount(labels, { weights: a }), "np.bincount(labels, a)"),
  row("histogram", ({ a }) => nd.histogram(a), "np.histogram(a)"),
  row("interp", ({ a, ascending, b }) => nd.interp(a, ascending, b), "np.interp(a, ascending, b)"),
  row("cov", ({ m }) => nd.cov(m), "np.cov(m)"),
  row("corrcoef", ({ m }) => nd.corrcoef(m), "np.corrcoef(m)"),
  row("corrcoef, two vectors", ({ a, b }) => nd.corrcoef(a, b), "np.corrcoef(a, b)"),
  row("cdist", ({ m, mNearOne }) => nd.cdist(m, mNearOne), [
    "scipy.spatial.distance.cdist(m, mNearOne)",
    "torch.cdist(m, mNearOne)",
  ]),
];
