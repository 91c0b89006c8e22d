// File iterators over HTTP, with signals and headers, and when they are dropped.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { saveToBytes, writeRecordsToBytes } from "@ndkit/formats";
import { CSVIter, LibSVMIter, MNISTIter, RecordIter } from "@ndkit/io";
import { zeros } from "@ndkit/ndarray";
import { afterAll, expect, onTestFinished, test } from "vitest";

const COUNT = 300;
const rows = Array.from({ length: COUNT }, (_, i) => i);
const RECORD_BYTES = 10_008;
const idx = (shape) => saveToBytes(zeros(shape, { dtype: "uint8" }), { format: "idx" });
const files = {
  "/csv": Buffer.from(rows.map((row) => `${row}.5\n`).join("")),
  "/svm": Buffer.from(rows.map((row) => `1 0:${row}\n`).join("")),
  "/images": await idx([COUNT, 1, 1]),
  "/labels": await idx([COUNT]),
  "/rec": await writeRecordsToBytes(rows.map((row) => new Uint16Array(5000).fill(row))),
  "/index": Buffer.from(rows.map((row) => `${row}\t${row * RECORD_BYTES}\n`).join("")),
};

let requests = [];
const server = createServer(({ url, headers, socket }, response) => {
  if (headers["x-key"] !== "7") return response.writeHead(401).end();
  const [start, last = files[url].length - 1] = headers.range.match(/\d+/g).map(Number);
  const part = files[url].subarray(start, last + 1);
  requests.push({ url, socket, range: headers.range, bytes: part.length });
  const range = `bytes ${start}-${start + part.length - 1}/${files[url].length}`;
  response.writeHead(206, { "content-range": range }).end(part);
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close().closeAllConnections());

const at = (path) => `http://127.0.0.1:${server.address().port}${path}`;
const headers = { "x-key": "7" };
const decode = (record) => ({ data: new Uint16Array(record.buffer).at(-1) });
const iterators = {
  CSVIter: (options) => new CSVIter({ dataCsv: at("/csv"), dataShape: [1], ...options }),
  LibSVMIter: (options) => new LibSVMIter({ dataLibsvm: at("/svm"), dataShape: [1], ...options }),
  MNISTIter: (options) => new MNISTIter({ image: at("/images"), label: at("/labels"), ...options }),
  RecordIter: (options) => new RecordIter({ records: at("/rec"), index: at("/index"), decode, ...options }),
};

test.each(Object.entries(iterators))(
  "%s sends its headers in every epoch, until its signal aborts",
  async (_, make) => {
    const [controller, reason] = [new AbortController(), new Error("enough")];
    const iterator = make({ headers, signal: controller.signal, batchSize: 100 });
    for (const _ of [1, 2]) expect(await Array.fromAsync(iterator)).toHaveLength(3);
    await iterator.reset();
    await iterator.next();
    controller.abort(reason);
    await expect(iterator.next()).rejects.toBe(reason);
  },
);

test("a shuffled RecordIter is sent each record once, in closed ranges on kept connections", async () => {
  requests = [];
  const [batch] = await Array.fromAsync(
    iterators.RecordIter({ headers, shuffle: true, seed: 1, batchSize: COUNT }),
  );
  expect(batch.data[0].toArray()).toEqual(batch.index.toArray());
  expect(batch.index.toArray().sort((a, b) => a - b)).toEqual(rows);
  const ofRecords = requests.filter(({ url }) => url === "/rec");
  expect(ofRecords.filter(({ range }) => range.endsWith("-"))).toEqual([]);
  expect(ofRecords.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(1.1 * files["/rec"].length);
  expect(new Set(ofRecords.map(({ socket }) => socket)).size).toBeLessThanOrEqual(4);
});

test.runIf(process.platform === "linux")("a CSVIter that is dropped closes its file quietly", () => {
  const folder = mkdtempSync(join(tmpdir(), "ndkit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "a.csv"), "1.5,2\n".repeat(200_000));
  const script = `
    import { readdirSync, realpathSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { CSVIter } from "@ndkit/io";
    process.on("warning", (warning) => console.log(warning.message));
    const dataCsv = realpathSync(process.argv[1]);
    const leadsToFile = (name) => { try { return realpathSync("/proc/self/fd/" + name) === dataCsv; } catch {} };
    const isOpen = () => readdirSync("/proc/self/fd").some(leadsToFile);
    console.log(await new CSVIter({ dataCsv, dataShape: [2] }).next().then(isOpen));
    for (let turns = 0; turns < 500 && isOpen(); turns++) await setTimeout(10, gc());
    console.log(isOpen());`;
  const flags = ["--expose-gc", "--input-type=module", "-e", script, join(folder, "a.csv")];
  for (const node of [process.execPath, process.env.SYSTEM_NODE].filter(Boolean)) {
    expect(execFileSync(node, flags, { cwd: import.meta.dirname, encoding: "utf8" })).toBe("true\nfalse\n");
  }
});
