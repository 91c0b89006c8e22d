// ../quantized.test.ts compares the block formats with llama.cpp's own Python package.
export const notInNumPy = ["quantize"];

export const cases = {};
