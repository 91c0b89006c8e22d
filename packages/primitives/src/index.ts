export * from "./arguments.ts";
export { describe } from "./describe.ts";
export * from "./dtypes/floats.ts";
export * from "./dtypes/mxnet-codes.ts";
export * from "./dtypes/promotion.ts";
export * from "./dtypes/table.ts";
export * from "./errors.ts";
export * from "./scalars/complex.ts";
export * from "./scalars/ordered.ts";
