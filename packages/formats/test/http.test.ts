import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import {
  load,
  loadHeader,
  loadNamed,
  openRecords,
  readCsv,
  readLibsvm,
  readRecords,
  save,
  saveNamedToBytes,
  saveToBytes,
  writeRecordsToBytes,
} from "@ndkit/formats";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { withReader } from "../src/bytes/sources.ts";
import { entriesOf, rejects } from "./support.ts";

let answer: RequestListener;
let ranges: string[];
let origin: string;
const server = createServer((request, response) => {
  ranges.push(request.headers.range);
  answer(request, response);
});

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => {
  server.closeAllConnections();
  server.close();
});

function serve(handler) {
  [answer, ranges] = [handler, []];
  return `${origin}/file`;
}

function rangeHandler(bytes, { most = Infinity, etag = () => "same", total = bytes.length } = {}) {
  return (request, response) => {
    const headers = etag() === undefined ? {} : { etag: etag() };
    if (request.headers.range === undefined) return response.writeHead(200, headers).end(bytes);
    const [start, last = Infinity] = request.headers.range.match(/\d+/g).map(Number);
    if (start >= bytes.length) return response.writeHead(416).end();
    const part = bytes.subarray(start, Math.min(start + most, last + 1));
    if (total !== "hidden") headers["content-range"] = `bytes ${start}-${start + part.length - 1}/${total}`;
    response.writeHead(206, headers).end(part);
  };
}

const withRanges = (bytes, options) => serve(rangeHandler(bytes, options));

const large = new Uint8Array(3_000_000).map((_, i) => i % 251);
const model = { first: Uint8Array.of(1), large, last: Uint8Array.of(2) };
const small = await saveToBytes([1, 2]);

test.each(["npz", "safetensors", "params"])("%s: names jump over what they leave out", async (format) => {
  const bytes = await saveNamedToBytes(model, { format });
  const arrays = await loadNamed(withRanges(bytes), { names: ["last"] });
  expect(entriesOf(arrays)).toEqual([["last", "uint8", [2]]]);
  expect(Number(/\d+/.exec(ranges[1]))).toBeGreaterThan(2_900_000);
  expect(ranges.length).toBeLessThan(6);

  for (const url of [
    () => withRanges(bytes, { most: 700_001 }),
    () => serve((_, response) => response.end(bytes)),
  ]) {
    expect(Buffer.compare((await loadNamed(url())).get("large").data, large)).toBe(0);
  }
});

test("reads that overlap each get their own bytes", async () => {
  const places = [2_500_000, 7, 1_200_000];
  const parts = await withReader("test", withRanges(large), {}, (reader) =>
    Promise.all(places.map((at) => reader.readAt(at, 3))),
  );
  expect(parts).toEqual(places.map((at) => large.slice(at, at + 3)));
});

test("asks again without a range if that request fails", async () => {
  const url = serve((request, response) =>
    request.headers.range ? response.destroy() : response.end(small),
  );
  expect((await load(url)).toArray()).toEqual([1, 2]);
  expect(ranges).toEqual(["bytes=0-", undefined]);
});

test("follows a redirect, and takes a URL object or a Response", async () => {
  const url = serve((request, response) =>
    request.url === "/file" ? response.writeHead(302, { location: "/moved" }).end() : response.end(small),
  );
  for (const source of [new URL(url), await fetch(url)])
    expect((await load(source)).toArray()).toEqual([1, 2]);
});

test("does not take an encoded body's length for the file's", async () => {
  const packed = gzipSync(small);
  const headers = { "content-encoding": "gzip", "content-length": packed.length };
  expect((await load(serve((_, response) => response.writeHead(200, headers).end(packed)))).size).toBe(2);
});

test("hangs up once it has a header", async () => {
  let closed: Promise<unknown>;
  const url = serve((_, response) => {
    closed = once(response, "close");
    response.write(small.subarray(0, 128));
  });
  expect((await loadHeader(url)).arrays.get("0").shape).toEqual([2]);
  await closed;
});

test("a path in a page is relative to the page", async () => {
  const asked = [];
  serve((request, response) => asked.push(request.url) && response.end(small));
  vi.stubGlobal("location", new URL("/app/index.html", origin));
  const lookUp = vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
  onTestFinished(() => vi.unstubAllGlobals());
  const loading = load("data/x.npy");
  lookUp.mockRestore();
  expect([(await loading).size, asked]).toEqual([2, ["/app/data/x.npy"]]);
});

test("saves to a server's response", async () => {
  expect((await load(serve((_, response) => save(response, [3, 4])))).toArray()).toEqual([3, 4]);
});

test("errors name the URL without its secrets", async () => {
  const url = serve((_, response) => response.writeHead(404).end("<html>"));
  const message = `load: "${url}": cannot be read: the server answered 404 Not Found`;
  await rejects(load(`${url}?token=secret`), "FileError", message);
  await rejects(load(url.replace("//", "//user:secret@")), "ArgumentError", /^(?!.*secret).*a password/);
  await rejects(save(url, [1], { format: "npy" }), "ArgumentError", "to upload, save to bytes");
  expect(ranges).toHaveLength(1);
});

test("an empty file, a dropped connection and a file that changes are all noticed", async () => {
  await rejects(load(withRanges(new Uint8Array())), "FormatError", "an empty file");
  const dropped = serve((_, response) => {
    response
      .writeHead(200, { "content-length": small.length })
      .write(small.subarray(0, 130), () => response.destroy());
  });
  await rejects(load(dropped), "FileError", "cannot be read");
  const changing = withRanges(await saveToBytes(large), { most: 10 ** 6, etag: () => `v${ranges.length}` });
  await rejects(load(changing), "FileError", "changed on the server");
});

// A file of records has no length of its own, so nothing but HTTP can show that some are missing.
const texts = Array.from({ length: 200 }, (_, i) => String(i).padEnd(992, "abcdefg"[i % 7]));
const records = await writeRecordsToBytes(texts);

async function textsOf(source, options) {
  const found = [];
  for await (const record of readRecords(source, options)) found.push(new TextDecoder().decode(record));
  return found;
}

/** Skips the waits between retries, or any others of up to `longest` ms. */
function hurry(longest = 3000) {
  const { setTimeout } = globalThis;
  const spy = vi.spyOn(globalThis, "setTimeout");
  // Node's fetch and the test runner have timers of their own.
  const isOurs = () => /formats.dist/.test(new Error().stack.split("\n").slice(3, 6).join());
  spy.mockImplementation((run, ms, ...rest) =>
    setTimeout(run, ms <= longest && isOurs() ? ms / 100 : ms, ...rest),
  );
  onTestFinished(() => spy.mockRestore());
}

/** Answers as `handler` does, but `interrupt` takes over once `count` bytes of the body are sent. */
const cutAfter =
  (count, handler, interrupt = (response) => response.destroy()) =>
  (request, response) => {
    const end = response.end.bind(response);
    response.end = (body) =>
      body.length <= count
        ? end(body)
        : response.write(body.subarray(0, count), () => interrupt(response, end));
    handler(request, response);
  };

describe("part of a file is never taken for the whole", () => {
  test.each(["*", "hidden"])("a capped range whose total is %s", async (total) => {
    const handler = rangeHandler(records, { most: 5000, total });
    expect(await textsOf(serve(handler))).toEqual(texts);
    const alwaysCapped = serve((_, response) => handler({ headers: { range: "bytes=0-" } }, response));
    await rejects(textsOf(alwaysCapped), "FileError", "part of a file");
  });

  test.each([202, 204, 304, 416])("the answer %i", async (status) => {
    const url = serve((_, response) => response.writeHead(status).end());
    await rejects(textsOf(url), "FileError", `answered ${status}`);
    await rejects(textsOf(await fetch(url)), "FileError", `answered ${status}`);
  });

  test("a 416 from a server that has the file, but no ranges", async () => {
    const url = serve(({ headers }, response) =>
      headers.range ? response.writeHead(416).end() : response.end(records),
    );
    expect(await textsOf(url)).toEqual(texts);
  });

  test("a partial Response", async () => {
    const get = (range) => fetch(withRanges(records), { headers: { range } });
    await rejects(textsOf(await get("bytes=0-999")), "FileError", "pass its body");
    expect(await textsOf((await get("bytes=0-999")).body)).toEqual([texts[0]]);
    expect(await textsOf(await get("bytes=0-"))).toEqual(texts);
  });

  test("a range that ends before it says", async () => {
    hurry();
    expect(await textsOf(serve(cutAfter(70_000, rangeHandler(records), (_, end) => end())))).toEqual(texts);
  });

  test("a range from elsewhere in the file", async () => {
    const handler = rangeHandler(records, { most: 5000 });
    const url = serve((_, response) => handler({ headers: { range: "bytes=0-" } }, response));
    await rejects(textsOf(url), "FileError", "expected a range with byte 5000");
  });

  describe.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("Content-Encoding: %s", (encoding, pack) => {
    const packed = pack(records);
    const encoded = (body, options) => {
      const handler = rangeHandler(body, options);
      return serve((request, response) => handler(request, response.setHeader("content-encoding", encoding)));
    };

    test("is undone, though its ranges are capped", async () => {
      expect(await textsOf(encoded(packed, { most: 100 }))).toEqual(texts);
    });

    test.each([1, packed.length >> 1, packed.length - 1])("cut to %i bytes is refused", async (length) => {
      hurry();
      await rejects(textsOf(encoded(packed.subarray(0, length))), "FileError", "unexpected end of file");
    });

    test("in a Response is read if it is whole, and refused if it is cut", async () => {
      hurry();
      expect(await textsOf(await fetch(encoded(packed)))).toEqual(texts);
      const cut = await fetch(encoded(packed.subarray(0, packed.length >> 1)));
      await rejects(textsOf(cut), "FileError", "may be cut short");
    });
  });

  describe("a compressed Response", () => {
    const send = (response, bytes) => response.writeHead(200, { "content-encoding": "gzip" }).end(bytes);

    test("that was cut between two records, though the URL has them all", async () => {
      const cut = gzipSync(records.subarray(0, 5000)).subarray(0, -8);
      const url = serve((_, response) => (ranges.length === 1 ? send(response, cut) : response.end(records)));
      await rejects(textsOf(await fetch(url)), "FileError", "gave other bytes");
    });

    test.each([{ method: "POST" }, { headers: { authorization: "secret" } }])(
      "to %o is not asked for twice, and is refused with a remedy",
      async (init) => {
        let served = 0;
        let bytes = records;
        const url = serve(({ method, headers }, response) => {
          if (method !== "POST" && !headers.authorization) return response.writeHead(403).end();
          served++;
          if (headers["accept-encoding"] === "identity") response.end(bytes);
          else send(response, gzipSync(bytes));
        });
        await rejects(textsOf(await fetch(url, init)), "FileError", /answered 403.*pass its body/);
        expect(served).toBe(1);
        expect(await textsOf((await fetch(url, init)).body)).toEqual(texts);
        const headers = { ...init.headers, "accept-encoding": "identity" };
        expect(await textsOf(await fetch(url, { ...init, headers }))).toEqual(texts);
        bytes = small;
        expect((await load(await fetch(url, init))).toArray()).toEqual([1, 2]);
      },
    );

    test("with an array that is cut short", async () => {
      const packed = gzipSync(await saveToBytes(large));
      const url = serve((_, response) => send(response, packed.subarray(0, packed.length >> 1)));
      await expect(load(await fetch(url))).rejects.toMatchObject({ name: "FormatError" });
    });
  });

  test("a second pass must find the same version", async () => {
    let etag = "a";
    const [url, context] = [withRanges(records, { etag: () => etag }), { versions: new Map() }];
    const pass = () => withReader("test", url, context, async ({ size }) => size);
    expect([await pass(), await pass()]).toEqual([records.length, records.length]);
    etag = "b";
    await rejects(pass(), "FileError", "changed while it was being read");
  });
});

describe("readCsv, where a column shows only late that it is text", () => {
  const tableOf = (digit) => Buffer.from(`code\n${`${digit}\n`.repeat(50_000)}007\n`);
  const changing = (etag) => serve((...both) => rangeHandler(tableOf(ranges.length), { etag })(...both));

  test("refuses a file with a new ETag", async () => {
    await rejects(
      readCsv(changing(() => `v${ranges.length}`)),
      "FileError",
      "changed while it was being read",
    );
  });

  test("asks only once if nothing would show a change", async () => {
    const table = await readCsv(changing(() => undefined));
    expect([table.column("code").get(0), ranges.length]).toEqual(["1", 1]);
  });
});

describe("a failure that may pass", () => {
  const failures = {
    "a 503": (_, response) => response.writeHead(503).end(),
    "a 429": (_, response) => response.writeHead(429, { "retry-after": "0" }).end(),
    "a reset": (_, response) => response.destroy(),
    "a cut body": cutAfter(100, rangeHandler(records)),
  };

  describe.each(Object.entries(failures))("%s", (_, fail) => {
    const handler = rangeHandler(records, { most: 80_000 });
    const failingWhen = (fails) =>
      serve((request, response) => (fails() ? fail : handler)(request, response));

    test.each([1, 2])("at request %i is retried, in order and by key", async (failing) => {
      hurry();
      expect(await textsOf(failingWhen(() => ranges.length === failing))).toEqual(texts);
      await using file = await openRecords(failingWhen(() => ranges.length === failing));
      expect(new TextDecoder().decode(await file.read(77))).toBe(texts[77]);
    });
  });

  test("resumes at the byte that is missing, as often as that gets further", async () => {
    hurry();
    expect(await textsOf(serve(cutAfter(20_000, rangeHandler(records), (_, end) => end())))).toEqual(texts);
    expect(ranges.map((range) => Number(/\d+/.exec(range)))).toEqual(
      Array.from({ length: 10 }, (_, i) => i * 20_000),
    );
  });

  test("is given up on, and a later read starts afresh", async () => {
    hurry();
    await using file = await openRecords(withRanges(records), { index: Buffer.from("0\t150000\n") });
    serve(failures["a 503"]);
    await rejects(file.read(0), "FileError", "answered 503");
    expect(ranges).toHaveLength(6);
    withRanges(records);
    expect(new TextDecoder().decode(await file.read(0))).toBe(texts[150]);
  });

  test("a server that falls silent is asked again", async () => {
    hurry(30_000);
    const handler = rangeHandler(records);
    const silent = cutAfter(50_000, handler, () => {});
    expect(await textsOf(serve((...both) => (ranges.length === 1 ? silent : handler)(...both)))).toEqual(
      texts,
    );
  });

  test("a server without ranges is read again from the start, only if it vouches for the version", async () => {
    hurry();
    function droppingOnce(etagOf) {
      const handler = (_, response) => rangeHandler(records, { etag: etagOf })({ headers: {} }, response);
      // The pause lets the first bytes be read before the connection goes.
      const dropping = cutAfter(50_000, handler, (response) => taken.then(() => response.destroy()));
      const { promise: taken, resolve } = Promise.withResolvers();
      const reading = readRecords(serve((...both) => (ranges.length === 1 ? dropping : handler)(...both)));
      return reading
        .next()
        .then(resolve)
        .then(async () => (await Array.fromAsync(reading)).length + 1);
    }
    expect(await droppingOnce(() => "same")).toBe(texts.length);
    await rejects(
      droppingOnce(() => `v${ranges.length}`),
      "FileError",
      "changed on the server",
    );
    await rejects(
      droppingOnce(() => undefined),
      "FileError",
      "cannot be read",
    );
  });
});

test("records are read by key in closed ranges of their own bytes, on kept connections", async () => {
  const [sockets, handler] = [new Set(), rangeHandler(records)];
  const url = serve((request, response) => handler(request, response, sockets.add(request.socket)));
  const index = Buffer.from(texts.map((_, i) => `${i}\t${1000 * i}\n`).join(""));
  await using file = await openRecords(url, { index });
  const keys = texts.map((_, i) => (100 + i * 37) % 200);
  const found = await Promise.all(keys.map((key) => file.read(key)));
  expect(found.map((record) => new TextDecoder().decode(record))).toEqual(keys.map((key) => texts[key]));
  expect(ranges).toEqual(["bytes=0-4095", ...keys.map((key) => `bytes=${1000 * key}-${1000 * key + 999}`)]);
  expect(sockets.size).toBeLessThanOrEqual(4);
});

describe("headers", () => {
  const headers = { "X-Api-Key": "secret", authorization: "Bearer secret" };
  const secretsOf = (request) => [request.headers["x-api-key"], request.headers.authorization];

  test("go with every request, through a redirect too, but not to another origin", async () => {
    const seen = [];
    const handler = rangeHandler(records, { most: 150_000 });
    const other = createServer((request, response) => {
      seen.push(["other", ...secretsOf(request)]);
      handler(request, response);
    });
    await once(other.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => other.close().closeAllConnections());
    const url = serve((request, response) => {
      seen.push([request.url, ...secretsOf(request)]);
      const location = request.url === "/file" ? "/moved" : `http://127.0.0.1:${other.address().port}/`;
      response.writeHead(307, { location }).end();
    });
    expect(await textsOf(url, { headers })).toEqual(texts);
    const hops = [
      ["/file", "secret", "Bearer secret"],
      ["/moved", "secret", "Bearer secret"],
      ["other", undefined, undefined],
    ];
    expect(seen).toEqual([...hops, ...hops]);
  });

  test.each([load, loadNamed, loadHeader, openRecords, readCsv, readLibsvm])(
    "are sent by %o",
    async (read) => {
      const url = serve((request, response) => response.writeHead(secretsOf(request)[0] ? 410 : 401).end());
      await rejects(read(url, { headers: new Headers(headers) }), "FileError", "answered 410");
    },
  );

  test("do not follow a redirect for ever, or out of HTTP", async () => {
    const to = (location) => serve((_, response) => response.writeHead(302, { location }).end());
    await rejects(load(to("/file"), { headers }), "FileError", "more than 20 times");
    await rejects(load(to("data:,a"), { headers }), "FileError", "expected a redirect to an http:");
  });

  test.each([
    [{ a: "secret\r\nb: c" }],
    [{ "a b": "secret" }],
    [{ a: undefined }],
    [{ Range: "bytes=1-" }],
    ["a: secret"],
  ])("%j are refused, without showing a value", (headers) =>
    rejects(load(serve(), { headers }), "ArgumentError", /^(?!.*secret).*header/s),
  );
});

test.each([
  ["an answer", () => {}],
  ["a body", (response) => response.write(small.subarray(0, 130))],
  ["a retry", (response) => response.writeHead(503, { "retry-after": "30" }).end()],
])("a signal ends the wait for %s, and hangs up", async (_, stall) => {
  const [controller, reason] = [new AbortController(), new Error("enough")];
  let closed: Promise<unknown>;
  const url = serve((_, response) => {
    closed = once(response, "close");
    stall(response);
    setTimeout(() => controller.abort(reason), 30);
  });
  await expect(load(url, { signal: controller.signal })).rejects.toBe(reason);
  await closed;
  expect(ranges).toHaveLength(1);
});

test("stalled .npz downloads hold up no other archive", async () => {
  const archive = await saveNamedToBytes({ large });
  const count = 2 * navigator.hardwareConcurrency + 4;
  const { promise: allStalled, resolve } = Promise.withResolvers();
  let stalled = 0;
  const url = serve(cutAfter(200_000, rangeHandler(archive), () => ++stalled >= 2 * count && resolve()));
  const controller = new AbortController();
  const downloads = Array.from({ length: count }, () =>
    loadNamed(url, { signal: controller.signal }).catch(() => {}),
  );
  await allStalled;
  // With the clock stopped, whatever waits for a timeout waits for ever.
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  expect(entriesOf(await loadNamed(await saveNamedToBytes({ x: [1] })))).toEqual([["x", "float64", [1]]]);
  controller.abort();
  await Promise.all(downloads);
});
