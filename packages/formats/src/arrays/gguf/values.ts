// The metadata of a GGUF file: keys, each with a type code and a value of that type.
import { describe, LimitError } from "@ndkit/primitives";
import type { Cursor } from "./cursor.ts";

/** A value of a GGUF file's metadata. Integers of 64 bits are bigints. */
export type GgufValue = number | bigint | boolean | string | GgufValue[];

/** The largest vocabularies take 1.3 million. Each costs the heap more than it costs the file. */
const MAX_VALUES = 4_000_000;
const MAX_KEYS = 100_000;
const MAX_DEPTH = 16;

const STRING = 8;
const LIST = 9;

type Scalar = [bytes: number, get: (view: DataView, at: number, isLittleEndian: boolean) => GgufValue];

/** By type code. */
const scalars: Partial<Record<number, Scalar>> = {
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

export async function readMetadata(cursor: Cursor, keys: number): Promise<Map<string, GgufValue>> {
  const { reader } = cursor;
  const tooMany = (limit: string) =>
    new LimitError(`${reader.place(cursor.position)}: GGUF metadata may have ${limit}, but this has more`);
  let valuesLeft = MAX_VALUES;

  async function readType(what: string): Promise<number> {
    const type = await cursor.uint32(`the type of ${what}`);
    if (type === STRING || type === LIST || scalars[type]) return type;
    throw reader.error(`expected a type code from 0 to 12 for ${what}, found ${type}`, cursor.position - 4);
  }

  async function readValues(type: number, count: number, what: string, depth: number): Promise<GgufValue[]> {
    valuesLeft -= count;
    if (valuesLeft < 0) throw tooMany(`${MAX_VALUES} values`);
    if (type === STRING) return cursor.strings(count, what);
    const values: GgufValue[] = [];
    if (type === LIST) {
      if (depth === MAX_DEPTH) throw tooMany(`${MAX_DEPTH} levels of lists`);
      while (values.length < count) {
        const inner = await readType(what);
        values.push(await readValues(inner, await cursor.count(`the length of ${what}`), what, depth + 1));
      }
    } else {
      const [bytes, get] = scalars[type] as Scalar;
      const first = await cursor.take(count * bytes, what);
      const { view, isLittleEndian } = cursor;
      for (let i = 0; i < count; i++) values.push(get(view, first + i * bytes, isLittleEndian));
    }
    return values;
  }

  if (keys > MAX_KEYS) throw tooMany(`${MAX_KEYS} keys`);
  const metadata = new Map<string, GgufValue>();
  while (metadata.size < keys) {
    const { position } = cursor;
    const key = await cursor.name("a key");
    const what = describe(key);
    if (metadata.has(key)) throw reader.error(`expected distinct keys, found ${what} twice`, position);
    const [value] = await readValues(await readType(what), 1, what, 0);
    metadata.set(key, value);
  }
  return metadata;
}
