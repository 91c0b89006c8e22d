// Reads the many small fields of a GGUF header out of a window on the source. A vocabulary has half a million.
import { LimitError } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { MAX_HEADER_BYTES } from "../contents.ts";
import { COUNT_BYTES, countAt } from "./strings.ts";

/** The window doubles between these, so that a short header is not read far beyond its end. */
const MIN_WINDOW_BYTES = 2 ** 12;
const MAX_WINDOW_BYTES = 2 ** 19;

export class Cursor {
  readonly reader: ByteReader;
  isLittleEndian = true;
  /** It starts at the reader's position. Its bytes are never reused, so parts of it may be kept. */
  #window: DataView = new DataView(new ArrayBuffer(0));
  #at = 0;
  readonly #decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

  constructor(reader: ByteReader) {
    this.reader = reader;
  }

  get position(): number {
    return this.reader.position + this.#at;
  }

  /** Brings the reader up to the cursor. */
  async commit(): Promise<void> {
    await this.reader.skip(this.#at, "the header");
    this.#at = 0;
    this.#window = new DataView(new ArrayBuffer(0));
  }

  /** Sees that the next `count` bytes are in the window. `count` may be untrusted. */
  async #need(count: number, what: string): Promise<void> {
    const { byteLength } = this.#window;
    if (count <= byteLength - this.#at) return;
    const { reader } = this;
    await this.commit();
    const bytesLeft = MAX_HEADER_BYTES - reader.position;
    if (count > bytesLeft) {
      throw new LimitError(
        `${reader.place()}: a GGUF header may have ${MAX_HEADER_BYTES} bytes, but ${what} takes more`,
      );
    }
    await reader.expect(count, what);
    const grown = Math.min(Math.max(2 * byteLength, MIN_WINDOW_BYTES), MAX_WINDOW_BYTES, bytesLeft);
    const size = Math.max(count, grown);
    // A file on disk can fill the window itself, which spares two copies.
    const bytes = await (reader.readsInParallel ? reader.readAt(reader.position, size) : reader.peek(size));
    // This throws the error for a source that ends too soon.
    if (bytes.length < count) await reader.read(count, what);
    this.#window = new DataView(bytes.buffer, 0, bytes.length);
  }

  #pass(count: number): DataView {
    this.#at += count;
    return new DataView(this.#window.buffer, this.#at - count, count);
  }

  async take(count: number, what: string): Promise<DataView> {
    await this.#need(count, what);
    return this.#pass(count);
  }

  async uint32(what: string): Promise<number> {
    return (await this.take(4, what)).getUint32(0, this.isLittleEndian);
  }

  async count(what: string): Promise<number> {
    return countAt(await this.take(COUNT_BYTES, what), 0, this.isLittleEndian);
  }

  /** A key, or the name of a tensor. */
  async name(what: string): Promise<string> {
    const { position } = this;
    const bytes = await this.take(await this.count(`the length of ${what}`), what);
    try {
      return this.#decoder.decode(bytes);
    } catch (cause) {
      throw this.reader.error(`expected UTF-8 for ${what}, found other bytes`, position, cause);
    }
  }

  /** The bytes of so many strings, in runs of whole ones. */
  async takeStrings(count: number, what: string): Promise<DataView[]> {
    const { isLittleEndian } = this;
    const runs: DataView[] = [];
    for (let left = count; left > 0; ) {
      await this.#need(COUNT_BYTES, `the length of ${what}`);
      await this.#need(COUNT_BYTES + countAt(this.#window, this.#at, isLittleEndian), what);
      const window = this.#window;
      const size = window.byteLength;
      let end = this.#at;
      for (; left > 0 && end + COUNT_BYTES <= size; left--) {
        const next = end + COUNT_BYTES + countAt(window, end, isLittleEndian);
        if (next > size) break;
        end = next;
      }
      runs.push(this.#pass(end - this.#at));
    }
    return runs;
  }
}
