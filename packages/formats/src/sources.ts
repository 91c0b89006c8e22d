// Turns whatever a caller may read from into chunks of bytes.
import { ArgumentError, describe } from "@ndkit/primitives";
import { FileError } from "./errors.ts";
import { openFile } from "./files.ts";
import type { Chunks } from "./reader.ts";

/** A path, a `file:` URL, bytes, a Blob, a web stream, or an async iterable such as a Node stream. */
export type Source =
  | string
  | URL
  | ArrayBufferLike
  | ArrayBufferView
  | Blob
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>;

/** Chunks are kept small, since peeking copies one. */
const CHUNK_BYTES = 2 ** 20;

function asBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // By tag, since `instanceof` fails for buffers from another realm.
  const isBuffer = /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));
  return isBuffer ? new Uint8Array(value as ArrayBufferLike) : undefined;
}

function openBytes(label: string, bytes: Uint8Array): Chunks {
  let position = 0;
  return {
    label,
    size: bytes.length,
    async next() {
      const chunk = bytes.subarray(position, position + CHUNK_BYTES);
      position += chunk.length;
      return chunk.length > 0 ? chunk : undefined;
    },
    async close() {},
  };
}

function openIterator(label: string, iterator: AsyncIterator<unknown>): Chunks {
  return {
    label,
    async next() {
      const { done, value } = await iterator.next().catch((cause) => {
        throw new FileError(`${label}: cannot be read: ${cause?.message ?? cause}`, { cause });
      });
      if (done) return undefined;
      const chunk = asBytes(value);
      if (chunk !== undefined) return chunk;
      throw new ArgumentError(`${label}: expected chunks of bytes, received ${describe(value)}`);
    },
    close: async () => iterator.return?.(),
  };
}

function openStream(label: string, stream: ReadableStream): Chunks {
  if (stream.locked) throw new ArgumentError(`${label}: is locked, since something else is reading it`);
  // Not every browser can iterate over a stream.
  const reader = stream.getReader();
  return { ...openIterator(label, { next: () => reader.read() }), close: () => reader.cancel() };
}

/** @throws {@link FileError} if a file cannot be opened, and `ArgumentError` if `source` is not one. */
export async function openSource(op: string, source: Source): Promise<Chunks> {
  if (typeof source === "string" || source instanceof URL) return openFile(op, source);
  const bytes = asBytes(source);
  if (bytes !== undefined) return openBytes(`${op}: the bytes`, bytes);
  if (source instanceof Blob) {
    const name = source instanceof File ? JSON.stringify(source.name) : "the Blob";
    return { ...openStream(`${op}: ${name}`, source.stream()), size: source.size };
  }
  if (source instanceof ReadableStream) return openStream(`${op}: the stream`, source);
  if (Symbol.asyncIterator in Object(source)) {
    return openIterator(`${op}: the stream`, (source as AsyncIterable<unknown>)[Symbol.asyncIterator]());
  }
  throw new ArgumentError(
    `${op}: expected a path, a file URL, bytes, a Blob or a stream, received ${describe(source)}`,
  );
}
