// The tables that make up a length's plan, and the cache that keeps those used most recently.

const MAX_TABLES = 64;
const MAX_BYTES = 64 * 2 ** 20;

interface Entry {
  readonly kind: string;
  readonly length: number;
  readonly table: Float64Array;
}

/** The most recently used comes first. A search is short, since a program keeps to a few lengths. */
const entries: Entry[] = [];
let bytes = 0;

/** The table of this kind for this length. One that is larger than the whole cache is built every time. */
export function cachedTable(kind: string, length: number, build: () => Float64Array): Float64Array {
  for (let place = 0; place < entries.length; place++) {
    const entry = entries[place];
    if (entry.length !== length || entry.kind !== kind) continue;
    for (; place > 0; place--) entries[place] = entries[place - 1];
    entries[0] = entry;
    return entry.table;
  }
  const table = build();
  if (table.byteLength > MAX_BYTES) return table;
  entries.unshift({ kind, length, table });
  bytes += table.byteLength;
  while (entries.length > MAX_TABLES || bytes > MAX_BYTES) bytes -= (entries.pop() as Entry).table.byteLength;
  return table;
}
