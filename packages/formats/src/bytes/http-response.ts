// What an HTTP response says of the file that it carries (RFC 9110, sections 8.8 and 14).
import { ArgumentError } from "@ndkit/primitives";
import { FileError } from "../errors.ts";
import type { Input } from "./input.ts";
import { openStream } from "./streams.ts";

export const PARTIAL_CONTENT = 206;
/** OK, and the same by way of a proxy that has changed it. Other 2xx answers carry no file. */
const WHOLE_CONTENT = [200, 203];

/** The bytes from `start` up to `stop` of a file of `size` bytes. With no size, they run to the file's end. */
export interface Part {
  readonly start: number;
  readonly stop: number;
  readonly size: number | undefined;
}

export const hasContent = ({ status }: Response) =>
  status === PARTIAL_CONTENT || WHOLE_CONTENT.includes(status);

/** If so, the headers count encoded bytes, and the body gives decoded ones. */
export const isEncoded = ({ headers }: Response) =>
  (headers.get("content-encoding") ?? "identity") !== "identity";

export const answerOf = ({ status, statusText }: Response) =>
  `the server answered ${status} ${statusText}`.trim();

/** What changes whenever the file does, if the server says. */
export const validatorOf = ({ headers }: Response) =>
  headers.get("etag") ?? headers.get("last-modified") ?? undefined;

/** Undefined if the response has no content, or does not say where in the file it lies and how much is left. */
export function partOf(response: Response): Part | undefined {
  if (!hasContent(response)) return undefined;
  const { headers, status, type } = response;
  const range = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(headers.get("content-range") ?? "");
  if (range !== null && !isEncoded(response)) {
    const [start, last, size] = range.slice(1).map(Number);
    return start <= last && last < size ? { start, stop: last + 1, size } : undefined;
  }
  if (status === PARTIAL_CONTENT) return undefined;
  const length = headers.get("content-length") ?? "";
  // Across origins, a browser hides whether the body was encoded.
  const size = /^\d+$/.test(length) && !isEncoded(response) && type !== "cors" ? Number(length) : undefined;
  return { start: 0, stop: size ?? Infinity, size };
}

export const openBody = (label: string, { body }: Response) => openStream(label, body ?? new Blob().stream());

/** A response that the caller has fetched, which must hold a whole file. */
export async function openResponse(label: string, response: Response): Promise<Input> {
  if (response.bodyUsed) throw new ArgumentError(`${label}: its body has been read already`);
  const body = openBody(label, response);
  const part = partOf(response);
  if (part?.start === 0 && part.stop === (part.size ?? Infinity)) return { ...body, size: part.size };
  await body.close().catch(() => {});
  const advice = hasContent(response)
    ? ", with only part of a file; to read just that part, pass its body"
    : "";
  throw new FileError(`${label}: cannot be read: ${answerOf(response)}${advice}`);
}
