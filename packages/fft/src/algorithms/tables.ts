// The tables that make up a length's plan, and the cache that keeps those used most recently.

const MAX_TABLES = 64;
const MAX_BYTES = 64 * 2 ** 20;

/** The least recently used comes first. */
const tables = new Map<string, Float64Array>();
let bytes = 0;

/** The table of this kind for this length. One that is larger than the whole cache is built every time. */
export function cachedTable(kind: string, length: number, build: () => Float64Array): Float64Array {
  const key = `${kind} ${length}`;
  let table = tables.get(key);
  if (table === undefined) {
    table = build();
    if (table.byteLength > MAX_BYTES) return table;
    bytes += table.byteLength;
  }
  tables.delete(key);
  tables.set(key, table);
  for (const [oldKey, old] of tables) {
    if (tables.size <= MAX_TABLES && bytes <= MAX_BYTES) break;
    tables.delete(oldKey);
    bytes -= old.byteLength;
  }
  return table;
}
