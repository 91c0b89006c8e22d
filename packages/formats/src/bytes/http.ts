// Reads a URL as one file, however many responses that takes. A jump, a capped range and a dropped
// connection are all the same thing: a new request from the place that is wanted, for the same version.
import { ArgumentError, NdkitError } from "@ndkit/primitives";
import { Semaphore } from "@ndkit/primitives/internal";
import { FileError, fileError } from "../errors.ts";
import { request, TransientStatus, withRetries } from "./http-request.ts";
import {
  answerOf,
  hasContent,
  openBody,
  PARTIAL_CONTENT,
  type Part,
  partOf,
  validatorOf,
} from "./http-response.ts";
import type { Input } from "./input.ts";
import { unlessAborted } from "./lifetime.ts";
import type { ReadContext } from "./read-options.ts";

const SCHEMES = ["http:", "https:", "blob:", "data:"];
const RANGE_NOT_SATISFIABLE = 416;
/** Reading through a shorter gap is quicker than asking again, or than making a new connection. */
const MIN_JUMP_BYTES = 2 ** 20;
/** Enough to tell the format of a file that will be read out of order. */
const PROBE_BYTES = 2 ** 12;
/** A server that sends ranges has the file at hand, so a silence this long means a dead connection. */
const STALL_MS = 30_000;

/** Wraps a wait for the server, to break it off if it stalls. */
type Watch = <T>(waiting: Promise<T>) => Promise<T>;

const noScratch = () => new Uint8Array();

/** One response, and how far its body has been read. */
class Download {
  readonly response: Response;
  readonly part: Part;
  readonly #body: Input;
  /** The chunk that came last, and the place in the file just after it. */
  #latest: Uint8Array = new Uint8Array();
  #end: number;

  constructor(label: string, response: Response, part: Part) {
    this.response = response;
    this.part = part;
    this.#body = openBody(label, response);
    this.#end = part.start;
  }

  /** Whether reading on comes to `position` soon. */
  reaches(position: number): boolean {
    const isAhead = position >= this.#end - this.#latest.length;
    return isAhead && position < this.part.stop && position - this.#end < MIN_JUMP_BYTES;
  }

  async chunkAt(position: number, watch: Watch): Promise<Uint8Array | undefined> {
    while (this.#end <= position) {
      const chunk = await watch(this.#body.chunkAt(this.#end, noScratch, 0));
      if (chunk === undefined) {
        if (this.part.size === undefined && this.#end === position) return undefined;
        throw new Error(`the response ended early, at byte ${this.#end}`);
      }
      this.#latest = chunk.subarray(0, this.part.stop - this.#end);
      this.#end += chunk.length;
    }
    const start = Math.min(this.#end, this.part.stop) - this.#latest.length;
    return this.#latest.subarray(position - start);
  }

  /** Reads to the end if that is near, since only then can the connection serve another request. */
  async drain(watch: Watch): Promise<void> {
    while (this.#end <= this.part.stop && this.part.stop - this.#end < MIN_JUMP_BYTES) {
      const chunk = await watch(this.#body.chunkAt(this.#end, noScratch, 0));
      if (chunk === undefined) return;
      this.#end += chunk.length;
    }
  }
}

class HttpFile {
  readonly #label: string;
  readonly #url: URL;
  readonly #headers: Headers;
  /** There is one response at a time, so reads that overlap take turns. */
  readonly #mutex = new Semaphore(1);
  readonly #closing = new AbortController();
  #request: AbortController | undefined;
  #download: Download | undefined;
  #size: number | undefined;
  #validator: string | undefined;
  #canSeek = false;

  constructor(label: string, url: URL, headers: Headers) {
    this.#label = label;
    this.#url = url;
    this.#headers = headers;
  }

  async open(willJump: boolean): Promise<Input> {
    const { response, part } = await this.#retrying(() =>
      willJump
        ? this.#requestRange(0, PROBE_BYTES)
        : this.#requestRange(0, Infinity).catch((error) => {
            if (error instanceof NdkitError || error instanceof TransientStatus) throw error;
            // Chromium fails a request for a range if the answer is compressed, as Vite's is for a .gz file.
            return this.#requestRange();
          }),
    );
    this.#size = part.size;
    this.#validator = validatorOf(response);
    this.#canSeek = response.status === PARTIAL_CONTENT;
    return {
      label: this.#label,
      size: this.#size,
      canSeek: this.#canSeek,
      version: this.#validator,
      chunkAt: (position, _, wanted) =>
        this.#mutex.run(() => this.#retrying(() => this.#read(position, wanted))),
      close: async () => this.close(),
    };
  }

  close(): void {
    this.#closing.abort(new FileError(`${this.#label}: has been closed`));
    this.#abortRequest();
  }

  #abortRequest(): void {
    this.#request?.abort();
    this.#download = undefined;
  }

  #retrying<T>(step: () => Promise<T>): Promise<T> {
    return withRetries(this.#label, this.#url, this.#closing.signal, () =>
      step().catch((error) => {
        this.#abortRequest();
        throw error;
      }),
    );
  }

  readonly #watch: Watch = (waiting) => {
    if (!this.#canSeek) return waiting;
    const stalled = () => this.#request?.abort(new Error(`the server sent nothing for ${STALL_MS / 1000} s`));
    const timer = setTimeout(stalled, STALL_MS);
    return waiting.finally(() => clearTimeout(timer));
  };

  /** Requests `count` bytes from `position`, or the whole file. What comes may begin sooner, and end anywhere after. */
  async #requestRange(position?: number, count = Infinity): Promise<Download> {
    this.#abortRequest();
    this.#closing.signal.throwIfAborted();
    this.#request = new AbortController();
    const range =
      position === undefined
        ? undefined
        : `bytes=${position}-${count === Infinity ? "" : position + count - 1}`;
    const response = await this.#watch(
      request(this.#label, this.#url, this.#headers, range, this.#request.signal),
    );
    const part = partOf(response);
    if (part !== undefined && part.start <= (position ?? 0)) {
      this.#download = new Download(this.#label, response, part);
      return this.#download;
    }
    // An empty file has no range, and a range may not say whether it is all there is.
    const mayHaveWhole = hasContent(response) || response.status === RANGE_NOT_SATISFIABLE;
    if (range !== undefined && mayHaveWhole) return this.#requestRange();
    const problem = hasContent(response) ? ", with part of a file and no way to find the rest" : "";
    throw new FileError(`${this.#label}: cannot be read: ${answerOf(response)}${problem}`);
  }

  /** Ranges are closed, so that each can be read to its end. They double while the reading goes forward. */
  async #moveTo(position: number, wanted: number): Promise<Download> {
    const { start = 0, stop = 0 } = this.#download?.part ?? {};
    const goesOn = position >= stop && position - stop < stop - start;
    const count = Math.min(Math.max(wanted, goesOn ? 2 * (stop - start) : 1), (this.#size ?? 0) - position);
    await this.#download?.drain(this.#watch).catch(() => {});
    const download = await this.#requestRange(position, this.#canSeek ? count : Infinity);
    const { response, part } = download;
    this.#size ??= part.size;
    if (validatorOf(response) !== this.#validator || (part.size ?? this.#size) !== this.#size) {
      throw new FileError(`${this.#label}: changed on the server while it was being read`);
    }
    // A server with neither ranges nor a validator may make the file anew for each request.
    if (this.#validator === undefined && response.status !== PARTIAL_CONTENT && position > 0) {
      throw new FileError(
        `${this.#label}: cannot be read from byte ${position} on, since the server sent no range`,
      );
    }
    if (position < part.stop) return download;
    throw new FileError(
      `${this.#label}: expected a range with byte ${position}, received one that ends sooner`,
    );
  }

  async #read(position: number, wanted: number): Promise<Uint8Array | undefined> {
    if (position >= (this.#size ?? Infinity)) return undefined;
    const download = this.#download?.reaches(position)
      ? this.#download
      : await this.#moveTo(position, wanted);
    try {
      const chunk = await download.chunkAt(position, this.#watch);
      if (chunk !== undefined || this.#size === undefined) return chunk;
      throw new Error(`the response ended early, at byte ${position}`);
    } catch (error) {
      const canResume = position === 0 || (this.#validator ?? this.#size) !== undefined;
      throw canResume ? error : fileError(this.#label, "read", error);
    }
  }
}

/** @param willJump Whether it will be read out of order, so that a request for all of it would be wasted. */
export async function openUrl(
  label: string,
  url: URL,
  { headers = new Headers(), signal }: ReadContext,
  willJump: boolean,
): Promise<Input> {
  if (!SCHEMES.includes(url.protocol)) {
    throw new ArgumentError(`${label}: expected a URL that starts with file: or ${SCHEMES.join(", ")}`);
  }
  if (url.username || url.password) {
    throw new ArgumentError(`${label}: a URL cannot carry a user or a password; give the option headers`);
  }
  const file = new HttpFile(label, url, headers);
  try {
    return await unlessAborted(file.open(willJump), signal);
  } catch (error) {
    file.close();
    throw error;
  }
}
