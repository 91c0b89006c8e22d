// Turns whatever a caller may read from into a ByteReader.
import { ArgumentError, describe } from "@ndkit/primitives";
import { FileError } from "../errors.ts";
import { openFile } from "./files.ts";
import { gunzip, isGzip } from "./gzip.ts";
import { openUrl } from "./http.ts";
import { confirmed } from "./http-confirm.ts";
import { openResponse } from "./http-response.ts";
import { bytesOf, CHUNK_BYTES, type Input, type Region, regionOf } from "./input.ts";
import { selfClosing, unlessAborted } from "./lifetime.ts";
import { fileSystem, isLocation, locate, locateSource, nameOfUrl } from "./locations.ts";
import type { ReadContext } from "./read-options.ts";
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

/** The version of bytes and Blobs, which no other program can change. */
const IN_MEMORY = "in memory";

function openBytes(label: string, region: Region): Input {
  return {
    label,
    size: region.byteLength,
    version: IN_MEMORY,
    canSeek: true,
    chunkAt: async (at) => (at < region.byteLength ? bytesOf(region, at, CHUNK_BYTES) : undefined),
    async close() {},
  };
}

/** Node before 26 aborts the process if a Blob is sliced past 4 GiB. */
function canSlice({ size }: Blob): boolean {
  const { node, bun, deno } = globalThis.process?.versions ?? {};
  return size < 2 ** 32 || !(Number.parseInt(node, 10) < 26) || (bun ?? deno) !== undefined;
}

function openBlob(label: string, blob: Blob): Input {
  if (!canSlice(blob)) return { ...openStream(label, blob.stream()), size: blob.size };
  let latest = { start: 0, bytes: new Uint8Array() };
  return {
    label,
    size: blob.size,
    version: IN_MEMORY,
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

async function openInput(
  op: string,
  source: Source,
  context: ReadContext,
  willJump: boolean,
): Promise<Input> {
  if (isLocation(source)) {
    const location = locateSource(op, source);
    return location.isFile
      ? openFile(location)
      : openUrl(location.label, location.address as URL, context, willJump);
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
    const body = await openResponse(
      `${op}: ${source.url ? nameOfUrl(new URL(source.url)) : "the response"}`,
      source,
    );
    return context.declaresLength ? body : confirmed(body, source);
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

function checkVersion({ label, version }: ByteReader, address: string, { versions }: ReadContext): void {
  if (version === undefined) return;
  if ((versions?.get(address) ?? version) !== version)
    throw new FileError(`${label}: changed while it was being read`);
  versions?.set(address, version);
}

/**
 * Opens a source at its first byte, and inflates it if it is gzipped. The caller must close the reader.
 *
 * @param willJump Whether it will be read out of order.
 * @throws {@link FileError} if a file or a URL cannot be opened, or has changed since it was opened in this
 * context, and `ArgumentError` if `source` is not one.
 */
export async function openReader(
  op: string,
  source: Source,
  context: ReadContext,
  { willJump = false } = {},
): Promise<ByteReader> {
  const { signal } = context;
  signal?.throwIfAborted();
  const opening = openInput(op, source, context, willJump);
  const input = await unlessAborted(opening, signal).catch((error) => {
    // Opening a file cannot be stopped.
    opening.then((late) => late.close()).catch(() => {});
    throw error;
  });
  const reader = new ByteReader(selfClosing(input, signal));
  try {
    if (isLocation(source)) checkVersion(reader, String(source), context);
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
  context: ReadContext,
  read: (reader: ByteReader) => Promise<T>,
): Promise<T> {
  const reader = await openReader(op, source, context);
  try {
    return await read(reader);
  } finally {
    await reader.close();
  }
}
