// The WebAssembly memory in which kernels run: their working space, one sweep's tables and two buffers.
import { emitFftWasm, fftWorkBytes, ITEM_BYTES } from "@ndkit/kernels/fft";
import { BackendError } from "@ndkit/ndarray";
import { roundUp } from "@ndkit/primitives/internal";
import { kernelAt } from "./sweep.ts";

const PAGE_BYTES = 65536;
const CACHE_LINE = 64;
/** Buffers a power of two apart would compete for the same few places in the cache. */
const SKEW_BYTES = 2048 + CACHE_LINE;

export const WORK_ADDRESS = 0;

const wholeLines = (bytes: number) => roundUp(bytes, CACHE_LINE);

type Run = (...parameters: number[]) => void;

export class Workspace {
  readonly #memory: WebAssembly.Memory;
  readonly #kernels: (Run | undefined)[] = [];
  #addresses = new WeakMap<Float64Array, number>();
  #tablesEnd = wholeLines(fftWorkBytes());
  /** The whole memory. It is valid until the next `prepare`. */
  parts = new Float64Array();

  constructor() {
    if (typeof WebAssembly === "undefined") throw new BackendError("fft: this runtime has no WebAssembly");
    this.#memory = new WebAssembly.Memory({ initial: 0 });
  }

  /** Copies the tables in, unless they are there, and returns the addresses of two buffers of `items` each. */
  prepare(tables: readonly Float64Array[], items: number): number[] {
    if (!tables.every((table) => this.#addresses.has(table))) {
      this.#addresses = new WeakMap();
      this.#tablesEnd = wholeLines(fftWorkBytes());
      for (const table of tables) if (!this.#addresses.has(table)) this.#add(table);
    }
    const second = this.#tablesEnd + items * ITEM_BYTES + SKEW_BYTES;
    this.#growTo(second + items * ITEM_BYTES);
    return [this.#tablesEnd, second];
  }

  addressOf(table: Float64Array): number {
    return this.#addresses.get(table) as number;
  }

  kernel(number: number): Run {
    let run = this.#kernels[number];
    if (run === undefined) {
      const module = new WebAssembly.Module(emitFftWasm(kernelAt(number)));
      run = new WebAssembly.Instance(module, { env: { memory: this.#memory } }).exports.run as Run;
      this.#kernels[number] = run;
    }
    return run;
  }

  #add(table: Float64Array): void {
    this.#growTo(this.#tablesEnd + table.byteLength);
    this.parts.set(table, this.#tablesEnd / 8);
    this.#addresses.set(table, this.#tablesEnd);
    this.#tablesEnd += wholeLines(table.byteLength);
  }

  #growTo(bytes: number): void {
    if (bytes <= this.parts.byteLength) return;
    this.#memory.grow(Math.ceil((bytes - this.parts.byteLength) / PAGE_BYTES));
    this.parts = new Float64Array(this.#memory.buffer);
  }
}
