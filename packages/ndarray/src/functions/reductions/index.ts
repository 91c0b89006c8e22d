export * from "./reductions.ts";
