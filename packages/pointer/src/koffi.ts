// The FFI library. It is loaded at first use, so that a program without pointers neither pays for it nor needs it.
import type Koffi from "koffi";
import { LibraryError } from "./errors.ts";

/** Only 64-bit machines are supported, and all of koffi's are little-endian. */
export const POINTER_SIZE = 8;

/** What a thread usually has. koffi's own stacks are so small that ordinary C overflows them. */
const STACK_BYTES = 8 * 2 ** 20;

function load(): typeof Koffi {
  let library: typeof Koffi;
  try {
    library = process.getBuiltinModule("node:module").createRequire(import.meta.url)("koffi");
  } catch (cause) {
    throw new LibraryError(
      `pointers need the package koffi, which cannot be loaded on ${process.platform}-${process.arch}: ` +
        (cause as Error).message.split("\n")[0],
      { cause },
    );
  }
  if (library.sizeof("void *") !== POINTER_SIZE) {
    throw new LibraryError(`pointers need a 64-bit machine, but this is ${process.arch}`);
  }
  try {
    library.config({ sync_stack_size: STACK_BYTES, async_stack_size: STACK_BYTES });
  } catch {
    // The program has already used koffi itself, which fixes the settings.
  }
  return library;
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
