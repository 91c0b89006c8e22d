// WebAssembly as a device. Arrays never live in its memory, which could not be collected, so kernels work on copies.
import type { HostDevice } from "../device.ts";
import { walkJob } from "../walk.ts";
import { directCopyJob } from "./copy.ts";
import { gemmJob } from "./matmul.ts";
import { quantizedJob } from "./quantized.ts";
import { sortJob } from "./sort.ts";
import { TileJob } from "./tiles.ts";

/** Larger than the native tile, since each copy in and out has a fixed cost. */
const TILE_ITEMS = 8192;
/** A long program takes half, to keep its operands in the cache. */
const LONG_PROGRAM_STEPS = 8;

export function wasmDevice(reason: string): HostDevice {
  return {
    name: "cpu",
    info: { name: "wasm", isa: "simd128", threads: 1, reason },
    tileItems: ({ steps }) => (steps.length < LONG_PROGRAM_STEPS ? TILE_ITEMS : TILE_ITEMS / 2),
    multipliesColumns: false,
    tiles: (geometry) => directCopyJob(geometry) ?? new TileJob(geometry),
    gemm: gemmJob,
    quantizedGemm: quantizedJob,
    gather: walkJob,
    sort: sortJob,
  };
}
