export { cached } from "./catalogue/cached.ts";
export {
  accepts,
  castKernel,
  elementwiseKernel,
  type OrderedDType,
  orderKernel,
  resultDType,
  rowKernel,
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
export * from "./ops/activations.ts";
export * from "./ops/elementwise.ts";
export {
  type FoldName,
  type FoldRow,
  foldRows,
  type SearchName,
  type SummandName,
} from "./ops/reductions.ts";
export type { ElementwiseRow } from "./ops/row.ts";
export * from "./wasm/index.ts";
