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
export {
  foldKernel,
  productKernels,
  scanKernels,
  searchKernels,
  summandKernels,
} from "./catalogue/reductions.ts";
export type {
  Kernel,
  MapKernel,
  ProductKernel,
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
export * from "./wasm/index.ts";
