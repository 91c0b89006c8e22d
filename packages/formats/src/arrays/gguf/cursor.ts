// Reads the many small fields of a GGUF header out of a window on the source. A vocabulary has half a million.
import { LimitError } from "@ndkit/primitives";
import type { ByteReader } from "../../bytes/reader.ts";
import { MAX_HEADER_BYTES } from "../contents.ts";

/** The window doubles between these, so that a short header is not read far beyond its end. */
const MIN_WINDOW_BYTES = 2 ** 12;
const MAX_WINDOW_BYTES = 2 ** 19;
/** Of a count, or of a string's length. */
export const COUNT_BYTES = 8;

export class Cursor {
  readonly reader: ByteReader;
  isLittleEndian = true;
  /** The window. It starts at the reader's position, and is replaced by {@link take}. */
  view: DataView = new DataView(new ArrayBuffer(0));
  #bytes: Uint8Array = new Uint8Array(0);
  #at = 0;
  #scratch = new Uint8Array(0);
  readonly #strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  /** A vocabulary may have pieces of characters, and its model is none the worse. */
  readonly #lenient = new TextDecoder("utf-8", { ignoreBOM: true });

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
    this.#bytes = this.#bytes.subarray(0, 0);
  }

  async #slide(count: number, what: string): Promise<void> {
    const { reader } = this;
    const grown = Math.min(Math.max(2 * this.#bytes.length, MIN_WINDOW_BYTES), MAX_WINDOW_BYTES);
    await this.commit();
    if (reader.size !== undefined) await reader.expect(count, what);
    const room = MAX_HEADER_BYTES - reader.position;
    if (count > room)
      throw new LimitError(
        `${reader.place()}: a GGUF header may have ${MAX_HEADER_BYTES} bytes, but ${what} takes more`,
      );
    await reader.expect(count, what);
    this.#bytes = await reader.peek(Math.min(Math.max(count, grown), room));
    this.view = new DataView(this.#bytes.buffer);
    if (this.#bytes.length < count) await reader.skip(count, what);
  }

  /** Passes over `count` bytes, and says where they lie in {@link view}. `count` may be untrusted. */
  async take(count: number, what: string): Promise<number> {
    if (count > this.#bytes.length - this.#at) await this.#slide(count, what);
    this.#at += count;
    return this.#at - count;
  }

  async uint32(what: string): Promise<number> {
    const at = await this.take(4, what);
    return this.view.getUint32(at, this.isLittleEndian);
  }

  /** It is rounded past 2^53, which is beyond every limit. */
  async count(what: string): Promise<number> {
    const at = await this.take(COUNT_BYTES, what);
    return this.#countAt(at);
  }

  #countAt(at: number): number {
    const { view, isLittleEndian } = this;
    const [low, high] = isLittleEndian ? [at, at + 4] : [at + 4, at];
    return view.getUint32(low, isLittleEndian) + 2 ** 32 * view.getUint32(high, isLittleEndian);
  }

  async #stringBytes(what: string): Promise<Uint8Array> {
    const length = await this.count(`the length of ${what}`);
    const at = await this.take(length, what);
    return this.#bytes.subarray(at, at + length);
  }

  /** A key, or the name of a tensor. */
  async name(what: string): Promise<string> {
    const { position } = this;
    const bytes = await this.#stringBytes(what);
    try {
      return this.#strict.decode(bytes);
    } catch (cause) {
      throw this.reader.error(`expected UTF-8 for ${what}, found other bytes`, position, cause);
    }
  }

  async strings(count: number, what: string): Promise<string[]> {
    const runs: string[][] = [];
    for (let left = count; left > 0; ) {
      const run = this.#run(left) ?? [this.#lenient.decode(await this.#stringBytes(what))];
      runs.push(run);
      left -= run.length;
    }
    const all = new Array<string>(count);
    let next = 0;
    for (const run of runs) for (let i = 0; i < run.length; i++) all[next++] = run[i];
    return all;
  }

  /**
   * The next strings that lie in the window and hold no zero, if there are any. They are joined by zeros and decoded
   * at once, which is several times quicker than one by one.
   */
  #run(most: number): string[] | undefined {
    const bytes = this.#bytes;
    if (this.#scratch.length < bytes.length) this.#scratch = new Uint8Array(bytes.length);
    const joined = this.#scratch;
    let length = 0;
    for (let taken = 0; taken < most && this.#at + COUNT_BYTES <= bytes.length; taken++) {
      let from = this.#at + COUNT_BYTES;
      const end = from + this.#countAt(this.#at);
      if (end > bytes.length) break;
      let to = length;
      while (from < end && bytes[from] !== 0) joined[to++] = bytes[from++];
      if (from < end) break;
      joined[to] = 0;
      length = to + 1;
      this.#at = from;
    }
    return length === 0 ? undefined : this.#lenient.decode(joined.subarray(0, length - 1)).split("\0");
  }
}
