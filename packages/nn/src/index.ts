export * from "./activations.ts";
export * from "./normalization.ts";
export * from "./one-hot.ts";
export * from "./resize/resize.ts";
export * from "./softmax.ts";
