// Small arrays are cut from slabs, since an ArrayBuffer of their own would cost several times their arithmetic.
//
// A slab lasts as long as any array in it. Shared slabs are large, and come from the pool, so they cost next to nothing
// as long as their arrays die young. But one kept array pins a whole slab, so only so many may be alive. Beyond that,
// and wherever deaths cannot be seen, each size gets private slabs that hold just a few arrays.
import { limits } from "@ndkit/kernels";
import type { Block } from "./blocks.ts";
import { allocateBlock, allocatePlain, isRecycling, type Owner } from "./pool.ts";

export const MAX_PIECE_BYTES = 4096;

const SHARED_SLAB_BYTES = 32 * 1024;
const MAX_SHARED_BYTES = 32 * 2 ** 20;
/** Private slabs earn this share of their bytes as credit, so that a program that stops keeping arrays speeds up. */
const CREDIT_PER_PRIVATE_BYTE = 1 / 256;
/** A private slab holds two arrays, or as many as fit in this. */
const MIN_PRIVATE_SLAB_BYTES = 1024;
const ALIGNMENT = 16;
/** Up to this size, a loop is quicker than a call to `fill`. */
const MAX_LOOPED_BYTES = 512;

export class Slab {
  readonly buffer: ArrayBuffer;
  readonly owner: Owner | undefined;
  /** Where the piece that was cut last begins. */
  byteOffset: number;
  readonly #start: number;
  readonly #capacity: number;
  #used = 0;
  #words: Float64Array | undefined;

  constructor(buffer: ArrayBuffer, start: number, capacity: number, owner?: Owner) {
    this.buffer = buffer;
    this.owner = owner;
    this.byteOffset = start;
    this.#start = start;
    this.#capacity = capacity;
  }

  /** @param alignment A power of two. */
  cut(bytes: number, alignment: number): boolean {
    const from = (this.#used + alignment - 1) & -alignment;
    if (from + bytes > this.#capacity) return false;
    this.byteOffset = this.#start + from;
    this.#used = from + bytes;
    return true;
  }

  /** Zeroes the piece that was cut last. A private slab is new, and so holds zeros already. */
  clear(bytes: number): void {
    if (this.owner === undefined) return;
    this.#words ??= new Float64Array(this.buffer, this.#start, this.#capacity / 8);
    const words = this.#words;
    const from = (this.byteOffset - this.#start) >> 3;
    const to = from + ((bytes + 7) >> 3);
    if (bytes > MAX_LOOPED_BYTES) words.fill(0, from, to);
    else for (let i = from; i < to; i++) words[i] = 0;
  }
}

let shared: Slab | undefined;
const privateSlabs: (Slab | undefined)[] = [];
/** How many more bytes of shared slabs may be alive. */
let credit = MAX_SHARED_BYTES;

function refund(): void {
  credit = Math.min(credit + SHARED_SLAB_BYTES, MAX_SHARED_BYTES);
}

const abandoned = new FinalizationRegistry(refund);

function onSlabEnd({ buffer }: Block, isFree: boolean): void {
  if (isFree) refund();
  else abandoned.register(buffer, undefined);
}

function cutFromNewSlab(bytes: number, alignment: number): Slab {
  if (isRecycling() && credit >= SHARED_SLAB_BYTES) {
    credit -= SHARED_SLAB_BYTES;
    // Otherwise it would survive the collection that the allocation may force.
    shared = undefined;
    const owner = allocateBlock(SHARED_SLAB_BYTES, onSlabEnd);
    const { buffer, offset } = owner.allocation.block;
    shared = new Slab(buffer, offset, SHARED_SLAB_BYTES, owner);
    shared.cut(bytes, alignment);
    return shared;
  }
  const sizeClass = 32 - Math.clz32(bytes);
  const current = privateSlabs[sizeClass];
  if (current?.cut(bytes, ALIGNMENT)) return current;
  const piece = (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  const capacity = Math.max(2 * piece, MIN_PRIVATE_SLAB_BYTES);
  credit = Math.min(credit + capacity * CREDIT_PER_PRIVATE_BYTE, MAX_SHARED_BYTES);
  const slab = new Slab(allocatePlain(capacity), 0, capacity);
  slab.cut(bytes, ALIGNMENT);
  privateSlabs[sizeClass] = slab;
  return slab;
}

/** A slab whose `byteOffset` is that of `bytes` uninitialised ones. */
export function cutFromSlab(bytes: number): Slab {
  const alignment = bytes > limits.CACHE_LINE ? limits.CACHE_LINE : ALIGNMENT;
  return shared?.cut(bytes, alignment) ? shared : cutFromNewSlab(bytes, alignment);
}
