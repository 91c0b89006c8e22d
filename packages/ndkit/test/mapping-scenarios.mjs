// Mapped files, each case in a process of its own, since a mistake here ends in a signal. Linux lists the mappings.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { parentPort } from "node:worker_threads";
import { gzipSync } from "node:zlib";
import { until } from "@ndkit/harness/collecting";
import { inProcess, inWorker, temporaryFolder } from "@ndkit/harness/processes";
import * as nd from "ndkit";

const { evaluateAsync, load, loadNamed, save, saveNamed, saveToBytes } = nd;
const mmap = { mmap: true };
const LOST = { name: "DisposedError", message: /x\.npy": was truncated, written over/ };

/** A file of float32 ones, with a MiB in each 256 rows. */
async function onesFile(rows = 1024) {
  const path = join(temporaryFolder(), "x.npy");
  await save(path, nd.broadcastTo(nd.ones([], { dtype: "float32" }), [rows, 1024]), { copy: false });
  return path;
}

const areas = () => fs.readFileSync("/proc/self/maps", "utf8").split("\n");
const isMapped = (path) => areas().some((line) => line.includes(path));
const statusMib = (field) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(fs.readFileSync("/proc/self/status", "utf8"))[1]) / 1024;

const total = (x) => x.sum({ dtype: "float64" }).item();

/** It stays until it is terminated, with a product on the background thread. */
export async function multiplyForEver(path) {
  const x = await load(path, mmap);
  for (let i = 0; i < 50; i++) evaluateAsync(() => x.matmul(x.T));
  await setImmediate();
  parentPort.postMessage("busy");
  setInterval(() => x, 1000);
}

export async function exitDuringProduct(path) {
  const x = await load(path, mmap);
  evaluateAsync(() => x.matmul(x.T));
  process.exit(0);
}

export async function sendOwnBusError(path) {
  const x = await load(path, mmap);
  process.kill(process.pid, "SIGBUS");
  setTimeout(() => x, 5000);
}

export const scenarios = {
  async "nothing is read until it is used, and writes stay in the process"() {
    const path = await onesFile(64 * 256);
    const [file, before] = [fs.readFileSync(path), statusMib("VmRSS")];
    const [x, other] = [await load(path, mmap), await load(path, mmap)];
    assert(isMapped(path) && statusMib("VmRSS") < before + 16);
    const earlier = x.slice(":256").add(1);
    x.at(0).assign(5);
    x.at(-1).assign(3);
    assert.deepEqual([x, other, earlier].map(total), [x.size + 6 * 1024, x.size, 2 * earlier.size]);
    assert(file.equals(fs.readFileSync(path)));
  },

  async "the queue and evaluateAsync read it in place"() {
    const x = await load(await onesFile(64 * 256), mmap);
    const before = statusMib("RssAnon");
    assert.equal(total(x.multiply(2).add(1)), 3 * x.size);
    const product = evaluateAsync(() => x.matmul(x.at(0)));
    assert(statusMib("RssAnon") < before + 32);
    assert.equal(total(await product), x.size);
  },

  async "the file goes with the last array that is disposed, without the event loop"() {
    const path = join(temporaryFolder(), "x.safetensors");
    await saveNamed(path, { a: new Float32Array(1e6).fill(1), b: new Float32Array(1e6).fill(2), c: [3] });
    const [a, b, c] = (await loadNamed(path, mmap)).values();
    const view = a.slice(":10");
    a.dispose();
    assert.throws(() => view.toArray(), { name: "DisposedError" });
    assert.deepEqual([total(b), c.item()], [2e6, 3]);
    c.dispose();
    assert(isMapped(path));
    b.dispose();
    assert(!isMapped(path));
  },

  async "disposing an array gives back what was written to it, and spares what was written to its neighbours"() {
    const path = join(temporaryFolder(), "x.safetensors");
    await saveNamed(
      path,
      [1e4 + 1, 1e7 + 1, 1e4 + 1].map((length) => new Float32Array(length)),
    );
    const [before, x, after] = (await loadNamed(path, mmap)).values();
    for (const each of [before, x, after]) nd.evaluate(each.assign(1));
    const held = statusMib("RssAnon");
    x.dispose();
    assert(statusMib("RssAnon") < held - 30);
    assert.deepEqual([total(before), total(after)], [1e4 + 1, 1e4 + 1]);
  },

  async "a file of 6 GiB opens, and an array may lie anywhere in it"() {
    const path = join(temporaryFolder(), "x.safetensors");
    const bytes = 1.5 * 2 ** 30;
    const entry = (i) => ({ dtype: "I32", shape: [bytes / 4], data_offsets: [i * bytes, (i + 1) * bytes] });
    const header = Buffer.from(
      `${"\0".repeat(8)}${JSON.stringify({ ...[0, 1, 2, 3].map(entry) }).padEnd(512)}`,
    );
    header.writeUInt32LE(512);
    // The rest is a hole, which takes no room on the disk.
    const file = fs.openSync(path, "w");
    fs.writeSync(file, header);
    for (const i of [1, 2, 3, 4]) fs.writeSync(file, Int32Array.of(i), 0, 4, header.length + i * bytes - 4);
    const arrays = [...(await loadNamed(path, mmap)).values()];
    assert.deepEqual(
      arrays.map((x) => [x.get(-1), total(x.slice("-1000:"))]),
      [1, 2, 3, 4].map((i) => [i, i]),
    );
    assert(statusMib("VmHWM") < 500);
  },

  async "calls that wait keep the items of an array that is disposed"() {
    const path = await onesFile();
    const [x, y] = [await load(path, mmap), await load(path, mmap)];
    const [queued, later] = [x.add(1).multiply(2), evaluateAsync(() => y.matmul(y.T))];
    x.dispose();
    y.dispose();
    assert.deepEqual([total(queued), total(await later)], [4 * 2 ** 20, 2 ** 30]);
    await until(() => !isMapped(path));
  },

  async "dropped arrays do not pile up"() {
    const [path, small] = [await onesFile(64 * 256), await onesFile(1)];
    const [before, areasBefore] = [statusMib("VmHWM"), areas().length];
    for (let i = 0; i < 40; i++) total(await load(path, mmap));
    assert(statusMib("VmHWM") < before + 640, `40 loads of 64 MiB took ${statusMib("VmHWM") - before}`);
    for (let i = 0; i < 1000; i++) (await load(small, mmap)).dispose();
    await until(() => !isMapped(path));
    assert(areas().length < areasBefore + 500);
  },

  async "a worker's mappings go with it, even in mid-product"() {
    const path = await onesFile(2048);
    for (let i = 0; i < 3; i++) {
      const worker = inWorker(import.meta.url, "multiplyForEver", path);
      await once(worker, "message");
      assert(isMapped(path));
      await worker.terminate();
      assert(!isMapped(path));
    }
    assert.equal(inProcess(import.meta.url, "exitDuringProduct", path).ending, 0);
  },

  async "a file that is cut short or written anew gives an error, on both backends"() {
    const path = await onesFile();
    const file = fs.readFileSync(path);
    const harms = [
      () => fs.truncateSync(path, 0),
      () => fs.truncateSync(path, file.length - 4096),
      () => fs.writeFileSync(path, Buffer.alloc(file.length, 1)),
    ];
    for (const backend of ["native", "wasm"]) {
      nd.configure({ backend });
      for (const harm of harms) {
        fs.writeFileSync(path, file);
        const x = await load(path, mmap);
        const [queued, unrelated] = [x.add(1), nd.ones(1e6).add(1)];
        harm();
        // The queue runs here, and must not throw where nobody can catch it.
        await setImmediate();
        assert.equal(total(unrelated), 2e6);
        for (const use of [() => x.add(1), () => x.get(0, 0), () => x.data, () => x.at(0).assign(1)])
          assert.throws(use, LOST);
        assert.throws(() => total(queued), { name: "DisposedError" });
        await assert.rejects(saveToBytes(x), LOST);
        x.dispose();
      }
    }
  },

  async "a cut within the last page, a save over the file and its removal change nothing"() {
    const path = await onesFile();
    const x = await load(path, mmap);
    fs.truncateSync(path, fs.statSync(path).size - 8);
    await save(path, x.add(1));
    fs.rmSync(path);
    assert.equal(total(x), x.size);
  },

  async "a file that is cut short under other threads rejects their work"() {
    for (const backend of ["native", "wasm"]) {
      nd.configure({ backend, threads: 4 });
      const path = await onesFile(4096);
      const x = await load(path, mmap);
      const products = Array.from({ length: 4 }, () => evaluateAsync(() => x.matmul(x.slice(":512").T)));
      await setImmediate();
      fs.truncateSync(path, 0);
      const { reason } = (await Promise.allSettled(products)).at(-1);
      assert.match(String(reason), /^DisposedError: .*was truncated/);
    }
  },

  async "memory that a user reaches is a copy, which may be transferred"() {
    const path = await onesFile();
    const [x, y] = [await load(path, mmap), await load(path, mmap)];
    const { buffer } = x.data;
    const { message, transfer } = nd.toMessage(y, { transfer: true });
    const [moved, sent] = structuredClone([buffer, message], { transfer: [buffer, ...transfer] });
    y.dispose();
    assert(!isMapped(path));
    fs.truncateSync(path, 0);
    assert.deepEqual([new Float32Array(moved).at(-1), total(nd.fromMessage(sent))], [1, 2 ** 20]);
  },

  async "narrow items that lie between words can be copied"() {
    const path = join(temporaryFolder(), "x.safetensors");
    for (const dtype of ["uint8", "float16"]) {
      const items = nd.arange(64).astype(dtype);
      await saveNamed(path, { a: nd.ones(3, { dtype }), b: items });
      const open = async () => (await loadNamed(path, mmap)).get("b");
      const [exposed, written] = [await open(), await open()];
      assert(isMapped(path));
      assert.deepEqual(exposed.data, items.data);
      // The tape keeps a copy of what is written over.
      const slope = nd.grad((w) => {
        const sum = nd.linear(w, written.reshape([1, 64])).sum();
        written.fill(0);
        return sum;
      })(nd.ones([1, 64], { dtype: "float32" }));
      assert.deepEqual(slope.toArray(), [items.toArray()]);
    }
  },

  async "what cannot be mapped is read"() {
    const path = join(temporaryFolder(), "x");
    const npy = Buffer.from(
      await saveToBytes(
        nd.array(
          [
            [1, 2],
            [3, 4],
          ],
          { dtype: "int16" },
        ),
      ),
    );
    const edited = (from, to) => Buffer.from(npy.toString("latin1").replace(from, to), "latin1");
    const misaligned = edited(" \n", "\n");
    misaligned[8]--;
    for (const [file, items] of [
      [gzipSync(npy), [1, 2, 3, 4]],
      [misaligned, [1, 2, 3, 4]],
      [edited("<i2", ">i2"), [256, 512, 768, 1024]],
      [edited("False", "True "), [1, 3, 2, 4]],
    ]) {
      fs.writeFileSync(path, file);
      const x = await load(path, mmap);
      assert.deepEqual([isMapped(path), x.toArray().flat()], [false, items]);
    }
    assert.equal(total(await load(npy, mmap)), 10);
    await assert.rejects(load(path, { mmap: true, shared: true }), { name: "ArgumentError" });
    fs.writeFileSync(path, npy.subarray(0, -1));
    await assert.rejects(load(path, mmap), { name: "FormatError" });
  },

  async "another SIGBUS still ends the process"() {
    assert.equal(inProcess(import.meta.url, "sendOwnBusError", await onesFile(1)).ending, "SIGBUS");
  },

  async "a conversion takes little more memory than its result"() {
    const path = await onesFile(256 * 256);
    const before = statusMib("VmHWM");
    const x = await load(path, { dtype: "bfloat16", convert: true });
    assert(statusMib("VmHWM") < before + 128 + 32, `128 MiB took ${statusMib("VmHWM") - before}`);
    assert.equal(x.min().item(), 1);
  },
};
