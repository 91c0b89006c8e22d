import { FileError, type Source } from "@ndkit/formats";
import { type ByteReader, canReopen, openReader, type Progress } from "@ndkit/formats/internal";
import { ArgumentError, describe } from "@ndkit/primitives";

/** Streams and responses that have been read, and so would now seem to be empty. */
const usedUp = /* @__PURE__ */ new WeakSet<object>();

/** Refuses at once what is plainly no file. Anything else is judged when it is opened. */
export function checkSource(op: string, name: string, source: Source): Source {
  if (typeof source === "string" || (typeof source === "object" && source !== null)) return source;
  throw new ArgumentError(
    `${op}: ${name} must be a path, a URL, bytes, a Blob or a stream, received ${describe(source)}`,
  );
}

/** The files that are open for one epoch. */
export class EpochFiles {
  /** Replaces the readers' own progress, where their positions do not tell it. See {@link shareOf}. */
  measure: (() => Progress) | undefined;
  readonly #op: string;
  readonly #readers: ByteReader[] = [];
  #canReopen = true;

  constructor(op: string) {
    this.#op = op;
  }

  /** Whether there can be another epoch. */
  get canReopen(): boolean {
    return this.#canReopen;
  }

  /** The sum over the files opened so far. */
  get progress(): Progress {
    if (this.measure) return this.measure();
    let bytesRead = 0;
    let totalBytes = this.#readers.length > 0 ? 0 : Number.NaN;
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
  async open(source: Source): Promise<ByteReader> {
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
    const reader = await openReader(this.#op, source);
    this.#readers.push(reader);
    return reader;
  }

  async close(): Promise<void> {
    await Promise.all(this.#readers.map((reader) => reader.close()));
  }
}

/** Progress through rows that are read out of order: the same share of the bytes as `done` is of `count`. */
export function shareOf(totalBytes: number, done: number, count: number): Progress {
  return { bytesRead: done < count ? Math.floor((totalBytes * done) / count) : totalBytes, totalBytes };
}
