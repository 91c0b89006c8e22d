export * from "./arguments.ts";
export * from "./complex.ts";
export * from "./dtypes.ts";
export * from "./errors.ts";
export * from "./floats.ts";
export * from "./mxnet-codes.ts";
export * from "./promotion.ts";
export * from "./scalars.ts";
