export * from "./add-at.ts";
export * from "./nonzero.ts";
export type { IndexItem } from "./selection.ts";
export * from "./take.ts";
