export * from "./axes.ts";
export * from "./broadcast.ts";
export * from "./data-desc.ts";
export * from "./dims.ts";
export * from "./errors.ts";
export * from "./slices.ts";
export * from "./strides.ts";
export * from "./types.ts";
