import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { gzipSync } from "node:zlib";
import { load, loadHeader, loadNamed, save, saveNamedToBytes, saveToBytes } from "@ndkit/formats";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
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

function withRanges(bytes, { most = Infinity, etag = () => "same" } = {}) {
  return serve((request, response) => {
    const start = Number(/\d+/.exec(request.headers.range));
    if (start >= bytes.length) return response.writeHead(416).end();
    const part = bytes.subarray(start, start + most);
    const range = `bytes ${start}-${start + part.length - 1}/${bytes.length}`;
    response.writeHead(206, { "content-range": range, etag: etag() }).end(part);
  });
}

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
  const parts = await withReader("test", withRanges(large), (reader) =>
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

test("a path in a page is relative to the page", async ({ onTestFinished }) => {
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
