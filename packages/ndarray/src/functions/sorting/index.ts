export * from "./search.ts";
export * from "./sort.ts";
export * from "./unique.ts";
