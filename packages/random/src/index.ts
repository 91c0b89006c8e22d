export * from "./generator.ts";
export type * from "./options.ts";
export type { GeneratorJSON } from "./saved-state.ts";
export type { Seed } from "./seed-sequence.ts";
