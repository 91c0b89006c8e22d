// The FFI library. It is loaded at first use, so that a program without pointers neither pays for it nor needs it.
import modules from "node:module";
import type Koffi from "koffi";
import { LibraryError } from "./errors.ts";

/** Only 64-bit machines are supported, and all of koffi's are little-endian. */
export const POINTER_SIZE = 8;

/** What a thread usually has. koffi's own stacks are so small that ordinary C overflows them. */
export const STACK_BYTES = 8 * 2 ** 20;

/** The files of koffi, and of the package that has its binary. */
const KOFFI_FILE = /node_modules[\\/](koffi|@koromix[\\/]koffi-[\w-]+)[\\/]/;

/** Spelt so that file tracers follow it and bundlers do not, like the search for the binary in @ndkit/native. */
function requireKoffi(): typeof Koffi {
  const require = modules.createRequire(import.meta.filename ?? __filename);
  try {
    return require("koffi");
  } catch (cause) {
    throw new LibraryError(
      `pointers need the package koffi, which cannot be loaded on ${process.platform}-${process.arch}: ` +
        (cause as Error).message.split("\n")[0],
      { cause },
    );
  }
}

/** A second instance of koffi, which nothing else has. */
function requireUnshared(): typeof Koffi {
  const { cache } = modules.createRequire(process.execPath);
  const evict = () => {
    const modules = Object.entries(cache).filter(([path]) => KOFFI_FILE.test(path));
    for (const [path] of modules) delete cache[path];
    return Object.fromEntries(modules);
  };
  const shared = evict();
  try {
    return requireKoffi();
  } finally {
    evict();
    Object.assign(cache, shared);
  }
}

/** It fails if the program has already used this instance, which fixes its settings. */
function enlargeStacks(library: typeof Koffi): boolean {
  try {
    library.config({ sync_stack_size: STACK_BYTES, async_stack_size: STACK_BYTES });
    return true;
  } catch {
    return false;
  }
}

/** Pointers reach C's memory through buffers that are put over it. Nothing reads this one. */
function checkExternalBuffers(library: typeof Koffi): void {
  try {
    library.view(8n, 1);
  } catch (cause) {
    throw new LibraryError(
      "pointers need ArrayBuffers over C's memory, which this runtime forbids, as Electron does; use them in a Node process",
      { cause },
    );
  }
}

/** The instance that the program itself uses, if that is not the one used here. */
export let programsKoffi: typeof Koffi | undefined;

function load(): typeof Koffi {
  const library = requireKoffi();
  if (library.sizeof("void *") !== POINTER_SIZE) {
    throw new LibraryError(`pointers need a 64-bit machine, but this is ${process.arch}`);
  }
  checkExternalBuffers(library);
  if (enlargeStacks(library)) return library;
  const unshared = requireUnshared();
  // A runtime that ignores `require.cache` gives the same one again.
  if (!enlargeStacks(unshared)) return library;
  programsKoffi = library;
  return unshared;
}

let loaded: typeof Koffi | undefined;

export function koffi(): typeof Koffi {
  loaded ??= load();
  return loaded;
}

/** Bytes as koffi takes them. A view keeps its buffer alive during the call, which an address would not. */
export type Bytes = bigint | ArrayBufferView;

interface Libc {
  calloc(count: number, size: number): bigint | null;
  free(address: bigint): void;
  memmove(target: Bytes, source: Bytes, size: number): void;
  memset(target: Bytes, byte: number, size: number): void;
  strnlen(text: Bytes, most: number): number;
}

let functions: Libc | undefined;

export function libc(): Libc {
  if (functions !== undefined) return functions;
  const library = koffi().load(process.platform === "win32" ? "ucrtbase.dll" : null);
  functions = {
    calloc: library.func("void *calloc(size_t, size_t)"),
    free: library.func("void free(void *)"),
    memmove: library.func("void *memmove(void *, const void *, size_t)"),
    memset: library.func("void *memset(void *, int, size_t)"),
    strnlen: library.func("size_t strnlen(const void *, size_t)"),
  };
  return functions;
}
