// What every kind of source is reduced to. Formats read it through a ByteReader.
import { checkCanAllocate, type Storage } from "@ndkit/engine";
import { outOfMemory } from "@ndkit/primitives/internal";

/** Large enough that a call costs little beside its bytes, and small enough to stay in the cache. */
export const CHUNK_BYTES = 2 ** 18;

/** A run of memory, such as a typed array. On Node 20 it may be longer than a Uint8Array can be. */
export interface Region {
  readonly buffer: ArrayBufferLike;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/** The memory of a buffer, a typed array or a DataView. */
export function regionOf(value: unknown): Region | undefined {
  if (ArrayBuffer.isView(value)) return value;
  // By tag, since `instanceof` fails for buffers from another realm.
  if (!/^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value))) return undefined;
  const buffer = value as ArrayBufferLike;
  return { buffer, byteOffset: 0, byteLength: buffer.byteLength };
}

/** Up to `count` of a region's bytes, from `start` on. */
export function bytesOf(
  { buffer, byteOffset, byteLength }: Region,
  start: number,
  count: number,
): Uint8Array {
  return new Uint8Array(buffer, byteOffset + start, Math.min(count, byteLength - start));
}

/** @throws `LimitError` if the machine or the runtime cannot hold them. */
export function newBytes(label: string, count: number): Uint8Array<ArrayBuffer> {
  checkCanAllocate(label, count);
  try {
    return new Uint8Array(count);
  } catch (cause) {
    throw outOfMemory(label, count, cause);
  }
}

/** How far the reading has come, in the source's own bytes: for gzip, the compressed ones. */
export interface Progress {
  /** How many bytes have been read so far. */
  readonly bytesRead: number;
  /** Undefined for a stream. */
  readonly totalBytes: number | undefined;
}

export interface Input {
  /** What errors begin with: the operation, then the file's name. */
  readonly label: string;
  /** The number of bytes in all, if that is known in advance. It is whenever `canSeek`. */
  readonly size?: number;
  readonly canSeek?: boolean;
  /** Whether it has a path, such as /dev/stdin, that would not give the same bytes again. */
  readonly isPipe?: boolean;
  /** Differs once the file has changed. Without one, nothing shows that a second pass reads the same bytes. */
  readonly version?: string;
  /** Once it aborts, reading throws its reason. */
  readonly signal?: AbortSignal;
  /**
   * Some bytes from `position` on, or undefined at the end. Unless `canSeek`, the position is always where
   * the last chunk ended. If the input cannot seek, the next call may overwrite the chunk.
   *
   * @param scratch Gives memory of the reader's own, for an input that has to put the bytes somewhere.
   * @param wanted How many bytes are likely to be read from here, for an input that has to order them.
   */
  chunkAt(position: number, scratch: () => Uint8Array, wanted: number): Promise<Uint8Array | undefined>;
  /** Fills `target` with no copy in between, and says how many bytes there were for it. */
  readInto?(target: Region, position: number): Promise<number>;
  /** Some of its bytes, mapped into memory, where that can be done. No byte may be mapped twice. */
  map?(position: number, count: number): Storage | undefined;
  /** Given by an input whose bytes are not the source's own. */
  progress?(): Progress;
  close(): Promise<unknown>;
}
