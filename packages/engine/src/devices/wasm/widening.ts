// Casts a block that lies in the scratch, gaps and all, so that the copy has the same strides.
import { castKernel, WASM_PRODUCT_TILE, WASM_TILE_PADDING } from "@ndkit/kernels";
import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { moduleFor } from "./modules.ts";
import type { Port } from "./port.ts";
import type { Regions, Scratch } from "./scratch.ts";

export class Widening {
  readonly #module: WebAssembly.Module;
  /** What the kernel is told, and where. */
  readonly #list: readonly number[];
  readonly #listAt: number;
  readonly #firstItemAt: number;

  /** @param place That of the block's first item, as `port` counts it. */
  constructor(
    from: NumericDType,
    to: NumericDType,
    { items, lead, itemSize }: Port,
    place: number,
    regions: Regions,
  ) {
    const size = dtypeInfo[to].itemSize;
    const links = [{ kernel: castKernel(from, to), values: [0] }];
    this.#module = moduleFor(
      { template: "chain", inputs: [from], outputs: [to], links, stored: [1] },
      { depth: 1, spacings: ["dense", "dense"] },
    );
    const target = regions.add((items + WASM_TILE_PADDING) * size + WASM_PRODUCT_TILE.bytes);
    this.#list = [items, (place - lead) * itemSize, itemSize, target, size];
    this.#listAt = regions.add(4 * this.#list.length);
    this.#firstItemAt = target + lead * size;
  }

  /** Gives the address of the copy's first item. */
  run(scratch: Scratch): number {
    scratch.words.int32.set(this.#list, this.#listAt / 4);
    scratch.instantiate(this.#module)(this.#listAt, 0);
    return this.#firstItemAt;
  }
}
