// The memory that kernels work in. Arrays never live there, so it needs no allocator and nothing in it has to be freed.
import { limits } from "@ndkit/kernels";
import { outOfMemory, roundUp } from "@ndkit/primitives/internal";

/** What kernels may call: `Math`, and the one function of libm that JavaScript spells as an operator. */
const library = Object.assign(Object.create(Math), { fmod: (a: number, b: number) => a % b });

const PAGE_BYTES = 65536;
/** A memory cannot shrink, so a job that needs more than this, as for a large table, gets one of its own. */
export const MAX_KEPT_BYTES = 16 * 2 ** 20;
/** Kernels compute addresses as int32. */
const MAX_BYTES = 2 ** 31;

type CompiledKernel = (...parameters: number[]) => void;

function wordsOf({ buffer }: WebAssembly.Memory) {
  return { uint8: new Uint8Array(buffer), uint16: new Uint16Array(buffer), int32: new Int32Array(buffer) };
}

export class Scratch {
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #instances = new WeakMap<WebAssembly.Module, CompiledKernel>();
  /** Saves the bytes of the job that paused last, if no other has used the memory since. */
  #evict: (() => void) | undefined;
  /** The whole memory, as each type of word. Growing replaces these. */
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

  /** A module's kernel, bound to this memory. */
  instantiate(module: WebAssembly.Module): CompiledKernel {
    let run = this.#instances.get(module);
    if (run === undefined) {
      const imports = { env: { memory: this.#memory }, Math: library };
      run = new WebAssembly.Instance(module, imports).exports.run as CompiledKernel;
      this.#instances.set(module, run);
    }
    return run;
  }

  /** Comes before a job's first write. */
  claim(): this {
    this.#evict?.();
    this.#evict = undefined;
    return this;
  }

  /** Yields to other jobs, and then has its first `bytes` as they were. */
  *pause(bytes: number): Generator<void, void> {
    let saved: Uint8Array | undefined;
    this.#evict = () => {
      saved = this.words.uint8.slice(0, bytes);
    };
    yield;
    if (saved === undefined) this.#evict = undefined;
    else this.claim().words.uint8.set(saved);
  }
}

let kept: Scratch | undefined;

/** A scratch of at least `bytes`, for one job. */
export function getScratch(bytes: number): Scratch {
  if (bytes > MAX_BYTES) throw outOfMemory("WebAssembly", bytes);
  if (bytes > MAX_KEPT_BYTES) return new Scratch().growTo(bytes);
  kept ??= new Scratch();
  return kept.growTo(bytes).claim();
}

/** Leaves the kept memory to the collector, once any job that has paused in it is done. */
export function dropScratch(): void {
  kept = undefined;
}

export function isKept(scratch: Scratch): boolean {
  return scratch === kept;
}

export const wholeLines = (bytes: number) => roundUp(bytes, limits.CACHE_LINE);

/** Places regions one after another, on cache lines. The first line is where kernels report failure. */
export class Regions {
  bytes: number = limits.CACHE_LINE;

  /** Gives its address. */
  add(bytes: number): number {
    const address = this.bytes;
    this.bytes += wholeLines(bytes);
    return address;
  }
}
