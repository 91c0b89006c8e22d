export * from "./bincount.ts";
export * from "./cdist.ts";
export * from "./covariance.ts";
export * from "./histogram.ts";
export * from "./interp.ts";
export * from "./nan-reductions.ts";
export type { QuantileMethod } from "./quantile-methods.ts";
export * from "./quantiles.ts";
