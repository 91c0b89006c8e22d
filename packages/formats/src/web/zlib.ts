// Inflating and checksums in browsers. ../node/zlib.ts has the same exports.
import { outputOf, writeToStream } from "../bytes/streams.ts";

export function inflate(
  chunks: AsyncIterable<Uint8Array>,
  format: "gzip" | "deflate-raw",
): AsyncGenerator<Uint8Array, void> {
  return outputOf(new DecompressionStream(format), (input) => writeToStream(input, chunks));
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** zlib's CRC-32, for which browsers have no function. It goes on from the checksum of the bytes before. */
export function crc32(bytes: Uint8Array, before: number): number {
  let crc = ~before;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[i]) & 0xff];
  return ~crc >>> 0;
}
