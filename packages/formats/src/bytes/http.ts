// Reads URLs with `fetch`. Where the server sends ranges, a jump is a new request.
import { ArgumentError } from "@ndkit/primitives";
import { FileError, fileError } from "../errors.ts";
import type { Input } from "./input.ts";
import { openStream } from "./streams.ts";

const SCHEMES = ["http:", "https:", "blob:", "data:"];
/** Reading through a shorter gap is quicker than asking again. */
const MIN_JUMP_BYTES = 2 ** 20;
const RANGE_NOT_SATISFIABLE = 416;

/** `fetch` decodes the body, after which the headers' sizes are no longer its own. */
const isEncoded = ({ headers }: Response) => (headers.get("content-encoding") ?? "identity") !== "identity";

/** Where a partial response starts, and how long the whole file is. */
function rangeOf(response: Response): { start: number; size: number } | undefined {
  const match = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get("content-range") ?? "");
  if (response.status !== 206 || match === null || isEncoded(response)) return undefined;
  return { start: Number(match[1]), size: Number(match[2]) };
}

const versionOf = ({ headers }: Response) => `${headers.get("etag")} ${headers.get("last-modified")}`;

export async function openResponse(label: string, response: Response): Promise<Input> {
  if (response.bodyUsed) throw new ArgumentError(`${label}: its body has been read already`);
  const body = openStream(label, response.body ?? new Blob().stream());
  if (!response.ok) {
    await body.close().catch(() => {});
    const status = `${response.status} ${response.statusText}`.trim();
    throw new FileError(`${label}: cannot be read: the server answered ${status}`);
  }
  const length = response.headers.get("content-length") ?? "";
  // Across origins, a browser hides whether the body was encoded.
  const isKnown = /^\d+$/.test(length) && !isEncoded(response) && response.type !== "cors";
  return { ...body, size: isKnown ? Number(length) : undefined };
}

async function request(label: string, url: URL, headers = {}): Promise<Response> {
  try {
    return await fetch(url, { headers });
  } catch (error) {
    throw fileError(label, "read", error);
  }
}

const rangeFrom = (position: number) => ({ range: `bytes=${position}-` });

async function openRanges(label: string, url: URL, first: Response, size: number): Promise<Input> {
  let body = await openResponse(label, first);
  /** The chunk that came last, and the place just after it, from which `body` goes on. */
  let latest: Uint8Array = new Uint8Array();
  let end = 0;
  let requestedFrom = 0;
  let isClosed = false;
  let queue: Promise<unknown> = Promise.resolve();

  async function jumpTo(position: number): Promise<void> {
    await body.close();
    const response = await request(label, url, rangeFrom(position));
    body = await openResponse(label, response);
    const range = rangeOf(response);
    if (range?.start !== position || range.size !== size || versionOf(response) !== versionOf(first)) {
      await body.close();
      throw new FileError(`${label}: changed on the server while it was being read`);
    }
    if (isClosed) await body.close();
    [latest, end, requestedFrom] = [new Uint8Array(), position, position];
  }

  async function chunkAt(position: number, scratch: () => Uint8Array): Promise<Uint8Array | undefined> {
    if (position >= size || isClosed) return undefined;
    if (position < end - latest.length || position - end >= MIN_JUMP_BYTES) await jumpTo(position);
    while (end <= position) {
      const chunk = await body.chunkAt(end, scratch);
      if (chunk !== undefined) [latest, end] = [chunk, end + chunk.length];
      else if (end === requestedFrom || isClosed) return undefined;
      // A server may send a shorter range than was asked for.
      else await jumpTo(position);
    }
    const start = end - latest.length;
    return latest.subarray(position - start, size - start);
  }

  return {
    label,
    size,
    canSeek: true,
    chunkAt(position, scratch) {
      // There is one response at a time, so calls that overlap take turns.
      const chunk = queue.then(() => chunkAt(position, scratch));
      queue = chunk;
      return chunk;
    },
    close() {
      isClosed = true;
      return body.close();
    },
  };
}

export async function openUrl(label: string, url: URL): Promise<Input> {
  if (!SCHEMES.includes(url.protocol)) {
    throw new ArgumentError(`${label}: expected a URL that starts with file: or ${SCHEMES.join(", ")}`);
  }
  if (url.username || url.password) {
    throw new ArgumentError(
      `${label}: a URL cannot carry a user or a password; pass the Response of a fetch`,
    );
  }
  // Chromium fails a request for a range if the answer is compressed, as Vite's is for a .gz file.
  const response = await request(label, url, rangeFrom(0)).catch(() => request(label, url));
  // Only an empty file has no range that starts at 0.
  if (response.status === RANGE_NOT_SATISFIABLE) {
    await response.body?.cancel();
    return openResponse(label, new Response());
  }
  const range = rangeOf(response);
  return range?.start === 0 ? openRanges(label, url, response, range.size) : openResponse(label, response);
}
