import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import * as nd from "ndkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { buildIndex, search } from "../src/search.ts";
import { createSearchServer } from "../src/search-server.ts";

const script = fileURLToPath(new URL("../src/search-server.ts", import.meta.url));

async function call(url, options?) {
  const response = await fetch(url, options);
  return { status: response.status, ...(await response.json()) };
}

describe("a server over 3,000 embeddings", () => {
  const rng = nd.random.defaultRng(2);
  const index = buildIndex(rng.normal({ shape: [3000, 16], dtype: "float32" }));
  const server = createSearchServer(index);
  let origin: string;
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    origin = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => void server.close());

  test("gives each of many clients its own nearest rows", async () => {
    const queries = rng.normal({ shape: [32, 16], dtype: "float32" });
    const post = (query) => call(`${origin}/search?k=3`, { method: "POST", body: JSON.stringify(query) });
    const answers = await Promise.all(queries.toArray().map(post));
    const expected = search(index, queries, 3);
    expect(answers.map(({ rows }) => rows)).toEqual(expected.rows.toArray());
    expect(
      nd.allclose(
        answers.map(({ similarities }) => similarities),
        expected.similarities,
      ),
    ).toBe(true);
  });

  test.each([
    ["/similar", undefined, 400, "row must be an integer from 0 to 2999, received null"],
    ["/similar?row=3000", undefined, 400, 'received "3000"'],
    ["/similar?row=1&k=0", undefined, 400, "k must be an integer from 1 to 100"],
    ["/search", "[1, 2", 400, "a JSON list of 16 numbers"],
    ["/search", "[1, 2]", 400, "a JSON list of 16 numbers"],
    ["/search", JSON.stringify(new Array(16).fill(1e99)), 400, "that fit float32"],
    ["/search", " ".repeat(2000), 413, "at most 1024 bytes, received 2000"],
    ["/search", undefined, 404, "POST /search"],
  ])("refuses %s (%#)", async (path, body, status, message) => {
    const answer = await call(origin + path, { method: body ? "POST" : "GET", body });
    expect(answer).toEqual({ status, error: expect.stringContaining(message) });
  });
});

test("the program answers while its searches are in flight, and drops those of clients that left", async () => {
  const child = spawn(process.execPath, [script, "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const [line] = await once(child.stdout, "data");
  const [, origin] = /^searching 200000 embeddings at (\S+)/.exec(line);
  const searching = async () => (await call(`${origin}/health`)).searches;
  const start = (count, signal?) =>
    Array.from({ length: count }, (_, row) => call(`${origin}/similar?row=${row}`, { signal }));
  const poll = { timeout: 60_000, interval: 1 };

  /** Searches that the server has been seen to have in flight. If some end unseen, others take their place. */
  async function inFlight(count, signal?) {
    let answers = [];
    let haveEnded = true;
    await vi.waitUntil(async () => {
      if (haveEnded) {
        [answers, haveEnded] = [start(count, signal), false];
        Promise.allSettled(answers).then(() => (haveEnded = true));
      }
      // A server that blocked could never count any.
      return (await searching()) > 1;
    }, poll);
    return answers;
  }

  const answers = await inFlight(32);
  expect((await Promise.all(answers)).map(({ rows }) => rows[0])).toEqual([...answers.keys()]);

  const controller = new AbortController();
  const abandoned = await inFlight(200, controller.signal);
  controller.abort();
  await Promise.allSettled(abandoned);
  await vi.waitUntil(async () => (await searching()) === 0, poll);
  expect((await call(`${origin}/similar?row=5&k=1`)).rows).toEqual([5]);
});

test.each([
  [["--port", "x"], '--port must be an integer from 0 to 65535, received "x"'],
  [["missing.npy"], "missing.npy"],
])("the program refuses %o in one line", (args, message) => {
  const { status, stderr } = spawnSync(process.execPath, [script, ...args], { encoding: "utf8" });
  expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(message)]]);
});
