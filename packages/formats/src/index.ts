export * from "@ndkit/ndarray/errors";
export type { ArrayHeader } from "./arrays/contents.ts";
export type { GgufValue } from "./arrays/gguf/values.ts";
export * from "./arrays/load.ts";
export * from "./arrays/load-gguf.ts";
export type { LoadOptions } from "./arrays/load-options.ts";
export type { FileFormat } from "./arrays/recognise.ts";
export * from "./arrays/save.ts";
export type { NamedArrays } from "./arrays/save-arguments.ts";
export type { ReadOptions } from "./bytes/read-options.ts";
export type { Source } from "./bytes/sources.ts";
export type { NodeWritable, Target, WriteOptions } from "./bytes/targets.ts";
export { FileError, FormatError } from "./errors.ts";
export type { RecordBody } from "./records/body.ts";
export type { RecordDialect } from "./records/framing.ts";
export * from "./records/image-record.ts";
export {
  type OpenRecordsOptions,
  openRecords,
  type ReadRecordsOptions,
  RecordFile,
  readRecords,
} from "./records/read.ts";
export type { RecordKey } from "./records/record-index.ts";
export * from "./records/write.ts";
export * from "./sparse/files.ts";
export type { ColumnKey } from "./text/csv/keys.ts";
export * from "./text/csv/read.ts";
export type { CsvOptions, DecimalMark } from "./text/csv/settings.ts";
export type { Table } from "./text/csv/table.ts";
export * from "./text/csv/write.ts";
export * from "./text/libsvm/read.ts";
export * from "./text/libsvm/write.ts";
