// The FFT's kernels, for the package that plans transforms.
export { fftKernels } from "./catalogue.ts";
export { type FftKernel, ITEM_BYTES } from "./language.ts";
export { MAX_RADIX, rootsOfPass, UNROLLED_RADICES } from "./passes.ts";
export { FINE_ROOTS } from "./steps.ts";
export { emitFftWasm, fftWorkBytes } from "./wasm.ts";
