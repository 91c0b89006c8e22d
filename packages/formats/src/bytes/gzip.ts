import { inflate } from "#platform/zlib";
import { reasonOf } from "../errors.ts";
import { ByteReader } from "./reader.ts";
import { type Chunks, outputOf, writeToStream } from "./streams.ts";

/** The platform may inflate a whole slice at once, to a thousand times its size. */
export const INFLATE_SLICE_BYTES = 2 ** 15;

export async function isGzip(reader: ByteReader): Promise<boolean> {
  const start = await reader.peek(9);
  // A safetensors file begins with a length, which may look like this. It has "{" where gzip has 0, 2 or 4.
  return start[0] === 0x1f && start[1] === 0x8b && start[8] !== 0x7b;
}

/** The inflated bytes of `compressed`. Closing them stops the inflating, and closes `compressed`. */
export function gunzip(compressed: ByteReader): ByteReader {
  let sourceError: unknown;
  async function* slices() {
    try {
      while (!(await compressed.isAtEnd())) yield (await compressed.next(INFLATE_SLICE_BYTES)) as Uint8Array;
    } catch (error) {
      // An aborted stream does not pass its reason on in every runtime.
      sourceError = error;
      throw error;
    }
  }
  const output = inflate(slices(), "gzip");
  const reader: ByteReader = new ByteReader({
    label: `${compressed.label} (gunzipped)`,
    isPipe: compressed.isPipe,
    version: compressed.version,
    signal: compressed.signal,
    async chunkAt() {
      try {
        return (await output.next()).value ?? undefined;
      } catch (cause) {
        throw (
          sourceError ??
          reader.error(`the gzip data is damaged or truncated: ${reasonOf(cause)}`, undefined, cause)
        );
      }
    },
    progress: () => compressed.progress,
    close: () => Promise.allSettled([output.return(), compressed.close()]),
  });
  return reader;
}

export function gzip(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  return outputOf(new CompressionStream("gzip"), (input) => writeToStream(input, chunks));
}
