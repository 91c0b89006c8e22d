export * from "./take.ts";
