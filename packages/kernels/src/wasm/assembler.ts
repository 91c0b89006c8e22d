// For packages with an inner loop that fits none of the templates, and is written as WebAssembly directly.
export * from "./encoding.ts";
export { op, vectorOpcodes } from "./opcodes.ts";
export { shuffle } from "./quads.ts";
