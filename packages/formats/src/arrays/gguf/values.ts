// The metadata of a GGUF file: keys, each with a type code and a value of that type.
import { describe, LimitError } from "@ndkit/primitives";
import type { Cursor } from "./cursor.ts";
import { decodeStrings } from "./strings.ts";

/** A value of a GGUF file's metadata. Integers of 64 bits are bigints. */
export type GgufValue = number | bigint | boolean | string | GgufValue[];

/** The largest vocabularies take 1.3 million. Each costs the heap more than it costs the file. */
const MAX_VALUES = 4_000_000;
const MAX_KEYS = 100_000;
const MAX_DEPTH = 16;
const MAX_EAGER_VALUES = 1000;

const STRING = 8;
const LIST = 9;

type ScalarReader = [bytes: number, get: (view: DataView, at: number, isLittleEndian: boolean) => GgufValue];

/** By type code. */
const scalars: Partial<Record<number, ScalarReader>> = {
  0: [1, (view, at) => view.getUint8(at)],
  1: [1, (view, at) => view.getInt8(at)],
  2: [2, (view, at, order) => view.getUint16(at, order)],
  3: [2, (view, at, order) => view.getInt16(at, order)],
  4: [4, (view, at, order) => view.getUint32(at, order)],
  5: [4, (view, at, order) => view.getInt32(at, order)],
  6: [4, (view, at, order) => view.getFloat32(at, order)],
  7: [1, (view, at) => view.getUint8(at) !== 0],
  10: [8, (view, at, order) => view.getBigUint64(at, order)],
  11: [8, (view, at, order) => view.getBigInt64(at, order)],
  12: [8, (view, at, order) => view.getFloat64(at, order)],
};

/** Gives values whose bytes have been read and checked. */
type Decoding = () => GgufValue[];

/**
 * A long list is decoded when it is first asked for. Llama 3's vocabulary would take several times as long as all the
 * rest of opening its file.
 */
export type Metadata = Map<string, GgufValue | Decoding>;

export async function readMetadata(cursor: Cursor, keys: number): Promise<Metadata> {
  const { reader, isLittleEndian } = cursor;
  const tooMany = (limit: string) =>
    new LimitError(`${reader.place(cursor.position)}: GGUF metadata may have ${limit}, but this has more`);
  let [valuesLeft, listsLeft] = [MAX_VALUES, MAX_KEYS];

  async function readType(what: string): Promise<number> {
    const type = await cursor.uint32(`the type of ${what}`);
    if (type === STRING || type === LIST || scalars[type]) return type;
    throw reader.error(`expected a type code from 0 to 12 for ${what}, found ${type}`, cursor.position - 4);
  }

  async function readValues(type: number, count: number, what: string, depth: number): Promise<Decoding> {
    valuesLeft -= count;
    if (valuesLeft < 0) throw tooMany(`${MAX_VALUES} values`);
    if (type === STRING) {
      const runs = await cursor.takeStrings(count, what);
      return () => decodeStrings(runs, count, isLittleEndian);
    }
    if (type === LIST) {
      listsLeft -= count;
      if (listsLeft < 0) throw tooMany(`${MAX_KEYS} lists`);
      if (depth === MAX_DEPTH) throw tooMany(`${MAX_DEPTH} levels of lists`);
      const lists: Decoding[] = [];
      while (lists.length < count) {
        const inner = await readType(what);
        lists.push(await readValues(inner, await cursor.count(`the length of ${what}`), what, depth + 1));
      }
      return () => lists.map((decode) => decode());
    }
    const [bytes, get] = scalars[type] as ScalarReader;
    const view = await cursor.take(count * bytes, what);
    return () => Array.from({ length: count }, (_, i) => get(view, i * bytes, isLittleEndian));
  }

  if (keys > MAX_KEYS) throw tooMany(`${MAX_KEYS} keys`);
  const metadata: Metadata = new Map();
  while (metadata.size < keys) {
    const [{ position }, before] = [cursor, valuesLeft];
    const key = await cursor.name("a key");
    const what = describe(key);
    if (metadata.has(key)) throw reader.error(`expected distinct keys, found ${what} twice`, position);
    const decode = await readValues(await readType(what), 1, what, 0);
    metadata.set(key, before - valuesLeft > MAX_EAGER_VALUES ? decode : decode()[0]);
  }
  return metadata;
}

/** An object of the metadata, in which a long list is a getter. */
export function toRecord(metadata: Metadata): Record<string, GgufValue> {
  const record = Object.fromEntries(metadata) as Record<string, GgufValue>;
  for (let [key, value] of metadata) {
    if (typeof value !== "function") continue;
    Object.defineProperty(record, key, {
      get() {
        if (typeof value === "function") [value] = value();
        return value;
      },
      set(other) {
        value = other;
      },
    });
  }
  return record;
}
