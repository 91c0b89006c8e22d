// WebGPU's constants. Node's package does not make them globals.

export const Usage = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, UNIFORM: 64, STORAGE: 128 } as const;
export const MAP_TO_READ = 1;
export const COMPUTE_STAGE = 4;
