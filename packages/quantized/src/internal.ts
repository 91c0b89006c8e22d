// For ndkit's other packages. It changes without notice.
export { blockFormats } from "@ndkit/kernels";
export { blocksOf } from "./quantized-matrix.ts";
