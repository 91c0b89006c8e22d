// GGUF's strings: a length in eight bytes, then UTF-8.

/** The size of a count, or of a string's length. */
export const COUNT_BYTES = 8;

/** It is rounded past 2^53, which is beyond every limit. */
export function countAt(view: DataView, at: number, isLittleEndian: boolean): number {
  const low = view.getUint32(isLittleEndian ? at : at + 4, isLittleEndian);
  return low + 2 ** 32 * view.getUint32(isLittleEndian ? at + 4 : at, isLittleEndian);
}

/**
 * Strings are joined by zeros and decoded many at once, which is several times quicker than one by one. Bytes that are
 * not UTF-8 are replaced: a vocabulary may have pieces of characters, and its model is none the worse.
 *
 * @param runs Each is some whole strings, and they are `count` in all.
 */
export function decodeStrings(runs: readonly DataView[], count: number, isLittleEndian: boolean): string[] {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const joined = new Uint8Array(runs.reduce((most, { byteLength }) => Math.max(most, byteLength), 0));
  const strings = new Array<string>(count);
  let [made, length] = [0, 0];
  function flush(): void {
    if (length === 0) return;
    for (const text of decoder.decode(joined.subarray(0, length - 1)).split("\0")) strings[made++] = text;
    length = 0;
  }
  for (const run of runs) {
    const bytes = new Uint8Array(run.buffer, run.byteOffset, run.byteLength);
    for (let at = 0; at < bytes.length; ) {
      const start = at + COUNT_BYTES;
      at = start + countAt(run, at, isLittleEndian);
      let [from, to] = [start, length];
      while (from < at && bytes[from] !== 0) joined[to++] = bytes[from++];
      if (from === at) {
        joined[to] = 0;
        length = to + 1;
      } else {
        flush();
        strings[made++] = decoder.decode(bytes.subarray(start, at));
      }
    }
    flush();
  }
  return strings;
}
