import { FileError, type Source } from "@ndkit/formats";
import {
  type ByteReader,
  canReopen,
  filesOf,
  openReader,
  type Progress,
  type ReadContext,
  sizeOfSource,
} from "@ndkit/formats/internal";
import { ArgumentError, describe } from "@ndkit/primitives";

/** Streams and responses that have been read, and so would now seem to be empty. */
const usedUp = new WeakSet<object>();

/** Refuses at once what is plainly no file. Anything else is judged when it is opened. */
export function checkSource(op: string, name: string, source: Source): Source {
  if (typeof source === "string" || (typeof source === "object" && source !== null)) return source;
  throw new ArgumentError(
    `${op}: ${name} must be a path, a URL, bytes, a Blob or a stream, received ${describe(source)}`,
  );
}

export async function* eachFile(op: string, sources: readonly Source[]): AsyncGenerator<Source, void> {
  for (const source of sources) yield* await filesOf(op, source);
}

/** The files of one epoch. Of those that it is done with, it keeps only a count of bytes. */
export class EpochFiles {
  /** Replaces the readers' own progress, where their positions do not tell it. See {@link shareOf}. */
  measure: (() => Progress) | undefined;
  /** A file may change between epochs, but not within one. */
  readonly context: ReadContext;
  readonly #op: string;
  readonly #readers = new Set<ByteReader>();
  #finishedBytes = 0;
  /** Of the files that wait their turn: the bytes that are known, and how many have no known size. */
  readonly #waiting = { bytes: 0, unknown: 0 };
  #hasOpened = false;
  #canReopen = true;

  constructor(op: string, context: ReadContext) {
    this.context = { ...context, versions: new Map() };
    this.#op = op;
  }

  /** Whether there can be another epoch. */
  get canReopen(): boolean {
    return this.#canReopen;
  }

  /** The sum over all the files. */
  get progress(): Progress {
    if (this.measure) return this.measure();
    let bytesRead = this.#finishedBytes;
    let totalBytes =
      this.#hasOpened && this.#waiting.unknown === 0 ? bytesRead + this.#waiting.bytes : Number.NaN;
    for (const { progress } of this.#readers) {
      bytesRead += progress.bytesRead;
      totalBytes += progress.totalBytes ?? Number.NaN;
    }
    return { bytesRead, totalBytes: Number.isNaN(totalBytes) ? undefined : totalBytes };
  }

  /**
   * A reader that is closed with the epoch, and may be closed sooner.
   *
   * @throws {@link FileError} for a stream that has been read before.
   */
  async open(source: Source, plan?: { willJump: boolean }): Promise<ByteReader> {
    if (!canReopen(source) && typeof source === "object" && source !== null) {
      this.#canReopen = false;
      if (usedUp.has(source)) {
        throw new FileError(
          `${this.#op}: a stream or a response can be read only once; ` +
            "for several epochs, pass a path, a URL, bytes or a Blob",
        );
      }
      usedUp.add(source);
    }
    const reader = await openReader(this.#op, source, this.context, plan);
    this.#readers.add(reader);
    this.#hasOpened = true;
    return reader;
  }

  /** A reader for each file in turn, which is closed when the next is asked for. A folder stands for its files. */
  async *openEach(sources: readonly Source[]): AsyncGenerator<ByteReader, void> {
    const files: { source: Source; size: number | undefined }[] = [];
    for await (const source of eachFile(this.#op, sources)) {
      files.push({ source, size: await sizeOfSource(this.#op, source) });
    }
    for (const { size } of files) this.#countWaiting(size, 1);
    for (const { source, size } of files) {
      const reader = await this.open(source);
      this.#countWaiting(size, -1);
      yield reader;
      await reader.close();
      this.#readers.delete(reader);
      this.#finishedBytes += reader.progress.bytesRead;
    }
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#readers, (reader) => reader.close()));
  }

  #countWaiting(size: number | undefined, change: 1 | -1): void {
    if (size === undefined) this.#waiting.unknown += change;
    else this.#waiting.bytes += change * size;
  }
}

/** Progress through rows that are read out of order: the same share of the bytes as `done` is of `count`. */
export function shareOf(totalBytes: number, done: number, count: number): Progress {
  return { bytesRead: done < count ? Math.floor((totalBytes * done) / count) : totalBytes, totalBytes };
}
