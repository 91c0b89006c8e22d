export type { ArrayHeader } from "./arrays/contents.ts";
export type { FileFormat } from "./arrays/recognise.ts";
export type { Source } from "./bytes/sources.ts";
export type { Target, WriteOptions } from "./bytes/targets.ts";
export { FileError, FormatError } from "./errors.ts";
export * from "./load.ts";
export * from "./save.ts";
