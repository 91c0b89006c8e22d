// For @ndkit/io, which streams files. It changes without notice.

export { allFinished } from "./all-finished.ts";
export { checkOptionalFlag, entriesByName, isPlainObject } from "./arguments.ts";
export { IdxRows } from "./arrays/idx/rows.ts";
export { filesOf } from "./bytes/folders.ts";
export type { Progress } from "./bytes/input.ts";
export { checkReadOptions, type ReadContext, readOptionNames } from "./bytes/read-options.ts";
export type { ByteReader } from "./bytes/reader.ts";
export { canReopen, openReader, sizeOfSource } from "./bytes/sources.ts";
export { checkDialect, readRecord, skipRecord } from "./records/framing.ts";
export { indexOfRecords, readIndexedRecord } from "./records/read.ts";
export type { RecordIndex } from "./records/record-index.ts";
export { checkCellDType } from "./text/csv/cells.ts";
export { CsvFile } from "./text/csv/file.ts";
export { checkKeys } from "./text/csv/keys.ts";
export { readMatrices, type Selection } from "./text/csv/matrices.ts";
export { type CsvSettings, checkCsvOptions, csvOptionNames } from "./text/csv/settings.ts";
export { checkEncoding } from "./text/encoding.ts";
export { findZeroBased, type LibsvmForm, readLibsvmMatrices } from "./text/libsvm/matrices.ts";
