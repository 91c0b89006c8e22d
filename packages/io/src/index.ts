export { AsyncDataIter } from "./async-data-iter.ts";
export { type Arrays, DataBatch, DataBatchBuilder, type DataBatchOptions } from "./data-batch.ts";
export { DataIter } from "./data-iter.ts";
export * from "./errors.ts";
export { FileIter, type FileIterOptions, type FileProgress } from "./files/file-iter.ts";
export type { LastBatchHandle } from "./last-batch.ts";
export * from "./ndarray-iter.ts";
export type { DescribedArray, Sources } from "./sources.ts";
