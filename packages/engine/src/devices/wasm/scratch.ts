// The compiled kernels, and the small memory that they work in.
// Arrays never live there, so it needs no allocator and nothing in it has to be freed.
import { emitWasm, type Kernel, limits } from "@ndkit/kernels";
import { outOfMemory } from "@ndkit/primitives/internal";

/** What kernels may call: `Math`, and the one function of libm that JavaScript spells as an operator. */
const library = Object.assign(Object.create(Math), { fmod: (a: number, b: number) => a % b });

const PAGE_BYTES = 65536;
/** A memory cannot shrink, so a job that needs more than this, as for a large table, gets one of its own. */
const MAX_KEPT_BYTES = 16 * 2 ** 20;
/** Kernels compute addresses as int32. */
const MAX_BYTES = 2 ** 31;

type CompiledKernel = (...parameters: number[]) => void;

const modules = new WeakMap<Kernel, WebAssembly.Module>();

function wordsOf({ buffer }: WebAssembly.Memory) {
  return { uint8: new Uint8Array(buffer), uint16: new Uint16Array(buffer), int32: new Int32Array(buffer) };
}

export class Scratch {
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #compiled = new Map<Kernel, CompiledKernel>();
  /** The whole memory, as each type of word. */
  words = wordsOf(this.#memory);

  growTo(bytes: number): this {
    const missing = bytes - this.words.uint8.length;
    if (missing <= 0) return this;
    try {
      this.#memory.grow(Math.ceil(missing / PAGE_BYTES));
    } catch (cause) {
      throw outOfMemory("WebAssembly", bytes, cause);
    }
    this.words = wordsOf(this.#memory);
    return this;
  }

  compile(kernel: Kernel): CompiledKernel {
    let compiled = this.#compiled.get(kernel);
    if (compiled === undefined) {
      const module = modules.get(kernel) ?? new WebAssembly.Module(emitWasm(kernel));
      modules.set(kernel, module);
      const imports = { env: { memory: this.#memory }, Math: library };
      compiled = new WebAssembly.Instance(module, imports).exports.run as CompiledKernel;
      this.#compiled.set(kernel, compiled);
    }
    return compiled;
  }
}

let kept: Scratch | undefined;

/** A scratch of at least `bytes`, for one job. */
export function getScratch(bytes: number): Scratch {
  if (bytes > MAX_BYTES) throw outOfMemory("WebAssembly", bytes);
  if (bytes > MAX_KEPT_BYTES) return new Scratch().growTo(bytes);
  kept ??= new Scratch();
  return kept.growTo(bytes);
}

/** Places regions of these sizes one after another, on cache lines. The first line is where kernels report failure. */
export function placeRegions(sizes: readonly number[]): { addresses: number[]; bytes: number } {
  const { CACHE_LINE } = limits;
  let end: number = CACHE_LINE;
  const addresses = sizes.map((bytes) => {
    const address = end;
    end += Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
    return address;
  });
  return { addresses, bytes: end };
}
