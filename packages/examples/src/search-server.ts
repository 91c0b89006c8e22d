// Serves searches, and still answers at once while many are in flight. The embeddings are 200,000 random ones, or are
// mapped from a .npy file of float32, float16 or int8.
//
//   curl -d '[0.1, -0.3, …]' 'localhost:8080/search?k=5'   the nearest rows to a vector
//   curl 'localhost:8080/similar?row=7'                    the nearest rows to one of them
//   curl 'localhost:8080/health'
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";
import * as nd from "ndkit";
import { buildIndex, type Index, openEmbeddings, search } from "./search.ts";

const USAGE = "usage: node search-server.ts [EMBEDDINGS.npy] [--port 8080]";
const MAX_K = 100;
/** Room for one number of a query, as JSON. */
const BYTES_PER_NUMBER = 64;
/** Each one that waits adds to the time that the next will take. */
const MAX_SEARCHES = 256;

class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function readInteger(name: string, text: string | null, least: number, most: number): number {
  if (/^\d+$/.test(text ?? "") && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new HttpError(
    400,
    `${name} must be an integer from ${least} to ${most}, received ${JSON.stringify(text)}`,
  );
}

async function readQuery(request: IncomingMessage, length: number): Promise<nd.NDArray> {
  const most = length * BYTES_PER_NUMBER;
  const declared = request.headers["content-length"];
  if (declared === undefined) throw new HttpError(411, "expected a Content-Length");
  if (Number(declared) > most)
    throw new HttpError(413, `expected at most ${most} bytes, received ${declared}`);
  const body = await json(request).catch(() => undefined);
  const isItem = (item: unknown) => typeof item === "number" && Number.isFinite(Math.fround(item));
  if (Array.isArray(body) && body.length === length && body.every(isItem))
    return nd.array(body, { dtype: "float32" });
  throw new HttpError(400, `expected a JSON list of ${length} numbers that fit float32`);
}

export function createSearchServer(index: Index): Server {
  const [rows, columns] = index.embeddings.shape;
  let searches = 0;

  async function nearest(query: nd.NDArray, parameters: URLSearchParams, signal: AbortSignal) {
    const most = Math.min(MAX_K, rows);
    const k = readInteger("k", parameters.get("k") ?? String(Math.min(10, most)), 1, most);
    if (searches === MAX_SEARCHES)
      throw new HttpError(503, `${searches} searches are waiting; try again later`);
    searches++;
    try {
      // The function runs now, and its product and its sort on other threads.
      const best = await nd.evaluateAsync(() => search(index, query, k), { signal });
      return { rows: best.rows.toArray(), similarities: best.similarities.toArray() };
    } finally {
      searches--;
    }
  }

  async function answer(request: IncomingMessage, signal: AbortSignal): Promise<object> {
    const url = URL.parse(request.url ?? "", "http://localhost");
    if (url === null) throw new HttpError(400, "expected a valid path");
    const { pathname, searchParams } = url;
    switch (`${request.method} ${pathname}`) {
      case "POST /search":
        return nearest(await readQuery(request, columns), searchParams, signal);
      case "GET /similar":
        return nearest(
          index.embeddings.at(readInteger("row", searchParams.get("row"), 0, rows - 1)),
          searchParams,
          signal,
        );
      case "GET /health":
        return { rows, columns, searches };
      default:
        throw new HttpError(404, "expected POST /search, GET /similar or GET /health");
    }
  }

  return createServer(async (request, response) => {
    // A client that hangs up takes its search out of the line.
    const controller = new AbortController();
    response.once("close", () => controller.abort());
    const send = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    try {
      send(200, await answer(request, controller.signal));
    } catch (error) {
      if (error instanceof HttpError) send(error.status, { error: error.message });
      else if (!controller.signal.aborted) {
        console.error(error);
        send(500, { error: "the search failed" });
      }
    }
  });
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { port: { type: "string", default: "8080" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) return console.log(USAGE);
  if (positionals.length > 1) throw new Error(`expected at most one file; ${USAGE}`);
  const port = readInteger("--port", values.port, 0, 65535);
  const embeddings =
    positionals.length === 0
      ? nd.random.defaultRng(1).normal({ shape: [200_000, 384], dtype: "float32" })
      : await openEmbeddings(positionals[0]);
  const server = createSearchServer(buildIndex(embeddings)).listen(port, "127.0.0.1");
  await once(server, "listening");
  console.log(
    `searching ${embeddings.shape[0]} embeddings at http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );
}

if (import.meta.main) {
  await main().catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
