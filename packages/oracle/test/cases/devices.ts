// Nothing in NumPy is a device. ../gpu.test.ts runs the other cases on it.
export const cases = {};
export const notInNumPy = ["webgpu"];
