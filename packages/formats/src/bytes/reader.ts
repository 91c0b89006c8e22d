// Reads bytes from any source, so that a format need not know where they come from.

import { checkCanAllocate, type Storage } from "@ndkit/engine";
import { FileError, FormatError, fileError } from "../errors.ts";
import { bytesOf, CHUNK_BYTES, type Input, newBytes, type Progress, type Region } from "./input.ts";

/** The most that is allocated on a header's word alone. */
const TRUSTED_BYTES = 2 ** 20;
/** Where the length is unknown, this share of what a header promises must arrive before it is believed. */
const PROVEN_SHARE = 1 / 8;

/** Await each call before making the next. Only `readAt` and the calls of forks may overlap with others. */
export class ByteReader {
  /** What errors begin with: the operation, then the file's name. */
  readonly label: string;
  /** The number of bytes in all. It is unknown for streams and for gzip. */
  readonly size: number | undefined;
  /** Whether it can go back, and jump ahead without reading. `size` is then known. */
  readonly canSeek: boolean;
  /** Whether it has a path, such as /dev/stdin, that would not give the same bytes again. */
  readonly isPipe: boolean;
  /** Differs once the file has changed. Without one, nothing shows that a second pass reads the same bytes. */
  readonly version: string | undefined;
  /** Once it aborts, reading throws its reason. */
  readonly signal: AbortSignal | undefined;
  /** Whether forks that read at the same time are quicker than one reader, as is so of a file on disk. */
  readonly readsInParallel: boolean;
  readonly #input: Input;
  /** A fork is for one piece of the source, so it does not read ahead. */
  #isFork = false;
  /** Where that piece is expected to end. */
  #expectedEnd: number | undefined;
  #scratch: Uint8Array | undefined;
  /** Bytes that have arrived and are still to be read. None of the chunks is empty. */
  #pending: Uint8Array[] = [];
  #position = 0;

  constructor(input: Input) {
    this.#input = input;
    this.label = input.label;
    this.size = input.size;
    this.canSeek = input.canSeek ?? false;
    this.isPipe = input.isPipe ?? false;
    this.version = input.version;
    this.signal = input.signal;
    this.readsInParallel = input.readInto !== undefined;
  }

  /** The place of the next byte. In a gzipped file it counts inflated bytes. */
  get position(): number {
    return this.#position;
  }

  get progress(): Progress {
    return this.#input.progress?.() ?? { bytesRead: this.#position, totalBytes: this.size };
  }

  /** The file and a place in it, to begin a message with. */
  place(position = this.#position): string {
    return `${this.label}, byte ${position}`;
  }

  error(problem: string, position = this.#position, cause?: unknown): FormatError {
    return new FormatError(`${this.place(position)}: ${problem}`, cause === undefined ? {} : { cause });
  }

  /** At least one byte and at most `limit`, or undefined at the end. They are valid until the next call. */
  async next(limit = CHUNK_BYTES): Promise<Uint8Array | undefined> {
    if (!(await this.#hasMore(limit))) return undefined;
    const [chunk] = this.#pending;
    if (chunk.length > limit) this.#pending[0] = chunk.subarray(limit);
    else this.#pending.shift();
    this.#position += Math.min(chunk.length, limit);
    return chunk.subarray(0, limit);
  }

  /** The bytes from here to `end`, or to the source's end. Each chunk is valid until the next is asked for. */
  async *chunks(end = Infinity): AsyncGenerator<Uint8Array, void> {
    while (this.#position < end) {
      const chunk = await this.next(Math.min(CHUNK_BYTES, end - this.#position));
      if (chunk === undefined) return;
      yield chunk;
    }
  }

  /** A copy of the next `count` bytes, or of as many as there are. They stay to be read. */
  async peek(count: number): Promise<Uint8Array> {
    const bytes = await this.readUpTo(count);
    this.#putBack([bytes.slice()]);
    return bytes;
  }

  /** A copy of the next `count` bytes, or of as many as there are. `count` is allocated unchecked. */
  async readUpTo(count: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.readUpToInto(newBytes(this.label, count));
  }

  /** Reads as many bytes as `target` has room for, or as there are, and gives that part of it. */
  async readUpToInto(target: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
    return target.subarray(0, await this.#fill(target));
  }

  /**
   * Exactly `count` bytes, in a buffer of their own. `count` may come straight from an untrusted header.
   *
   * @throws {@link FormatError}, which mentions `what`, if the source ends first.
   */
  async read(count: number, what: string): Promise<Uint8Array<ArrayBuffer>> {
    await this.expect(count, what);
    const bytes = newBytes(this.label, count);
    await this.readInto(bytes, what);
    return bytes;
  }

  /** As {@link read}, for bytes that hold numbers. */
  async readFields(count: number, what: string): Promise<DataView> {
    return new DataView((await this.read(count, what)).buffer);
  }

  /** Writes every byte of `target`, or throws. Either way, nothing writes to it afterwards. */
  async readInto(target: Region, what: string): Promise<void> {
    const start = this.#position;
    const found = await this.#fill(target);
    if (found < target.byteLength) throw this.#truncated(start, target.byteLength, what, found);
  }

  /** A copy of up to `count` bytes from anywhere in a source that can seek. The position stays as it is. */
  async readAt(position: number, count: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.fork(position).readUpTo(Math.max(0, Math.min(count, (this.size as number) - position)));
  }

  /** Bytes that the source is known to have, mapped into memory, unless only reading will do. The position stays. */
  map(position: number, count: number): Storage | undefined {
    return this.#input.map?.(position, count);
  }

  /**
   * Another reader of a source that can seek, which may be used at the same time. Only this one is to be closed.
   *
   * @param expectedEnd How much to ask a server for. Reading may go further.
   */
  fork(position: number, expectedEnd?: number): ByteReader {
    if (!this.canSeek) throw this.#cannotSeek(position);
    const other = new ByteReader(this.#input);
    other.#position = position;
    other.#isFork = true;
    other.#expectedEnd = expectedEnd;
    return other;
  }

  /**
   * To be called before allocating for `count` bytes that a header promises.
   *
   * @throws {@link FormatError} if the source is seen to end first.
   */
  async expect(count: number, what: string): Promise<void> {
    const start = this.#position;
    if (this.size !== undefined) {
      if (!(count <= this.size - start)) throw this.#truncated(start, count, what, this.size - start);
    } else if (count > TRUSTED_BYTES) {
      const blocks: Uint8Array[] = [];
      do {
        const block = await this.readUpTo(TRUSTED_BYTES);
        if (block.length < TRUSTED_BYTES) throw this.#truncated(start, count, what, this.#position - start);
        if (blocks.push(block) === 1) checkCanAllocate(this.place(start), count);
      } while (this.#position - start < count * PROVEN_SHARE);
      this.#putBack(blocks);
    }
  }

  /** Goes to `position`, or to the end if that comes first. A source that cannot seek is read up to there. */
  async seek(position: number): Promise<void> {
    if (position < this.#position) {
      if (!this.canSeek) throw this.#cannotSeek(position);
      this.#pending = [];
    }
    while (this.#position < position && (this.#pending.length > 0 || !this.canSeek)) {
      if ((await this.next(position - this.#position)) === undefined) return;
    }
    if (this.canSeek) this.#position = Math.min(position, this.size as number);
  }

  /** Passes over `count` bytes, and throws as {@link read} does. */
  async skip(count: number, what: string): Promise<void> {
    const start = this.#position;
    await this.seek(start + count);
    if (this.#position !== start + count) throw this.#truncated(start, count, what, this.#position - start);
  }

  /** Finding the end is also what makes gzip and ZIP verify their checksums. */
  async isAtEnd(): Promise<boolean> {
    return !(await this.#hasMore(1));
  }

  /** @throws {@link FormatError} if any bytes remain. It does not read on to count them. */
  async expectEnd(): Promise<void> {
    if (!(await this.isAtEnd())) throw this.error("expected the end of the file, found trailing bytes");
  }

  /** Releases the source. It never throws, which would hide the result or the error of the reading. */
  async close(): Promise<void> {
    await this.#input.close().catch(() => {});
    this.#scratch = undefined;
    this.#pending = [];
  }

  async #hasMore(needed: number): Promise<boolean> {
    this.signal?.throwIfAborted();
    while (this.#pending.length === 0) {
      const expected = this.#expectedEnd === undefined ? CHUNK_BYTES : this.#expectedEnd - this.#position;
      const arriving = this.#input.chunkAt(this.#position, this.#scratchOf, Math.max(needed, expected));
      const chunk = await arriving.catch(this.#fail);
      // A stream that an abort has cancelled seems to end.
      this.signal?.throwIfAborted();
      if (chunk === undefined) return false;
      if (chunk.length > 0) this.#pending.push(chunk);
    }
    return true;
  }

  async #fill(target: Region): Promise<number> {
    this.signal?.throwIfAborted();
    const { buffer, byteOffset, byteLength } = target;
    let filled = 0;
    while (filled < byteLength) {
      const left = byteLength - filled;
      if (this.#input.readInto && this.#pending.length === 0 && (left >= CHUNK_BYTES || this.#isFork)) {
        const rest = { buffer, byteOffset: byteOffset + filled, byteLength: left };
        const found = await this.#input.readInto(rest, this.#position).catch(this.#fail);
        this.#position += found;
        return filled + found;
      }
      const chunk = await this.next(left);
      if (chunk === undefined) break;
      bytesOf(target, filled, chunk.length).set(chunk);
      filled += chunk.length;
    }
    return filled;
  }

  #putBack(chunks: Uint8Array[]): void {
    this.#pending = [...chunks.filter(({ length }) => length > 0), ...this.#pending];
    for (const { length } of chunks) this.#position -= length;
  }

  #truncated(start: number, count: number, what: string, found: number): FormatError {
    return this.error(`truncated: expected ${count} bytes for ${what}, found ${found}`, start);
  }

  #cannotSeek(position: number): FileError {
    return new FileError(`${this.label}: cannot jump to byte ${position} of a stream or of gzip data`);
  }

  readonly #scratchOf = (): Uint8Array => {
    this.#scratch ??= new Uint8Array(Math.min(CHUNK_BYTES, this.size ?? Infinity));
    return this.#scratch;
  };

  readonly #fail = (cause: unknown): never => {
    this.signal?.throwIfAborted();
    throw fileError(this.label, "read", cause);
  };
}
