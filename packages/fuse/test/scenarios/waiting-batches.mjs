// How much the resident memory grows, in results, while 32 batches wait that each have a result of 32 MB on the way.
import { evaluateAsync } from "@ndkit/fuse";
import * as nd from "@ndkit/ndarray";

const x = nd.ones([2000, 2]);
const before = process.memoryUsage.rss();
const promises = Array.from({ length: 32 }, () => evaluateAsync(() => x.matmul(x.T).sum()));
const reserved = process.memoryUsage().arrayBuffers;
const totals = (await Promise.all(promises)).map((total) => total.item());
const peak = 1024 * process.resourceUsage().maxRSS - before;
console.log(JSON.stringify({ totals, reserved: reserved / 32e6, peak: peak / 32e6 }));
