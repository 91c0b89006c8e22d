// For packages with an inner loop that fits none of the templates, and is written as WebAssembly directly.
import { load, load64Splat, store } from "./instructions.ts";

export * from "./encoding.ts";
export { vectorOpcodes } from "./opcodes.ts";
export { shuffle } from "./quads.ts";

export const op = { load, load64Splat, store };
