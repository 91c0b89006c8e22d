// Sends requests: through redirects, and again after a failure that may pass.
import { NdkitError } from "@ndkit/primitives";
import { withCheckedEncoding } from "#platform/content-encoding";
import { FileError, fileError } from "../errors.ts";
import { answerOf } from "./http-response.ts";
import { unlessAborted } from "./lifetime.ts";

const REDIRECTS = [301, 302, 303, 307, 308];
/** As many as `fetch` follows. */
const MAX_REDIRECTS = 20;
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];
const MAX_RETRIES = 5;
const FIRST_DELAY_MS = 150;
const MAX_DELAY_MS = 30_000;

export const isHttp = ({ protocol }: URL) => protocol === "http:" || protocol === "https:";

/** An answer that says to try again. */
export class TransientStatus extends Error {
  /** What its Retry-After asks for, in seconds or as a date. NaN if it has none. */
  readonly delayMs: number;

  constructor(response: Response) {
    super(answerOf(response));
    const after = response.headers.get("retry-after") ?? "";
    this.delayMs = /^\d+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now();
  }
}

/**
 * `fetch` takes only Authorization and cookies off a request that it redirects to another origin, and would
 * hand that origin an API key. So the caller's headers are carried from hop to hop here.
 */
async function follow(
  label: string,
  first: URL,
  own: Headers,
  range: string | undefined,
  signal: AbortSignal,
) {
  let [url, kept] = [first, own];
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const headers = new Headers(kept);
    // Ranges and lengths count the file's own bytes only then.
    headers.set("accept-encoding", "identity");
    if (range !== undefined) headers.set("range", range);
    const names = [...kept.keys()];
    let response = await fetch(url, { headers, signal, redirect: names.length > 0 ? "manual" : "follow" });
    // A browser does not say where a redirect leads.
    if (response.type === "opaqueredirect") {
      if (names.some((name) => name !== "authorization")) {
        throw new FileError(
          `${label}: redirects, and a browser would send the headers on to any origin; pass the final URL`,
        );
      }
      response = await fetch(url, { headers, signal });
    }
    const location = response.headers.get("location");
    if (!REDIRECTS.includes(response.status) || location === null) return { response, headers };
    await response.body?.cancel().catch(() => {});
    const next = URL.parse(location, url);
    if (next === null || !isHttp(next) || next.username || next.password) {
      throw new FileError(
        `${label}: expected a redirect to an http: or https: URL with no user, found another`,
      );
    }
    if (next.origin !== url.origin) kept = new Headers();
    url = next;
  }
  throw new FileError(`${label}: redirects more than ${MAX_REDIRECTS} times`);
}

/** @throws {@link TransientStatus}, and whatever `fetch` does. */
export async function request(
  label: string,
  url: URL,
  headers: Headers,
  range: string | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const last = await follow(label, url, headers, range, signal);
  const response = await withCheckedEncoding(last.response, last.headers, signal);
  if (TRANSIENT_STATUSES.includes(response.status)) throw new TransientStatus(response);
  return response;
}

/**
 * Runs `attempt` until it succeeds, with exponential backoff and jitter. An error of ndkit's own is final.
 *
 * @throws {@link FileError} with the last failure.
 */
export async function withRetries<T>(
  label: string,
  url: URL,
  signal: AbortSignal,
  attempt: () => Promise<T>,
): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      const isFinal = error instanceof NdkitError || signal.aborted || !isHttp(url);
      if (isFinal || retries === MAX_RETRIES) throw fileError(label, "read", error);
      const backoff = FIRST_DELAY_MS * 2 ** retries * (1 - Math.random() / 2);
      const delay = error instanceof TransientStatus && error.delayMs >= 0 ? error.delayMs : backoff;
      let timer: ReturnType<typeof setTimeout> | undefined;
      const waiting = new Promise((resolve) => {
        timer = setTimeout(resolve, Math.min(delay, MAX_DELAY_MS));
      });
      await unlessAborted(waiting, signal).finally(() => clearTimeout(timer));
    }
  }
}
