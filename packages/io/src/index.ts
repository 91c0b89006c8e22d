export { DataBatch, DataBatchBuilder, type DataBatchOptions } from "./data-batch.ts";
export * from "./errors.ts";
export type { LastBatchHandle } from "./last-batch.ts";
export * from "./ndarray-iter.ts";
export type { DescribedArray, Sources } from "./sources.ts";
