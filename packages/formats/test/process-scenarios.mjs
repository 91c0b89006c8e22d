// What shows only in a process of its own: its standard streams, its permissions and its garbage collector.
import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import {
  load,
  loadNamed,
  openRecords,
  readRecords,
  save,
  saveNamed,
  saveToBytes,
  writeRecordsToBytes,
} from "@ndkit/formats";
import { temporaryFolder } from "@ndkit/harness/processes";

const formats = JSON.stringify(new URL("../dist/index.js", import.meta.url));
const programOf = (code) => ["--input-type=module", "-e", `import * as nd from ${formats}; ${code}`];

async function collectUntil(isDone) {
  for (let turns = 0; !isDone(); turns++) {
    assert(turns < 500, "it was never closed");
    globalThis.gc();
    await setTimeout(10);
  }
}

const descriptorsOf = (path) =>
  fs.readdirSync("/proc/self/fd").filter((name) => {
    const link = `/proc/self/fd/${name}`;
    return fs.existsSync(link) && fs.readlinkSync(link) === path;
  }).length;

async function runWithPermission(read, write, code) {
  const flag = process.versions.node.startsWith("20.") ? "--experimental-permission" : "--permission";
  const grants = [...read.map((path) => `--allow-fs-read=${path}`), `--allow-fs-write=${write}`];
  return (await promisify(execFile)(process.execPath, [flag, ...grants, ...programOf(code)])).stdout;
}

export const scenarios = {
  async "a safetensors file that is loaded again and again does not pile up"() {
    const path = join(temporaryFolder(), "weights.safetensors");
    await saveNamed(path, new Array(25).fill(new Float32Array(1e6)));
    const before = process.resourceUsage().maxRSS;
    for (let i = 0; i < 15; i++) await loadNamed(path);
    const grown = (process.resourceUsage().maxRSS - before) / 1000;
    assert(grown < 700, `15 loads of 100 MB took ${grown} MB`);
  },

  "a path that names a descriptor is written to where that stands"() {
    const folder = temporaryFolder();
    const log = join(folder, "log.txt");
    fs.symlinkSync("/dev/stdout", join(folder, "link"));
    const names = [
      ["/dev/stdout", 1],
      ["/dev/stderr", 2],
      ["/proc/self/fd/1", 1],
      ["/dev/fd/3", 3],
      [join(folder, "link"), 1],
    ];
    for (const [i, [path, descriptor]] of names.entries()) {
      const file = fs.openSync(log, i % 2 ? "w" : "a");
      fs.ftruncateSync(file);
      fs.writeSync(file, "old\n");
      const code = `await nd.writeCsv(${JSON.stringify(path)}, { a: [1] });
        (await import("node:fs")).writeSync(${descriptor}, "after\\n");`;
      spawnSync(process.execPath, programOf(code), { stdio: ["ignore", file, file, file] });
      fs.closeSync(file);
      assert.equal(fs.readFileSync(log, "utf8"), "old\na\n1\nafter\n", path);
    }
  },

  "standard output stays open and in order"() {
    const code = `console.log("before");
      await Promise.all([nd.writeCsv(process.stdout, { a: Array(1e5).fill(1) }), nd.writeCsv("/dev/stdout", { b: [2] })]);
      await nd.writeRecords(process.stdout, [5]).catch(() => {});
      console.log("after");`;
    const { stdout, stderr } = spawnSync(process.execPath, programOf(code), { encoding: "utf8" });
    assert.equal(stderr, "");
    assert(stdout === `before\na\n${"1\n".repeat(1e5)}b\n2\nafter\n`);
  },

  async "standard output that nobody reads is an error, not a crash"() {
    const code = `await nd.save(process.stdout, new Uint8Array(1e7)).catch(({ name }) => console.error(name));`;
    const child = spawn(process.execPath, programOf(code));
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
    assert.deepEqual([stderr.join(""), status], ["FileError\n", 0]);
  },

  async "a save works under the permission model, or says what it needs"() {
    const folder = temporaryFolder();
    const [path, packages] = [join(folder, "x.npy"), fs.realpathSync(new URL("../../..", import.meta.url))];
    const saving = (value) =>
      `await nd.save(${JSON.stringify(path)}, [${value}]).catch((error) => console.log(String(error)));`;
    const everything = [`${packages}/`, `${folder}/`];
    assert.equal(await runWithPermission(everything, `${folder}/`, saving(1)), "");
    fs.chmodSync(path, 0o640);
    assert.equal(await runWithPermission(everything, `${folder}/`, saving(2)), "");
    const unsafe = /^FileError: .*cannot be replaced safely.*--allow-fs-read.*save to a stream/;
    assert.match(await runWithPermission(everything, path, saving(3)), unsafe);
    assert.match(await runWithPermission([`${packages}/`], `${folder}/`, saving(4)), unsafe);
    assert.match(
      await runWithPermission(everything, join(folder, "other"), saving(5)),
      /^FileError: .*cannot be written/,
    );
    assert.deepEqual([(await load(path)).toArray(), fs.statSync(path).mode & 0o777], [[2], 0o640]);
    assert.deepEqual(fs.readdirSync(folder), ["x.npy"]);
  },

  async "mmap reads the file where the addon is absent or forbidden, and the permission model still decides"() {
    const path = join(temporaryFolder(), "x.npy");
    await save(path, [7]);
    const code = `await nd.load(${JSON.stringify(path)}, { mmap: true })
      .then((x) => console.log(String(x.item())), (error) => console.log(error.name));`;
    const absent = new URL("../../harness/src/without-addon.mjs", import.meta.url).href;
    assert.equal(String(spawnSync(process.execPath, ["--import", absent, ...programOf(code)]).stdout), "7\n");
    const packages = `${fs.realpathSync(new URL("../../..", import.meta.url))}/`;
    assert.equal(await runWithPermission([packages, path], path, code), "7\n");
    assert.equal(await runWithPermission([packages], path, code), "FileError\n");
  },

  async "a dropped reader's file is closed quietly"() {
    process.on("warning", assert.fail);
    const records = await writeRecordsToBytes(Array(40).fill(new Uint8Array(2 ** 16)));
    const path = join(temporaryFolder(), "a.rec");
    const { signal } = new AbortController();
    for (const [bytes, start] of [
      [records, () => readRecords(path).next()],
      [records, () => readRecords(path, { signal }).next()],
      [gzipSync(records, { level: 0 }), () => readRecords(path).next()],
      [records, () => openRecords(path)],
    ]) {
      fs.writeFileSync(path, bytes);
      await start().then(() => assert.equal(descriptorsOf(path), 1));
      await collectUntil(() => descriptorsOf(path) === 0);
    }
    assert(!signal.aborted);
  },

  async "a dropped reader's connection is closed"() {
    const records = await writeRecordsToBytes(["a", "b"]);
    let isClosed = false;
    const server = createServer((_, response) => {
      response.on("close", () => {
        isClosed = true;
      });
      response.write(records);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await readRecords(`http://127.0.0.1:${server.address().port}`).next();
    await collectUntil(() => isClosed);
    server.close().closeAllConnections();
  },

  async "many readers share a signal without a warning"() {
    process.on("warning", assert.fail);
    const [bytes, { signal }] = [await saveToBytes([7]), new AbortController()];
    const arrays = await Promise.all(Array.from({ length: 30 }, () => load(bytes, { signal })));
    assert.deepEqual(arrays.at(-1).toArray(), [7]);
  },
};
