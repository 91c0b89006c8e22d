/** Rewrites big-endian items of 1, 2, 4 or 8 bytes in this machine's order. Floats move as bits, so NaNs survive. */
export function fromBigEndian(buffer: ArrayBuffer, itemSize: number): void {
  const view = new DataView(buffer);
  if (itemSize === 2) {
    const items = new Uint16Array(buffer);
    for (let i = 0; i < items.length; i++) items[i] = view.getUint16(2 * i);
  } else if (itemSize === 4) {
    const items = new Uint32Array(buffer);
    for (let i = 0; i < items.length; i++) items[i] = view.getUint32(4 * i);
  } else if (itemSize === 8) {
    const items = new BigUint64Array(buffer);
    for (let i = 0; i < items.length; i++) items[i] = view.getBigUint64(8 * i);
  }
}
