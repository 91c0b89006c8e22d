// `fetch` undoes a Content-Encoding itself, and takes compressed data that is cut short for the whole. It
// cannot be told not to, so such a body is fetched again with node:http and decoded here.
import type { IncomingMessage } from "node:http";
import { streamOf } from "../bytes/streams.ts";

const DECODERS = new Map<string | undefined, "createGunzip" | "createInflate" | "createBrotliDecompress">([
  ["gzip", "createGunzip"],
  ["x-gzip", "createGunzip"],
  ["deflate", "createInflate"],
  ["br", "createBrotliDecompress"],
]);
/** As long as Node's `fetch` waits. */
const TIMEOUT_MS = 300_000;

export const canCheckEncoding: boolean = true;

const decoderOf = (headers: Headers) => DECODERS.get(headers.get("content-encoding")?.toLowerCase());

/** The same file as `response`, in a body that fails if its encoded data is damaged or cut short. */
export async function withCheckedEncoding(
  response: Response,
  requestHeaders: Headers,
  signal: AbortSignal,
): Promise<Response> {
  if (response.status !== 200 || decoderOf(response.headers) === undefined) return response;
  await response.body?.cancel().catch(() => {});
  const { get } = await (response.url.startsWith("https:") ? import("node:https") : import("node:http"));
  const options = { headers: Object.fromEntries(requestHeaders), signal, timeout: TIMEOUT_MS };
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = get(response.url, options, resolve).on("error", reject);
    request.on("timeout", () => request.destroy(new Error("the server stopped answering")));
  });
  const headers = new Headers();
  for (const [name, value] of Object.entries(message.headers)) headers.set(name, String(value));
  const decoder = decoderOf(headers);
  const { pipeline } = process.getBuiltinModule("node:stream");
  const zlib = process.getBuiltinModule("node:zlib");
  // Reading the body reports the error.
  const body = decoder ? pipeline(message, zlib[decoder](), () => {}) : message;
  const { statusCode: status, statusMessage: statusText } = message;
  return new Response(streamOf(body[Symbol.asyncIterator]()), { status, statusText, headers });
}
