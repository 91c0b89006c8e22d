// How much the resident memory grows, in arrays, over 300 steps in one batch. With an argument, each step reads an item.
import { evaluateAsync } from "@ndkit/fuse";
import * as nd from "@ndkit/ndarray";

const before = process.memoryUsage.rss();
const last = await evaluateAsync(() => {
  let x = nd.zeros([500_000, 2]);
  for (let step = 0; step < 300; step++) {
    x = x.multiply(1).add(1).matmul(nd.eye(2));
    if (process.argv[2]) x.get(0, 0);
  }
  return x;
});
const peak = 1024 * process.resourceUsage().maxRSS - before;
console.log(JSON.stringify({ item: last.get(9, 1), peak: peak / last.nbytes }));
