export * from "./backends.ts";
export * from "./checker.ts";
export * from "./compare.ts";
export * from "./gpu.ts";
export * from "./numpy.ts";
export * from "./samples.ts";
export * from "./wire.ts";
