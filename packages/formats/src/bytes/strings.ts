// Between strings and bytes.
import type { ByteReader } from "./reader.ts";

/** @throws {@link FormatError} unless the next `count` bytes are UTF-8. */
export async function readUtf8(reader: ByteReader, count: number, what: string): Promise<string> {
  const start = reader.position;
  const bytes = await reader.read(count, what);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw reader.error(`expected UTF-8 for ${what}, found other bytes`, start, cause);
  }
}

/** Half of a surrogate pair would be replaced, so check `isWellFormed` first. */
export function toUtf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Few enough to pass as arguments. */
const UNITS_PER_CALL = 8192;

/** A character for each number. From bytes, that is Latin-1, and how a `bytes` item is stored. */
export function fromCodePoints(units: Uint8Array | Uint32Array): string {
  if (units.length <= UNITS_PER_CALL) return Reflect.apply(String.fromCodePoint, undefined, units);
  const parts: string[] = [];
  for (let at = 0; at < units.length; at += UNITS_PER_CALL) {
    parts.push(fromCodePoints(units.subarray(at, at + UNITS_PER_CALL)));
  }
  return parts.join("");
}
