// Small arrays are cut from shared slabs, since an ArrayBuffer of their own would cost more than their
// arithmetic. A slab is never reused: it goes when the last array in it does. Each size has its own
// slabs, so that a long-lived scalar pins only a little memory.

export const MAX_SLAB_ITEM_BYTES = 4096;

const MIN_PIECE_BYTES = 16;
const PIECES_PER_SLAB = 32;
const MAX_SLAB_BYTES = 64 * 1024;

interface Slab {
  readonly buffer: ArrayBuffer;
  readonly memory: Float64Array;
  /** Where the piece that was cut last begins. */
  byteOffset: number;
}

const slabs: Slab[] = [];

export function cutFromSlab(bytes: number): Slab {
  const sizeClass = 32 - Math.clz32(Math.max(bytes, MIN_PIECE_BYTES) - 1);
  const piece = 1 << sizeClass;
  const slab = slabs[sizeClass];
  if (slab !== undefined && slab.byteOffset + piece < slab.memory.byteLength) {
    slab.byteOffset += piece;
    return slab;
  }
  const buffer = new ArrayBuffer(Math.min(PIECES_PER_SLAB * piece, MAX_SLAB_BYTES));
  slabs[sizeClass] = { buffer, memory: new Float64Array(buffer), byteOffset: 0 };
  return slabs[sizeClass];
}
