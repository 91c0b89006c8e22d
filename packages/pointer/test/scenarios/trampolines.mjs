// Callbacks that C calls after they, their thread or the script have ended. Each takes the path of fixture.c's library.
import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { parentPort } from "node:worker_threads";
import { until } from "@ndkit/harness/collecting";
import { inProcess, inWorker } from "@ndkit/harness/processes";
import { FunctionPointer, loadLibrary, struct } from "@ndkit/pointer";
import { INT_TO_INT, loadFixture } from "../support.mjs";

const self = import.meta.url;
const callback = (target) => FunctionPointer.from(INT_TO_INT, target);
const block = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
const staysOpen = () => setInterval(() => {}, 1000);

/** Each way to end, with the status that it gives a process. */
const ENDINGS = {
  "process.exit": [3, () => process.exit(3)],
  "an uncaught error": [1, () => JSON.parse("{")],
  "C's exit": [4, () => loadLibrary(null, { exit: { args: ["int32"], returns: "void" } }).exit(4)],
  "running out of work": [0, () => {}],
};
const end = (how) => ENDINGS[how][1]();

/** Returns once the call has begun, without letting the event loop turn. */
function startAsking(path, delay) {
  const { ask_later, has_begun } = loadFixture(path);
  ask_later.async(() => 7, delay);
  do block(10);
  while (!has_begun.get());
}

export function endBeforeCallback(path, how, delay) {
  startAsking(path, delay);
  end(how);
}

export function endWithinCallback(path) {
  loadFixture(path).ask_later.async(() => process.exit(3), 0);
}

export async function endWhileAsked(path, how) {
  const lib = loadFixture(path);
  lib.keep(callback(() => 7));
  lib.ask_at_exit();
  lib.start_asking();
  await until(() => lib.last_answer.get() === 7);
  if (how === undefined) parentPort.postMessage("answered") ?? staysOpen();
  else end(how);
}

export async function terminateWhileAsked(path) {
  const worker = inWorker(self, "endWhileAsked", path);
  await once(worker, "message");
  await worker.terminate();
  const { last_answer, answers_so_far } = loadFixture(path);
  const before = answers_so_far.get();
  await until(() => answers_so_far.get() > before + 2);
  equal(last_answer.get(), 0);
}

export function waitForCallback(path) {
  startAsking(path, 0);
  parentPort.postMessage("called");
  block(Infinity);
}

export async function endWithWaitingWorker(path, how) {
  const worker = inWorker(self, "waitForCallback", path);
  await once(worker, "message");
  if (how === undefined) await worker.terminate();
  else end(how);
}

export function callBackOnExit(path) {
  const lib = loadFixture(path);
  lib.keep(callback((x) => x + 1));
  process.on("exit", () => {
    process.exitCode = lib.ask_kept(41);
  });
}

export const scenarios = {
  "the process exits while an asynchronous call has yet to call back"(path) {
    // Node 20 itself crashes if any work of its thread pool ends during C's exit.
    const byC = process.versions.node.startsWith("20.") ? [] : ["C's exit"];
    for (const how of ["process.exit", "an uncaught error", ...byC]) {
      for (const delay of [0, 100_000]) {
        const expected = { ending: ENDINGS[how][0], stdout: "C got 0\n" };
        deepEqual(inProcess(self, "endBeforeCallback", path, how, delay), expected);
      }
    }
    deepEqual(inProcess(self, "endWithinCallback", path), { ending: 3, stdout: "C got 0\n" });
  },

  "so does a worker"(path) {
    deepEqual(inProcess(self, "endWithWaitingWorker", path), { ending: 0, stdout: "C got 0\n" });
    deepEqual(inProcess(self, "endWithWaitingWorker", path, "process.exit"), {
      ending: 3,
      stdout: "C got 0\n",
    });
  },

  "C's thread and its exit handler get 0 as the script ends"(path) {
    for (const how of ["running out of work", "process.exit", "an uncaught error"])
      deepEqual(inProcess(self, "endWhileAsked", path, how), {
        ending: ENDINGS[how][0],
        stdout: "C got 0\n",
      });
  },

  "they get 0 once the callback's worker has been terminated"(path) {
    deepEqual(inProcess(self, "terminateWhileAsked", path), { ending: 0, stdout: "C got 0\n" });
  },

  async "an exit listener can still be called back"(path) {
    equal(inProcess(self, "callBackOnExit", path).ending, 42);
    deepEqual(await once(inWorker(self, "callBackOnExit", path), "exit"), [42]);
    equal(loadFixture(path).ask_kept(41), 0);
  },

  async "a closed callback gives 0, however many others are made"(path) {
    const lib = loadFixture(path);
    const closed = callback(() => 7);
    const addresses = new Set([closed.address()]);
    lib.keep(closed);
    closed.close();
    // More than one mapping of trampolines holds, and more open at once than koffi allows.
    const others = Array.from({ length: 70_000 }, (_, i) => callback(() => i));
    for (const other of others) addresses.add(other.address());
    deepEqual([addresses.size, others[1].call(0), others.at(-1).call(0)], [70_001, 1, 69_999]);
    throws(() => lib.ask_kept(1), { name: "FreedError" });
    deepEqual([lib.last_answer.get(), await lib.ask_kept.async(1)], [0, 0]);
    if (existsSync("/proc/self/maps")) {
      const address = others.at(-1).address();
      const mappings = readFileSync("/proc/self/maps", "utf8").matchAll(/^(\w+)-(\w+) (\S+)/gm);
      const own = [...mappings].find(
        ([, from, to]) => BigInt(`0x${from}`) <= address && address < BigInt(`0x${to}`),
      );
      ok(own[3].startsWith("r-x"), own[3]);
    }
  },

  "a closed callback's struct is all zeros"(path) {
    const Large = struct({ a: "int64", b: "float64", c: "int64" });
    const signature = { args: ["int8", Large.byValue, "float32"], returns: Large.byValue };
    const { early_large } = loadLibrary(path, { early_large: { args: [signature, Large], returns: "void" } });
    const open = FunctionPointer.from(signature, (_, value) => value);
    const [address, value] = [open.address(), new Large({ a: 1, b: 2, c: 3 })];
    early_large(address, value);
    open.close();
    throws(() => early_large(address, value), { name: "FreedError" });
    deepEqual(value.asByteBuffer(), new Uint8Array(24));
  },

  "a callback that was made within another can be called from outside it"(path) {
    const lib = loadFixture(path);
    callback(() => lib.keep(callback((x) => x + 1)) ?? 0).call(0);
    equal(lib.ask_kept(1), 2);
  },

  "a program that has used koffi first can call a callback through it"(path) {
    const support = JSON.stringify(new URL("../support.mjs", import.meta.url));
    const source = `const { default: koffi } = await import("koffi");
      const ask = koffi.load(process.argv[1]).func("int ask_kept(int)");
      const { FunctionPointer } = await import("@ndkit/pointer");
      const { loadFixture, INT_TO_INT } = await import(${support});
      const lib = loadFixture(process.argv[1]);
      lib.keep(FunctionPointer.from(INT_TO_INT, (n) => n && n + (n % 2 ? ask : lib.ask_kept)(n - 1)));
      console.log(ask(4), lib.ask_kept(4))`;
    const options = { cwd: new URL(".", import.meta.url), encoding: "utf8" };
    equal(execFileSync(process.execPath, ["--input-type=module", "-e", source, path], options), "10 10\n");
  },

  async "errno is the function's own, on the thread pool and around a callback"(path) {
    const { close, strtod, ldexp } = loadLibrary(null, {
      close: { ...INT_TO_INT, errno: true },
      strtod: { args: ["string", "pointer*"], returns: "float64", errno: true },
      ldexp: { args: ["float64", "int32"], returns: "float64", errno: true },
    });
    const many = (call) => Promise.all(Array.from({ length: 64 }, call));
    await many(() => close.async(-1));
    deepEqual(await many(() => strtod.async("1.5", null)), Array(64).fill({ value: 1.5, errno: 0 }));
    deepEqual(await ldexp.async(1.5, 3), { value: 12, errno: 0 });
    const missing = () => Number(existsSync("/no/such/file"));
    equal(loadFixture(path).fail_then_ask(missing).errno, constants.errno.EDOM);
  },
};
