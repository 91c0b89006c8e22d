export * from "./add-at.ts";
export type { IndexItem } from "./advanced.ts";
export * from "./nonzero.ts";
export * from "./take.ts";
