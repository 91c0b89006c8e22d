export * from "./errors.ts";
export * from "./load.ts";
export type { Source } from "./sources.ts";
