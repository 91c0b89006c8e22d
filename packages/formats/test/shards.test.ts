import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { load, loadHeader, loadNamed, saveNamed } from "@ndkit/formats";
import { expect, onTestFinished, test } from "vitest";
import { entriesOf, folder, rejects, saved } from "./support.ts";

mkdirSync(join(folder, "model/more"), { recursive: true });
await saveNamed(join(folder, "model/1.safetensors"), { a: [1], b: [2], unlisted: [0] });
await saveNamed(join(folder, "model/more/2 #%.safetensors"), { c: [3], a: [-1] });
await saveNamed(join(folder, "outside.safetensors"), { a: [9] });

const weightMap = { a: "1.safetensors", b: "1.safetensors", c: "more/2 #%.safetensors" };
const json = (map) => JSON.stringify({ metadata: { total_size: 24 }, weight_map: map }, null, 2);
const indexOf = (map) => saved(json(map), "model/other.json");
const index = saved(json(weightMap), "model/index.json");
const all = [
  ["a", "float64", [1]],
  ["b", "float64", [2]],
  ["c", "float64", [3]],
];

test.each([
  ["a path", index],
  ["a file: URL", pathToFileURL(index)],
  [
    "a byte order mark and CRLF",
    saved(`\ufeff${json(weightMap).replaceAll("\n", "\r\n")}`, "model/windows.json"),
  ],
  ["no metadata", saved(JSON.stringify({ weight_map: weightMap }), "model/bare.json")],
  ["gzip", saved(gzipSync(json(weightMap)), "model/index.json.gz")],
])("an index says where each tensor is: %s", async (_, source) => {
  expect(entriesOf(await loadNamed(source))).toEqual(all);
  expect(entriesOf(await loadNamed(source, { mmap: true }))).toEqual(all);
});

test("its header is that of all the shards", async () => {
  const { format, arrays, metadata } = await loadHeader(index);
  expect([format, [...arrays.keys()], metadata]).toEqual([
    "safetensors index",
    ["a", "b", "c"],
    { total_size: "24" },
  ]);
});

test("names opens only the shards that it needs", async () => {
  const partial = indexOf({ ...weightMap, z: "missing.safetensors" });
  const arrays = await loadNamed(partial, { names: ["c", "a"], dtype: "int8", convert: true });
  expect(entriesOf(arrays)).toEqual([
    ["c", "int8", [3]],
    ["a", "int8", [1]],
  ]);
  await rejects(loadNamed(partial), "FileError", "missing.safetensors");
  await rejects(loadNamed(partial, { names: ["unlisted"] }), "ArgumentError", "among its 4");
});

test("the index and the shards may be links, as in Hugging Face's cache", async () => {
  mkdirSync(join(folder, "snapshot"));
  symlinkSync(saved(json({ a: "shard" }), "blob"), join(folder, "snapshot/index.json"));
  symlinkSync("../outside.safetensors", join(folder, "snapshot/shard"));
  expect(entriesOf(await loadNamed(join(folder, "snapshot/index.json")))).toEqual([["a", "float64", [9]]]);
});

test("shards are fetched from beside the index's URL, with the headers", async () => {
  const seen = new Set();
  const server = createServer(({ url, headers }, response) => {
    seen.add(`${url} ${headers.authorization}`);
    response.end(readFileSync(join(folder, decodeURIComponent(url.split("?")[0]))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/model/index.json?v=1`;
  expect(entriesOf(await loadNamed(url, { headers: { authorization: "key" }, mmap: true }))).toEqual(all);
  expect([...seen]).toEqual([
    "/model/index.json?v=1 key",
    "/model/1.safetensors key",
    "/model/more/2%20%23%25.safetensors key",
  ]);
});

test.each([
  "../outside.safetensors",
  "more/../../outside.safetensors",
  "..\\outside.safetensors",
  ".. /outside.safetensors",
  join(folder, "outside.safetensors"),
  pathToFileURL(join(folder, "outside.safetensors")).href,
  "C:outside.safetensors",
  "1.safetensors\0",
  "\ud800",
  "",
  7,
  null,
])("the shard %j is refused", async (shard) => {
  await rejects(loadNamed(indexOf({ a: shard })), "FormatError", 'a file in the index\'s folder for "a"');
});

test("an index that does not fit its shards, or has none in reach, is refused", async () => {
  await rejects(
    loadNamed(indexOf({ c: "1.safetensors" })),
    "FormatError",
    /1.safetensors.*"c", which the index places here/,
  );
  await rejects(loadNamed(indexOf({ a: "other.json" })), "FormatError", "found a safetensors index file");
  await rejects(loadNamed(indexOf([])), "FormatError", "weight_map is []");
  await rejects(loadNamed(saved(json(weightMap).slice(0, -3))), "FormatError", "an index of JSON");
  await rejects(loadNamed(readFileSync(index)), "ArgumentError", "pass its path or URL");
  await rejects(
    loadNamed(`data:,${encodeURIComponent(json(weightMap))}`),
    "ArgumentError",
    "pass its path or URL",
  );
  await rejects(load(index), "FormatError", "loadNamed reads those");
});
