// Small arrays are cut from shared slabs, since an ArrayBuffer of their own would cost more than their
// arithmetic. A slab is never reused: it goes when the last array in it does. Each size has its own
// slabs, so that a long-lived scalar pins only a little memory.

export const MAX_SLAB_ITEM_BYTES = 4096;

const MIN_PIECE_BYTES = 16;
const PIECES_PER_SLAB = 32;
const MAX_SLAB_BYTES = 64 * 1024;

const slabs: { memory: Float64Array; used: number }[] = [];

export function cutFromSlab(bytes: number): { memory: Float64Array; byteOffset: number } {
  const sizeClass = 32 - Math.clz32(Math.max(bytes, MIN_PIECE_BYTES) - 1);
  const piece = 1 << sizeClass;
  let slab = slabs[sizeClass];
  if (slab === undefined || slab.used === slab.memory.byteLength) {
    slab = { memory: new Float64Array(Math.min(PIECES_PER_SLAB * piece, MAX_SLAB_BYTES) / 8), used: 0 };
    slabs[sizeClass] = slab;
  }
  slab.used += piece;
  return { memory: slab.memory, byteOffset: slab.used - piece };
}
