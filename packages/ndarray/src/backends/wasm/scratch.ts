// The compiled kernels, and the small memory that they work in.
// Arrays never live there, so it needs no allocator and nothing in it has to be freed.
import { emitWasm, type Kernel } from "@ndkit/kernels";
import type { DType } from "@ndkit/primitives";
import { type Words, wordFormat } from "../../engine/words.ts";

/** What kernels may call: `Math`, and the one function of libm that JavaScript spells as an operator. */
const library = Object.assign(Object.create(Math), { fmod: (a: number, b: number) => a % b });

const PAGE_BYTES = 65536;

type CompiledKernel = (...parameters: number[]) => void;

function wordsOf({ buffer }: WebAssembly.Memory) {
  return { uint8: new Uint8Array(buffer), uint16: new Uint16Array(buffer), int32: new Int32Array(buffer) };
}

class Scratch {
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #compiled = new Map<Kernel, CompiledKernel>();
  #words = wordsOf(this.#memory);

  /** Places regions of these sizes one after another, on cache lines, and returns their byte addresses. */
  reserve(sizes: readonly number[]): number[] {
    let end = 0;
    const addresses = sizes.map((bytes) => {
      const address = end;
      end += Math.ceil(bytes / 64) * 64;
      return address;
    });
    const missing = end - this.#words.uint8.length;
    if (missing > 0) {
      this.#memory.grow(Math.ceil(missing / PAGE_BYTES));
      this.#words = wordsOf(this.#memory);
    }
    return addresses;
  }

  /** The whole memory, as the words of `dtype`. It is valid until the next `reserve`. */
  words(dtype: DType): Words {
    return this.#words[wordFormat(dtype).word];
  }

  compile(kernel: Kernel): CompiledKernel {
    let compiled = this.#compiled.get(kernel);
    if (compiled === undefined) {
      const module = new WebAssembly.Module(emitWasm(kernel));
      const imports = { env: { memory: this.#memory }, Math: library };
      compiled = new WebAssembly.Instance(module, imports).exports.run as CompiledKernel;
      this.#compiled.set(kernel, compiled);
    }
    return compiled;
  }
}

let scratch: Scratch | undefined;

/** This thread's, made at first use. */
export function getScratch(): Scratch {
  scratch ??= new Scratch();
  return scratch;
}
