// The WebAssembly memory in which passes run: the direction's signs, one plan's table and two buffers.
import { BackendError } from "@ndkit/ndarray";
import type { Sign } from "../lanes/lanes.ts";
import { emitPass, ITEM_BYTES, type Pass } from "./pass.ts";

const PAGE_BYTES = 65536;
const CACHE_LINE = 64;
/** Buffers a power of two apart would compete for the same few places in the cache. */
const SKEW_BYTES = 2048 + CACHE_LINE;

export const SIGNS_ADDRESS = 0;
export const TABLE_ADDRESS = CACHE_LINE;

export class Workspace {
  readonly #memory: WebAssembly.Memory;
  readonly #passes = new Map<number, Pass>();
  readonly #realPasses = new Map<number, Pass>();
  #loadedLength = 0;
  #tableEnd = TABLE_ADDRESS;
  /** The whole memory. It is valid until the next `prepare`. */
  parts = new Float64Array();

  constructor() {
    if (typeof WebAssembly === "undefined") throw new BackendError("fft: this runtime has no WebAssembly");
    this.#memory = new WebAssembly.Memory({ initial: 0 });
  }

  /** Sets up for transforms of one length, and returns the addresses of two buffers of `items` each. */
  prepare(length: number, tableFor: () => Float64Array, items: number): number[] {
    if (length !== this.#loadedLength) {
      const table = tableFor();
      this.#growTo(TABLE_ADDRESS + table.byteLength);
      this.parts.set(table, TABLE_ADDRESS / 8);
      this.#loadedLength = length;
      this.#tableEnd = TABLE_ADDRESS + Math.ceil(table.byteLength / CACHE_LINE) * CACHE_LINE;
    }
    const second = this.#tableEnd + items * ITEM_BYTES + SKEW_BYTES;
    this.#growTo(second + items * ITEM_BYTES);
    return [this.#tableEnd, second];
  }

  /** Chooses the direction of the passes that follow. */
  setSign(sign: Sign): void {
    this.parts[SIGNS_ADDRESS / 8] = sign > 0 ? -0 : 0;
    this.parts[SIGNS_ADDRESS / 8 + 1] = sign > 0 ? 0 : -0;
  }

  pass(radix: number, isReal: boolean): Pass {
    const passes = isReal ? this.#realPasses : this.#passes;
    let pass = passes.get(radix);
    if (pass === undefined) {
      const module = new WebAssembly.Module(emitPass(radix, isReal));
      pass = new WebAssembly.Instance(module, { env: { memory: this.#memory } }).exports.run as Pass;
      passes.set(radix, pass);
    }
    return pass;
  }

  #growTo(bytes: number): void {
    if (bytes <= this.parts.byteLength) return;
    this.#memory.grow(Math.ceil((bytes - this.parts.byteLength) / PAGE_BYTES));
    this.parts = new Float64Array(this.#memory.buffer);
  }
}
