// Ways in which calls and callbacks kill a process. Each takes the path of the library built from fixture.c.
import { deepEqual, equal, ok, rejects, throws } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort } from "node:worker_threads";
import { collect, until } from "@ndkit/harness/collecting";
import { inWorker } from "@ndkit/harness/processes";
import {
  CustomFunctionDelFunc,
  DoublePointer,
  FunctionPointer,
  loadLibrary,
  Pointer,
  PointerPointer,
  struct,
} from "@ndkit/pointer";
import { callbackList, INT_TO_INT, libc, loadFixture } from "../support.mjs";

const UNMAPPED = 64 * 2 ** 20;
const freed = { name: "FreedError" };

const callback = (target) => FunctionPointer.from(INT_TO_INT, target);
const failsAtOne = (i) => (i === 1 ? JSON.parse("{") : 11);

/** Tries each way of taking a buffer's bytes away. They throw or copy, depending on the Node. */
function tryToTake(buffer) {
  const ways = [
    () => structuredClone(0, { transfer: [buffer] }),
    () => buffer.transfer(0),
    () => ArrayBuffer.prototype.transfer.call(buffer, 0),
    () => buffer.resize(0),
  ];
  for (const take of ways) {
    try {
      take();
    } catch {}
  }
  gc();
  return 0;
}

/** What to give C, and how to get a typed array over it, for each kind of JavaScript memory. */
function javaScriptMemories() {
  const [plain, wrapped] = [new Uint8Array(UNMAPPED), new Uint8Array(UNMAPPED)];
  const resizable = new Uint8Array(new ArrayBuffer(UNMAPPED, { maxByteLength: UNMAPPED }));
  const [lentBefore, lentDuring] = [new Pointer(UNMAPPED), new Pointer(UNMAPPED)];
  const lent = lentBefore.asByteBuffer();
  return [
    [plain, () => plain],
    [resizable, () => resizable],
    [new Pointer(wrapped), () => wrapped],
    [lentBefore, () => lent],
    [lentDuring, () => lentDuring.asByteBuffer()],
  ];
}

function listenForWarnings() {
  const warnings = [];
  process.on("warning", ({ message }) => warnings.push(message));
  return warnings;
}

export const startPool = (path) => loadFixture(path).start_pool();

export function startFilling(path) {
  loadFixture(path).fill_slowly.async(new Pointer(UNMAPPED), UNMAPPED);
  parentPort.postMessage("started");
  setInterval(() => {}, 1000);
}

export const scenarios = {
  async "a null call throws"() {
    const isNull = { name: "NullPointerError" };
    throws(() => new CustomFunctionDelFunc(null).call(null), isNull);
    throws(() => FunctionPointer.from(INT_TO_INT, 0n).call(1), isNull);
    await rejects(FunctionPointer.from(INT_TO_INT, null).callAsync(1), isNull);
  },

  "data is not run, and code is not written"() {
    throws(() => new CustomFunctionDelFunc(new Pointer(8)).call(null), /points to data/);
    for (const code of [callback((x) => x), libc.abs.pointer]) {
      throws(() => code.getPointer(1).call(1), { name: "BoundsError" });
      throws(() => code.zero(), /points to a function/);
      throws(() => code.getPointer(DoublePointer).put(0), /points to a function/);
      equal(code.asBuffer().fill(0).length, 8);
      equal(code.call(3), 3);
    }
  },

  async "a callback that throws gives C a 0, and the call throws"(path) {
    const { ask_thrice } = loadFixture(path);
    const [answers, later] = [new Int32Array(3), new Int32Array(3)];
    throws(() => ask_thrice(failsAtOne, answers), SyntaxError);
    await rejects(ask_thrice.async(callback(failsAtOne), later), SyntaxError);
    deepEqual([...answers, ...later], [11, 0, 11, 11, 0, 11]);
    // The calls that later callbacks make neither throw that error nor lose it.
    throws(() => ask_thrice((i) => libc.abs(-failsAtOne(i)), answers.fill(5)), SyntaxError);
    deepEqual([...answers], [11, 0, 11]);
  },

  async "a callback that throws on C's own thread gives a warning"(path) {
    const [lib, warnings] = [loadFixture(path), listenForWarnings()];
    const list = callbackList(null, new CustomFunctionDelFunc(() => JSON.parse("{")), null);
    lib.record(list);
    lib.release_on_thread();
    await until(() => lib.last_deleter_result() === 0 && warnings.length === 1);
    list.close();
  },

  async "a closed callback fails, from any thread, and is not taken for a newer one"(path) {
    const [lib, warnings] = [loadFixture(path), listenForWarnings()];
    const deleter = new CustomFunctionDelFunc(() => 1);
    const list = callbackList(deleter, deleter, null);
    lib.record(list);
    deleter.close();
    new CustomFunctionDelFunc(() => 2);
    throws(() => deleter.call(null), freed);
    throws(() => lib.backward(), freed);
    lib.release_on_thread();
    await until(() => lib.last_deleter_result() === 0 && warnings.length === 1);
    ok(warnings[0].includes("has been closed"));
    list.close();
  },

  async "a callback that only C holds survives collections"(path) {
    const address = callback((i) => i + 1).address();
    await collect();
    const answers = new Int32Array(3);
    loadFixture(path).ask_thrice(address, answers);
    deepEqual([...answers], [1, 2, 3]);
  },

  "calls and callbacks nest, and endless nesting throws"(path) {
    const { ask_thrice } = loadFixture(path);
    const [inner, outer] = [new Int32Array(3), new Int32Array(3)];
    ask_thrice((i) => ask_thrice((j) => libc.abs(-10 * i - j), inner) ?? inner[2], outer);
    deepEqual([...outer], [2, 12, 22]);
    const endless = callback((x) => endless.call(x));
    throws(() => endless.call(1), RangeError);
    equal(libc.abs(-1), 1);
  },

  "structs of every class pass to and from a callback, in registers and on the stack"(path) {
    const classes = {
      bytes: ["int8", "int8", "int8"],
      integers: ["int32", "int32", "int64"],
      floats: ["float32", "float32", "float32"],
      doubles: ["float64", "float64", "float64"],
      floats_first: ["float32", "float32", "int32"],
      floats_last: ["int32", "float32", "float64"],
      large: ["int64", "float64", "int64"],
    };
    const plain = (value) =>
      value.get ? ["a", "b", "c"].map((name) => Number(value.get(name))) : Number(value);
    const fillers = [...Array(7).fill("int64"), ...Array(7).fill("float64")];
    const sent = [5, -6, 7];
    for (const [name, [a, b, c]] of Object.entries(classes)) {
      const Struct = struct({ a, b, c });
      const { byValue } = Struct;
      const cases = {
        early: { args: ["int8", byValue, "float32"], expected: [-1, sent, 2] },
        late: {
          args: [...fillers, byValue, "int8", "float32", byValue, "int16"],
          expected: [...fillers.map((_, i) => i + 1), sent, -1, 2, sent, -3],
        },
      };
      for (const [when, { args, expected }] of Object.entries(cases)) {
        const relay = {
          symbol: `${when}_${name}`,
          args: [{ args, returns: byValue }, Struct],
          returns: "void",
        };
        const value = new Struct({ a: 5, b: -6, c: 7 });
        const answer = (...received) => deepEqual(received.map(plain), expected) ?? { a: -8, b: 9, c: -10 };
        loadLibrary(path, { relay }).relay(answer, value);
        deepEqual(plain(value), [-8, 9, -10]);
      }
    }
  },

  "what a callback closes or drops lasts until the call returns"() {
    const items = () => new DoublePointer(UNMAPPED / 8).put([3, 2, 1]);
    const closing = (owner) => (p, q) => owner.close() ?? gc() ?? Math.sign(p.get() - q.get());
    const [direct, wrapped] = [items(), items()];
    const lent = libc.malloc(UNMAPPED).deallocator(libc.free).getPointer(DoublePointer);
    lent.capacity(3).put([3, 2, 1]);
    const buffer = lent.asBuffer();
    libc.qsort(direct, 3, 8, closing(direct));
    libc.qsort(buffer, 3, 8, closing({ close: () => lent.deallocate() }));
    libc.qsort(new DoublePointer(wrapped.asBuffer()), 3, 8, closing(wrapped));
    libc.qsort(items(), 3, 8, closing(direct));
    equal(buffer.length, 0);
    // This buffer is anchored by the call, so it keeps its items although its pointer has ended.
    const owner = items();
    const anchored = owner.asBuffer();
    libc.qsort(anchored, 3, 8, closing(owner));
    deepEqual([owner.isNull(), ...anchored.subarray(0, 3)], [true, 1, 2, 3]);
    const once = callback(() => once.close() ?? 5);
    equal(once.call(0), 5);
  },

  async "what is closed or dropped during an asynchronous call lasts until it ends"(path) {
    const { fill_slowly } = loadFixture(path);
    let frees = 0;
    const owners = [new Pointer(UNMAPPED), libc.malloc(UNMAPPED).deallocator((p) => libc.free(p) ?? frees++)];
    const start = (memory) => fill_slowly.async(memory, UNMAPPED);
    const calls = [...owners.map(start), start(new Uint8Array(UNMAPPED)), start(new Pointer(UNMAPPED))];
    for (const owner of owners) owner.close();
    gc();
    equal(frees, 0);
    await Promise.all(calls);
    equal(frees, 1);
  },

  async "what an argument points to lasts until the call ends too"(path) {
    const { fill_first_slowly } = loadFixture(path);
    let frees = 0;
    const owners = [new Pointer(UNMAPPED), libc.malloc(UNMAPPED).deallocator((p) => libc.free(p) ?? frees++)];
    const calls = owners.map((owner) => {
      const list = new PointerPointer([owner, null]);
      return fill_first_slowly.async(list.put(1, list), UNMAPPED);
    });
    for (const owner of owners) owner.close();
    equal(frees, 0);
    await Promise.all(calls);
    equal(frees, 1);
  },

  async "a buffer cannot be transferred or shrunk during an asynchronous call"(path) {
    const { fill_slowly } = loadFixture(path);
    for (const [given, bytes] of javaScriptMemories()) {
      const call = fill_slowly.async(given, UNMAPPED);
      tryToTake(bytes().buffer);
      await call;
      equal(bytes().at(-1), 7);
      given.close?.();
    }
  },

  "a callback cannot transfer or shrink a buffer that its caller was given"(path) {
    const { ask_then_fill } = loadFixture(path);
    for (const [given, bytes] of javaScriptMemories()) {
      ask_then_fill(
        callback(() => tryToTake(bytes().buffer)),
        given,
        UNMAPPED,
      );
      equal(bytes().at(-1), 7);
    }
  },

  "a buffer can be transferred after a call in which no JavaScript ran"() {
    const bytes = new Uint8Array(4);
    libc.memset(bytes, 7, 4);
    deepEqual([structuredClone(bytes, { transfer: [bytes.buffer] })[3], bytes.length], [7, 0]);
  },

  async "WebAssembly's memory can grow after C has used it"() {
    const memory = new WebAssembly.Memory({ initial: 1 });
    await libc.memset.async(memory.buffer, 7, 4);
    memory.grow(1);
    equal(new Uint8Array(memory.buffer)[3], 7);
  },

  async "a worker may be terminated during an asynchronous call"(path) {
    const worker = inWorker(import.meta.url, "startFilling", path);
    await once(worker, "message");
    equal(await worker.terminate(), 1);
  },

  async "a function outlives the object that its library was loaded as"(path) {
    const address = loadFixture(path).use_stack.pointer.address();
    await collect();
    equal(FunctionPointer.from({ args: ["size_t"], returns: "int32" }, address).call(1024), 1);
  },

  "a library's threads may still be running when the process ends"(path) {
    loadFixture(path).start_pool();
  },

  async "a library's threads outlive the worker that loaded it"(path) {
    deepEqual(await once(inWorker(import.meta.url, "startPool", path), "exit"), [0]);
    await sleep(50);
  },

  async "C may use megabytes of stack"(path) {
    const { use_stack } = loadFixture(path);
    deepEqual([use_stack(6 * 2 ** 20), await use_stack.async(6 * 2 ** 20)], [1, 1]);
  },

  "it may even if the program has used koffi first"(path) {
    const support = JSON.stringify(new URL("../support.mjs", import.meta.url));
    const source = `const { default: koffi } = await import("koffi");
      const abs = koffi.load(null).func("int abs(int)");
      const { loadFixture } = await import(${support});
      console.log(await loadFixture(process.argv[1]).use_stack.async(6 * 2 ** 20), abs(-2))`;
    const options = { cwd: new URL(".", import.meta.url), encoding: "utf8" };
    equal(execFileSync(process.execPath, ["--input-type=module", "-e", source, path], options), "1 2\n");
  },
};
