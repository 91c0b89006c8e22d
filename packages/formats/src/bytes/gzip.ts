import { NdkitError } from "@ndkit/primitives";
import { reasonOf } from "../errors.ts";
import { ByteReader } from "./reader.ts";
import { type Chunks, copies, outputOf, writeToStream } from "./streams.ts";

/** The platform may inflate a whole slice at once, to a thousand times its size. */
const SLICE_BYTES = 2 ** 15;

export async function isGzip(reader: ByteReader): Promise<boolean> {
  const start = await reader.peek(9);
  // A safetensors file begins with a length, which may look like this. It has "{" where gzip has 0, 2 or 4.
  return start[0] === 0x1f && start[1] === 0x8b && start[8] !== 0x7b;
}

/**
 * A gzip file may be several in a row, as `cat`, `bgzip` and appending make. Node's own zlib reads them all,
 * where a DecompressionStream refuses the second.
 */
function inflate(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  if (globalThis.process?.getBuiltinModule?.("node:zlib")) return inflateWithZlib(chunks);
  return outputOf(new DecompressionStream("gzip"), (input) => writeToStream(input, chunks));
}

async function* inflateWithZlib(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  let [fedBytes, bytesBeforePadding] = [0, 0];
  async function* counted() {
    for await (const chunk of copies(chunks)) {
      const last = chunk.findLastIndex((byte) => byte !== 0);
      if (last >= 0) bytesBeforePadding = fedBytes + last + 1;
      fedBytes += chunk.length;
      yield chunk;
    }
  }
  const inflater = process.getBuiltinModule("node:zlib").createGunzip();
  const feeding = process.getBuiltinModule("node:stream/promises").pipeline(counted(), inflater);
  // The inflater throws the same error, and is asked first.
  feeding.catch(() => {});
  try {
    yield* inflater.iterator({ destroyOnReturn: false });
    await feeding;
  } finally {
    inflater.destroy();
  }
  // zlib takes a zero after a member for padding, and passes over all that follows.
  if (bytesBeforePadding > inflater.bytesWritten) throw new Error("more data follows a run of zeros");
}

/** The inflated bytes of `compressed`. Closing them stops the inflating, and closes `compressed`. */
export function gunzip(compressed: ByteReader): ByteReader {
  let sourceError: unknown;
  async function* slices() {
    try {
      while (!(await compressed.isAtEnd())) yield (await compressed.next(SLICE_BYTES)) as Uint8Array;
    } catch (error) {
      // An aborted stream does not pass its reason on in every runtime.
      sourceError = error;
      throw error;
    }
  }
  const output = inflate(slices());
  const reader: ByteReader = new ByteReader({
    label: `${compressed.label} (gunzipped)`,
    isPipe: compressed.isPipe,
    async chunkAt() {
      try {
        return (await output.next()).value ?? undefined;
      } catch (cause) {
        if (sourceError instanceof NdkitError) throw sourceError;
        throw reader.error(`the gzip data is damaged or truncated: ${reasonOf(cause)}`, undefined, cause);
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
