// Takes a statistic of 100 MB of uint8, and reports how far the process grew above the bare import.
import * as nd from "@ndkit/ndarray";
import * as stats from "@ndkit/stats";

const statistics = {
  median: (x) => stats.median(x),
  bincount: (x) => stats.bincount(x),
  "weighted bincount": (x) => stats.bincount(x, { weights: x }),
  histogram: (x) => stats.histogram(x, { bins: 2 }).counts,
  "histogram between edges": (x) => stats.histogram(x, { bins: [0, 1, 5] }).counts,
};

const [backend, name] = process.argv.slice(2);
const peakMB = () => (process.resourceUsage().maxRSS * 1024) / 1e6;
const before = peakMB();
nd.configure({ backend });
const bytes = nd.ones(1e8, { dtype: "uint8" });
bytes.set([-1], 0);
const result = statistics[name](bytes).toArray();
console.log(JSON.stringify({ result, grownMB: peakMB() - before }));
