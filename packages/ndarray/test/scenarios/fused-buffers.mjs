// Counts the buffers that a chain of four operations makes, when none is recycled.
import { fuse, ones } from "@ndkit/ndarray";
import { countBuffers } from "./measure.mjs";

const chain = (a, b, c) => a.multiply(b).add(c).tanh().multiply(a);
const inputs = [0, 1, 2].map(() => ones(100_000));
const made = countBuffers();
chain(...inputs);
const plain = made.count;
fuse(chain)(...inputs);
console.log(JSON.stringify({ plain, fused: made.count - plain }));
