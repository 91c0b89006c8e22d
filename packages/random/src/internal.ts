// For ndkit's other packages. It changes without notice.
export { drawWordsOn } from "./bits/pcg64-parallel.ts";
export { bitsOf } from "./generator.ts";
