// Node's `fetch` takes compressed data that is cut short for the whole, and keeps no trace of that in the
// response. So a body that it has decoded is confirmed, at its end, against a strict reading of its URL.
import { canCheckEncoding } from "#platform/content-encoding";
import { crc32 } from "#platform/zlib";
import { FileError, reasonOf } from "../errors.ts";
import { openUrl } from "./http.ts";
import { isHttp } from "./http-request.ts";
import { isEncoded } from "./http-response.ts";
import type { Input } from "./input.ts";
import { selfClosing } from "./lifetime.ts";
import { ByteReader } from "./reader.ts";

interface Digest {
  size: number;
  checksum: number;
}

function addTo(digest: Digest, chunk: Uint8Array): void {
  digest.size += chunk.length;
  if (chunk.length > 0) digest.checksum = crc32(chunk, digest.checksum);
}

/** Whether a plain GET, which repeats neither the caller's method nor any credential, gives just these bytes. */
async function serves(url: URL, expected: Digest, signal: AbortSignal): Promise<boolean> {
  const reader = new ByteReader(
    selfClosing(await openUrl("fetching it again", url, { signal }, false), signal),
  );
  try {
    const found = { size: 0, checksum: 0 };
    while (found.size <= expected.size && !(await reader.isAtEnd())) {
      addTo(found, (await reader.next(Infinity)) as Uint8Array);
    }
    return found.size === expected.size && found.checksum === expected.checksum;
  } finally {
    await reader.close();
  }
}

/** The same bytes as `body`, which is the response's, but their end is an error unless it is the file's. */
export function confirmed(body: Input, response: Response): Input {
  // One that was constructed has no URL, and has not been decoded.
  const url = URL.parse(response.url);
  if (!canCheckEncoding || !isEncoded(response) || url === null || !isHttp(url)) return body;
  const closing = new AbortController();
  const digest = { size: 0, checksum: 0 };
  const refusal = (reason: string, options?: ErrorOptions) =>
    new FileError(
      `${body.label}: expected a whole file, received a compressed response that may be cut short (${reason}); ` +
        'pass the URL with the option headers, or fetch with "accept-encoding": "identity", or pass its body to read it unchecked',
      options,
    );
  async function confirm(url: URL): Promise<undefined> {
    const isWhole = await serves(url, digest, closing.signal).catch((cause) => {
      throw refusal(reasonOf(cause), { cause });
    });
    if (!isWhole) throw refusal("fetching it again gave other bytes");
  }
  let confirming: Promise<undefined> | undefined;
  return {
    ...body,
    async chunkAt(position, scratch, wanted) {
      const chunk = await body.chunkAt(position, scratch, wanted);
      if (chunk === undefined) {
        confirming ??= confirm(url);
        return confirming;
      }
      addTo(digest, chunk);
      return chunk;
    },
    close() {
      closing.abort();
      return body.close();
    },
  };
}
