// Between streams, async iterables and inputs.
import { ArgumentError, describe } from "@ndkit/primitives";
import { bytesOf, type Input, regionOf } from "./input.ts";

/** Bytes on their way out. Their maker may overwrite each chunk once the next is asked for. */
export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export function openIterator(label: string, iterator: AsyncIterator<unknown>): Input {
  let isWaiting = false;
  return {
    label,
    async chunkAt() {
      isWaiting = true;
      const { done, value } = await iterator.next();
      isWaiting = false;
      if (done) return undefined;
      const region = regionOf(value);
      if (region !== undefined) return bytesOf(region, 0, Infinity);
      throw new ArgumentError(`${label}: expected chunks of bytes, received ${describe(value)}`);
    },
    async close() {
      const closing = Promise.resolve(iterator.return?.()).catch(() => {});
      // A generator returns only after its next chunk, which may never come.
      if (!isWaiting) await closing;
    },
  };
}

export function openStream(label: string, stream: ReadableStream): Input {
  if (stream.locked) throw new ArgumentError(`${label}: is locked, since something else is reading it`);
  // Not every browser can iterate over a stream.
  const reader = stream.getReader();
  return { ...openIterator(label, { next: () => reader.read() }), close: () => reader.cancel() };
}

export function streamOf(chunks: AsyncIterator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

/** Chunks that their receiver may keep. */
export async function* copies(chunks: Chunks): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  for await (const chunk of chunks) yield new Uint8Array(chunk);
}

/**
 * Writes the chunks and closes the stream, or aborts it on an error. It sends one at a time, where
 * `pipeTo` in Node would queue thousands of them ahead of a compression stream.
 */
export async function writeToStream(stream: WritableStream, chunks: Chunks): Promise<void> {
  const writer = stream.getWriter();
  try {
    for await (const chunk of copies(chunks)) await writer.write(chunk);
    await writer.close();
  } catch (error) {
    await writer.abort(error).catch(() => {});
    throw error;
  } finally {
    writer.releaseLock();
  }
}

/**
 * What comes out of a transform while `feed` writes into it. It throws what either of them throws, and
 * ends only when both have finished. Leaving it early cancels the transform.
 */
export async function* outputOf(
  { readable, writable }: ReadableWritablePair<Uint8Array, never>,
  feed: (writable: WritableStream) => Promise<unknown>,
): AsyncGenerator<Uint8Array, void> {
  const reader = readable.getReader();
  const cancel = () => reader.cancel().catch(() => {});
  const feeding = feed(writable);
  feeding.catch(cancel);
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await feeding;
  } finally {
    await cancel();
  }
}
