// The WGSL emitter. It gives functions of single items, and @ndkit/webgpu puts those in shaders.
export { range } from "../range.ts";
export { narrowed, typeOf } from "./expression.ts";
export { hasMapFunction, mapFunction, reduceFunctions, scanFunctions, tableFunctions } from "./functions.ts";
export { link } from "./library.ts";
