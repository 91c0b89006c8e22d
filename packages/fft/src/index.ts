export * from "./frequencies.ts";
export type { FftnOptions, FftOptions, Norm } from "./options.ts";
export * from "./transforms.ts";
