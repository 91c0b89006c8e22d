import { FormatError } from "./errors.ts";
import type { ByteReader, Chunks } from "./reader.ts";

/** The platform may inflate a whole slice at once, to a thousand times its size. */
const SLICE_BYTES = 2 ** 15;

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** The inflated bytes of `compressed`. Closing them stops the inflating, and closes `compressed`. */
export function gunzip(compressed: ByteReader): Chunks {
  const { readable, writable } = new DecompressionStream("gzip");
  const output = readable.getReader();
  const input = writable.getWriter();
  let sourceError: unknown;

  // One slice at a time: `pipeThrough` in Node would queue thousands of them ahead of the reader.
  async function feed(): Promise<void> {
    for (;;) {
      const slice = await compressed.readUpTo(SLICE_BYTES).catch((error) => {
        sourceError = error;
        return new Uint8Array();
      });
      if (slice.length === 0) return input.close();
      await input.write(slice);
    }
  }
  // Whatever fails a write fails the next read too, and is reported there.
  feed().catch(() => {});

  return {
    label: `${compressed.label} (gunzipped)`,
    async next() {
      const { value } = await output.read().catch((cause) => {
        const reason = cause.message || cause.cause?.message;
        const message = `${compressed.label}: the gzip data is damaged or truncated: ${reason}`;
        throw sourceError ?? new FormatError(message, { cause });
      });
      if (sourceError !== undefined) throw sourceError;
      return value;
    },
    close: () => Promise.allSettled([output.cancel(), compressed.close()]),
  };
}
