export * from "./activations.ts";
export * from "./normalization.ts";
export * from "./one-hot.ts";
export * from "./resize.ts";
export * from "./softmax.ts";
