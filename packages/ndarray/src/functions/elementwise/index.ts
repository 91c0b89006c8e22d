export type { ElementwiseOptions } from "./apply.ts";
export * from "./arithmetic.ts";
export * from "./comparison.ts";
export * from "./logic.ts";
export * from "./transcendental.ts";
