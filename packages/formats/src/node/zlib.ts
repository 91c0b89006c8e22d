// Inflating and checksums where Node's modules are. ../web/zlib.ts has the same exports.
import { copies } from "../bytes/streams.ts";

/** Node's zlib and streams take milliseconds to load, which most programs need not wait for. */
const zlib = () => process.getBuiltinModule("node:zlib");

export const crc32 = (bytes: Uint8Array, before: number): number => zlib().crc32(bytes, before);

/**
 * A gzip file may be several in a row, as `cat`, `bgzip` and appending make. zlib reads them all, where a
 * DecompressionStream refuses the second.
 */
export async function* inflate(
  chunks: AsyncIterable<Uint8Array>,
  format: "gzip" | "deflate-raw",
): AsyncGenerator<Uint8Array, void> {
  let [fedBytes, bytesBeforePadding] = [0, 0];
  async function* counted() {
    for await (const chunk of copies(chunks)) {
      const last = chunk.findLastIndex((byte) => byte !== 0);
      if (last >= 0) bytesBeforePadding = fedBytes + last + 1;
      fedBytes += chunk.length;
      yield chunk;
    }
  }
  const inflater = format === "gzip" ? zlib().createGunzip() : zlib().createInflateRaw();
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
  if (bytesBeforePadding > inflater.bytesWritten) throw new Error("more data follows its end");
}
