// The WebAssembly emitter, which runs at a kernel's first use.
import type { Kernel } from "../language/templates.ts";
import { buildMap } from "./map.ts";
import { buildProduct } from "./product.ts";
import { features } from "./quads.ts";
import { buildReduce } from "./reduce.ts";
import { buildScan } from "./scan.ts";

export { WASM_FAILURE_ADDRESS, WASM_TILE_PADDING } from "./loops.ts";
export { WASM_PRODUCT_TILE } from "./product.ts";

const builders = { map: buildMap, reduce: buildReduce, scan: buildScan, product: buildProduct };

/**
 * A module that imports `env.memory` and `Math`, and exports the kernel as `run`, whose parameters are integers.
 *
 * - A map, reduce or scan kernel takes `outer, length, inner, first`, then the address of each input and output.
 *   `first` is the position of the tile along the middle axis. A map has that axis alone, and its last parameters
 *   are the lengths of its tables. A reduce kernel's last parameter says whether it must take items one by one.
 * - A product kernel takes `rows, depth, rowBytes, a, aRowStride, aDepthStride, b, c, rowStride, update`, with
 *   strides in bytes. It adds `a × b` to `c`, or subtracts it if `update` is negative. `b` and `c` are
 *   row-major, and share `rowStride`.
 */
export function emitWasm(kernel: Kernel): Uint8Array<ArrayBuffer> {
  const bytes = builders[kernel.template](kernel as never).toModule();
  if (!features.isRelaxed || WebAssembly.validate(bytes)) return bytes;
  features.isRelaxed = false;
  return emitWasm(kernel);
}
