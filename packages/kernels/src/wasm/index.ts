// The WebAssembly emitter, which runs at a kernel's first use.
import type { GemmKernel, QuantizedKernel, ReduceKernel, ScanKernel } from "../language/templates.ts";
import { buildChain, type Chain } from "./chain.ts";
import type { Nest } from "./nest.ts";
import { buildProduct } from "./product.ts";
import { buildQuantized } from "./quantized.ts";
import { buildReduce, buildScan } from "./reduce.ts";

export { type Chain, passOf, WASM_FAILURE_ADDRESS } from "./chain.ts";
export { type Nest, type Spacing, WASM_TILE_PADDING } from "./nest.ts";
export { WASM_PRODUCT_TILE } from "./product.ts";
export { profileOf } from "./profile.ts";
export { WASM_STRIPE } from "./quantized.ts";

const builders = {
  chain: buildChain,
  reduce: buildReduce,
  scan: buildScan,
  product: buildProduct,
  quantized: buildQuantized,
};

/** What one module is made from. */
export type WasmSource =
  [kernel: Chain | ReduceKernel | ScanKernel, nest: Nest] | [kernel: GemmKernel | QuantizedKernel];

/**
 * A module that imports `env.memory` and `Math`, and exports the kernel as `run`. Its parameters are integers, and
 * strides count bytes.
 *
 * - A chain, reduce or scan kernel takes the address of a list of int32s, and the position of its first item. The list
 *   has the length of each axis, and then for each operand its address and its stride along each axis. A table has its
 *   length in place of its strides.
 * - A product kernel takes `rows, depth, columns`, then `a` and `b`, each with its two strides, `c` with that of its
 *   rows, the address of room for a panel, and `update`. It replaces `c` with `a × b` if that is 0, and otherwise adds
 *   or subtracts it.
 * - A quantised kernel takes `rows, depth, columns`, then the float32 rows, padded to whole stripes, or 0 if they have been
 *   rounded already. Then come the place of their stripes and how many each row has, the blocks with the stride of their
 *   rows, and `c` with that of its own.
 */
export function emitWasm(...source: WasmSource): Uint8Array<ArrayBuffer> {
  const [kernel, nest] = source;
  return builders[kernel.template](kernel as never, nest as never).toModule();
}
