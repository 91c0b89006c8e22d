// WebAssembly as a device. Arrays never live in its memory, which could not be collected, so kernels work on copies.
import type { Device } from "../device.ts";
import { walkJob } from "../walk.ts";
import { directCopyJob } from "./copy.ts";
import { gemmJob } from "./matmul.ts";
import { sortJob } from "./sort.ts";
import { TileJob } from "./tiles.ts";

/** Larger than the native tile, since each copy in and out has a fixed cost. */
const TILE_ITEMS = 8192;
const PROGRAM_ITEMS = 16 * TILE_ITEMS;

export function wasmDevice(reason: string): Device {
  return {
    info: { name: "wasm", isa: "simd128", threads: 1, reason },
    tileItems: ({ slots }) => Math.min(TILE_ITEMS, Math.ceil(PROGRAM_ITEMS / slots.length / 64) * 64),
    multipliesColumns: false,
    tiles: (geometry) => directCopyJob(geometry) ?? new TileJob(geometry),
    gemm: gemmJob,
    gather: walkJob,
    sort: sortJob,
  };
}
