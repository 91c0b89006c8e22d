// Turns whatever a caller may read from into a ByteReader.
import { ArgumentError, describe } from "@ndkit/primitives";
import { openFile } from "./files.ts";
import { gunzip, isGzip } from "./gzip.ts";
import { openResponse, openUrl } from "./http.ts";
import { bytesOf, CHUNK_BYTES, type Input, type Region, regionOf } from "./input.ts";
import { fileSystem, isLocation, locate, nameOfUrl } from "./locations.ts";
import { ByteReader } from "./reader.ts";
import { openIterator, openStream } from "./streams.ts";

/** A path, a URL, bytes, a Blob, a response, a web stream, or an async iterable such as a Node stream. */
export type Source =
  | string
  | URL
  | ArrayBufferLike
  | ArrayBufferView
  | Blob
  | Response
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>;

/**
 * A browser fetches each slice of a Blob from another process. So slices double while the reading goes
 * forward, and start small again after a jump, which may be for one short record.
 */
const MIN_SLICE_BYTES = 2 ** 14;
const MAX_SLICE_BYTES = 2 ** 22;

function openBytes(label: string, region: Region): Input {
  return {
    label,
    size: region.byteLength,
    canSeek: true,
    chunkAt: async (at) => (at < region.byteLength ? bytesOf(region, at, CHUNK_BYTES) : undefined),
    async close() {},
  };
}

function openBlob(label: string, blob: Blob): Input {
  let latest = { start: 0, bytes: new Uint8Array() };
  return {
    label,
    size: blob.size,
    canSeek: true,
    async chunkAt(at) {
      const { start, bytes } = latest;
      if (at < start || at >= start + bytes.length) {
        const grown = at >= start && at < start + 2 * bytes.length ? 2 * bytes.length : 0;
        const count = Math.min(Math.max(grown, MIN_SLICE_BYTES), MAX_SLICE_BYTES);
        latest = { start: at, bytes: new Uint8Array(await blob.slice(at, at + count).arrayBuffer()) };
      }
      return latest.bytes.length > 0 ? latest.bytes.subarray(at - latest.start) : undefined;
    },
    async close() {},
  };
}

async function openInput(op: string, source: Source): Promise<Input> {
  if (isLocation(source)) {
    const location = locate(op, source, fileSystem() ? undefined : globalThis.location?.href);
    return location.isFile ? openFile(location) : openUrl(location.label, location.address as URL);
  }
  const region = regionOf(source);
  if (region !== undefined) return openBytes(`${op}: the bytes`, region);
  if (source instanceof Blob) {
    return openBlob(`${op}: ${source instanceof File ? JSON.stringify(source.name) : "the Blob"}`, source);
  }
  if (source instanceof ReadableStream) return openStream(`${op}: the stream`, source);
  if (Symbol.asyncIterator in Object(source)) {
    return openIterator(`${op}: the stream`, (source as AsyncIterable<unknown>)[Symbol.asyncIterator]());
  }
  if (source instanceof Response) {
    return openResponse(`${op}: ${source.url ? nameOfUrl(new URL(source.url)) : "the response"}`, source);
  }
  throw new ArgumentError(
    `${op}: expected a path, a URL, bytes, a Blob, a Response or a stream, received ${describe(source)}`,
  );
}

/** Whether {@link openReader} can be given this source more than once. A stream or a response is used up. */
export function canReopen(source: Source): boolean {
  return isLocation(source) || regionOf(source) !== undefined || source instanceof Blob;
}

/** The size of a source as it is stored, if that can be told without reading it. */
export async function sizeOfSource(op: string, source: Source): Promise<number | undefined> {
  if (!isLocation(source)) return source instanceof Blob ? source.size : regionOf(source)?.byteLength;
  const fs = fileSystem();
  const location = fs && locate(op, source);
  // Opening it will say what is wrong with it.
  const stats = location?.isFile ? await fs?.stat(location.address).catch(() => undefined) : undefined;
  return stats?.isFile() ? stats.size : undefined;
}

/**
 * Opens a source at its first byte, and inflates it if it is gzipped. The caller must close the reader.
 *
 * @throws {@link FileError} if a file or a URL cannot be opened, and `ArgumentError` if `source` is not one.
 */
export async function openReader(op: string, source: Source): Promise<ByteReader> {
  const reader = new ByteReader(await openInput(op, source));
  try {
    return (await isGzip(reader)) ? gunzip(reader) : reader;
  } catch (error) {
    await reader.close();
    throw error;
  }
}

/** Runs `read` on an open source, and closes it whatever happens. */
export async function withReader<T>(
  op: string,
  source: Source,
  read: (reader: ByteReader) => Promise<T>,
): Promise<T> {
  const reader = await openReader(op, source);
  try {
    return await read(reader);
  } finally {
    await reader.close();
  }
}
