export * from "@ndkit/ndarray/errors";
export type { Seed } from "./bits/seed-sequence.ts";
export { defaultRng, Generator } from "./generator.ts";
export type * from "./methods/options.ts";
export type { FloatDType, IntegerDType, WholeDType } from "./methods/results.ts";
export type { GeneratorJSON } from "./saved-state.ts";
