export * from "./generator.ts";
export type { Seed } from "./seed-sequence.ts";
