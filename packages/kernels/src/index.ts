export { ArgumentError, NdkitError } from "@ndkit/primitives";
export { cached } from "./catalogue/cached.ts";
export {
  accepts,
  auxiliaryKernel,
  castKernel,
  checkedKernel,
  elementwiseKernel,
  type OrderedDType,
  orderKernel,
  resultDType,
  termKernel,
  workingDType,
} from "./catalogue/maps.ts";
export { pairedKernels, productKernels, quantizedKernel, thinKernel } from "./catalogue/products.ts";
export {
  foldKernel,
  scanKernels,
  searchKernels,
  summandKernels,
} from "./catalogue/reductions.ts";
export type {
  GemmKernel,
  Kernel,
  MapKernel,
  QuantizedKernel,
  ReduceKernel,
  ScanKernel,
  TileKernel,
} from "./language/templates.ts";
export { ACCUMULATORS } from "./language/templates.ts";
export { limits } from "./limits.ts";
export type { AuxiliaryName } from "./ops/auxiliary.ts";
export * from "./ops/block-formats.ts";
export * from "./ops/elementwise.ts";
export {
  type FoldName,
  type FoldRow,
  foldRows,
  type SearchName,
  type SummandName,
  searchRows,
} from "./ops/reductions.ts";
export type { ElementwiseRow } from "./ops/row.ts";
export { BISECTIONS } from "./ops/statistics.ts";
export { BLOCK_SLACK_BYTES } from "./quantized.ts";
export * from "./wasm/index.ts";
