// Reads bytes in order from any source, so that a format need not know where they come from.
import { LimitError } from "@ndkit/primitives";
import { FormatError } from "./errors.ts";

/** Bytes that arrive a chunk at a time. */
export interface Chunks {
  /** What errors begin with: the operation, then the file's name. */
  readonly label: string;
  /** The number of bytes in all, if that is known in advance. */
  readonly size?: number;
  /** The next chunk, or undefined at the end. It is valid only until the next call. */
  next(): Promise<Uint8Array | undefined>;
  close(): Promise<unknown>;
}

/** The most that is allocated on a header's word alone. Beyond it, memory follows the bytes that arrive. */
const TRUSTED_BYTES = 2 ** 20;

export class ByteReader {
  readonly #chunks: Chunks;
  /** Bytes that have arrived and are still to be read. */
  #pending: Uint8Array = new Uint8Array();
  #position = 0;

  constructor(chunks: Chunks) {
    this.#chunks = chunks;
  }

  get label(): string {
    return this.#chunks.label;
  }

  /** An error that names the file and a place in it. */
  error(problem: string, position = this.#position): FormatError {
    return new FormatError(`${this.label}, byte ${position}: ${problem}`);
  }

  /** The next `count` bytes, or as many as there are, which stay to be read. */
  async peek(count: number): Promise<Uint8Array> {
    const bytes = await this.readUpTo(count);
    this.#position -= bytes.length;
    const pending = this.#allocate(bytes.length + this.#pending.length);
    pending.set(bytes);
    pending.set(this.#pending, bytes.length);
    this.#pending = pending;
    return bytes;
  }

  /**
   * Exactly `count` bytes, in a buffer of their own. `count` may come straight from an untrusted header.
   *
   * @throws {@link FormatError}, which mentions `what`, if the source ends first.
   */
  async read(count: number, what: string): Promise<Uint8Array<ArrayBuffer>> {
    const start = this.#position;
    const truncated = (found: number) =>
      this.error(`truncated: expected ${count} bytes for ${what}, found ${found}`, start);
    const left = (this.#chunks.size ?? Infinity) - start;
    if (count > left) throw truncated(left);
    const bytes = await this.readUpTo(count);
    if (bytes.length < count) throw truncated(bytes.length);
    return bytes;
  }

  /** A copy of the next `count` bytes, or of fewer if the source ends first. */
  async readUpTo(count: number): Promise<Uint8Array<ArrayBuffer>> {
    let bytes = this.#allocate(Math.min(count, this.#chunks.size ?? TRUSTED_BYTES));
    let filled = 0;
    while (filled < count && (await this.#hasMore())) {
      const part = this.#pending.subarray(0, count - filled);
      if (filled + part.length > bytes.length) {
        const larger = this.#allocate(Math.min(count, 2 * (filled + part.length)));
        larger.set(bytes);
        bytes = larger;
      }
      bytes.set(part, filled);
      filled += part.length;
      this.#pending = this.#pending.subarray(part.length);
    }
    this.#position += filled;
    return bytes.subarray(0, filled);
  }

  /** @throws {@link FormatError} if any bytes remain. It does not read on to count them. */
  async expectEnd(): Promise<void> {
    if (await this.#hasMore()) throw this.error("expected the end of the file, found trailing bytes");
  }

  /** Releases the source. It never throws, which would hide the result or the error of the reading. */
  async close(): Promise<void> {
    await this.#chunks.close().catch(() => {});
  }

  async #hasMore(): Promise<boolean> {
    while (this.#pending.length === 0) {
      const chunk = await this.#chunks.next();
      if (chunk === undefined) return false;
      this.#pending = chunk;
    }
    return true;
  }

  #allocate(count: number): Uint8Array<ArrayBuffer> {
    try {
      return new Uint8Array(count);
    } catch (cause) {
      throw new LimitError(`${this.label}: ${count} bytes are more than memory can hold`, { cause });
    }
  }
}
