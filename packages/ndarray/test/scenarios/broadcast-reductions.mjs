// Reduces a float32 view of 2^27 items, whose axes cannot be joined, and reports how far the process grew.
import * as nd from "@ndkit/ndarray";

const view = nd.broadcastTo(nd.array([[0], [1]], { dtype: "float32" }), [2 ** 13, 2, 2 ** 13]);
const before = process.resourceUsage().maxRSS;
const results = [
  nd.sum(view).item(),
  nd.argmax(view).item(),
  nd.sum(view.slice(`:${2 ** 12}`), { axis: [0, 2] }).get(1),
  nd.max(view, { axis: [0, 1] }).get(-1),
];
console.log(JSON.stringify({ results, grownMiB: (process.resourceUsage().maxRSS - before) / 1024 }));
