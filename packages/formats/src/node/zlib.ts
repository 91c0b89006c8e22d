// Inflating and checksums where Node's modules are. ../web/zlib.ts has the same exports.
import { pipeline } from "node:stream/promises";
import { createGunzip, createInflateRaw } from "node:zlib";
import { copies } from "../bytes/streams.ts";

export { crc32 } from "node:zlib";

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
  const inflater = format === "gzip" ? createGunzip() : createInflateRaw();
  const feeding = pipeline(counted(), inflater);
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
