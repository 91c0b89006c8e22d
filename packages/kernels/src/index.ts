export * from "./catalogue.ts";
export * from "./language/templates.ts";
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
export * from "./reduction-catalogue.ts";
export * from "./wasm/index.ts";
