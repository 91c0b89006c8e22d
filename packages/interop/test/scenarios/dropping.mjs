// Arrays that are dropped, and tensors that outlive their thread. Each takes the path of fixture.c's library.
import { deepEqual, equal, ok } from "node:assert/strict";
import { once } from "node:events";
import { parentPort } from "node:worker_threads";
import { collect, until } from "@ndkit/harness/collecting";
import { inProcess, inWorker } from "@ndkit/harness/processes";
import { fromDLPack, fromPointer, toDLPack } from "@ndkit/interop";
import * as nd from "@ndkit/ndarray";
import { loadLibrary, Pointer } from "@ndkit/pointer";
import { loadFixture } from "../support.mjs";

/** So many items of 4 bytes that the allocator unmaps them, after which any access is a segmentation fault. */
const UNMAPPED = 2 ** 24;

/** It weighs 10. */
const largeTensor = () => toDLPack(nd.ones(UNMAPPED, { dtype: "float32" }).slice("-4:"));

export function leaveToExitHandler(path, status) {
  loadFixture(path).finish_at_exit(largeTensor());
  if (status !== undefined) process.exit(status);
}

export const leaveFromWorker = (path) => inWorker(import.meta.url, "leaveToExitHandler", path);

export function sendTensor(staysOpen) {
  parentPort.postMessage(largeTensor().address());
  if (staysOpen) setInterval(() => {}, 1000);
}

/** A worker that is terminated waits for its asynchronous calls, and its event loop turns meanwhile. */
export function sendTensorAndBlock() {
  loadLibrary(null, { usleep: { args: ["uint32"], returns: "int32" } }).usleep.async(200_000);
  sendTensor(false);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

export const scenarios = {
  "a synchronous loop that drops arrays stays flat, and those that it keeps are whole"(path) {
    const { produce, deletions } = loadFixture(path);
    const deleter = (pointer) => Pointer.free(pointer) ?? deletions.put(deletions.get() + 1);
    const overPointer = () => fromPointer(Pointer.malloc(1e6), { dtype: "int32", deleter });
    const kept = [overPointer().fill(7).slice("-2:"), overPointer().fill(7).data.subarray(-2)];
    const makers = [
      () => overPointer().fill(1),
      () => overPointer().data,
      () => fromDLPack(produce(1, 250_000)),
    ];
    let made = 0;
    for (const make of makers) {
      for (let i = 0; i < 600; i++) {
        make();
        ok(++made - deletions.get() < 300, `${deletions.get()} of ${made} were freed`);
      }
    }
    deepEqual([...kept[0].toArray(), ...kept[1]], [7, 7, 7, 7]);
  },

  async "data that a byte stream has taken outlives its array"(path) {
    const { produce, deletions } = loadFixture(path);
    const deleter = (pointer) => Pointer.free(pointer) ?? deletions.put(deletions.get() + 1);
    const streamOf = ({ data }) =>
      new ReadableStream({ type: "bytes", start: (queue) => queue.enqueue(data) });
    const streams = [
      streamOf(fromPointer(Pointer.malloc(4 * UNMAPPED), { dtype: "int32", deleter }).fill(1)),
      streamOf(fromDLPack(produce(1, UNMAPPED))),
    ];
    await collect();
    equal(deletions.get(), 0);
    while (streams.length > 0)
      equal(
        await streams
          .pop()
          .getReader()
          .read()
          .then(({ value }) => value[0]),
        1,
      );
    await until(() => deletions.get() === 2);
  },

  "C reads and deletes a tensor in its exit handler"(path) {
    const stdout = "C read 10\n";
    deepEqual(inProcess(import.meta.url, "leaveToExitHandler", path), { ending: 0, stdout });
    deepEqual(inProcess(import.meta.url, "leaveToExitHandler", path, 3), { ending: 3, stdout });
    deepEqual(inProcess(import.meta.url, "leaveFromWorker", path), { ending: 0, stdout });
  },

  async "a tensor outlives its worker, and deleting it then frees its items"(path) {
    const { weigh, finish } = loadFixture(path);
    for (const isTerminated of [false, true]) {
      const worker = inWorker(import.meta.url, "sendTensor", isTerminated);
      const exit = once(worker, "exit");
      const [address] = await once(worker, "message");
      if (isTerminated) worker.terminate();
      await exit;
      equal(weigh(address), 10);
      const before = process.memoryUsage.rss();
      finish(address);
      ok(before - process.memoryUsage.rss() > 2 * UNMAPPED);
    }
  },

  async "a deletion that its worker had no time for still frees the items"(path) {
    const worker = inWorker(import.meta.url, "sendTensorAndBlock");
    const [address] = await once(worker, "message");
    const before = process.memoryUsage.rss();
    loadFixture(path).finish_and_wait(address);
    await worker.terminate();
    ok(before - process.memoryUsage.rss() > 3 * UNMAPPED);
  },

  async "a call may wait for another thread to delete a tensor"(path) {
    const tensor = largeTensor();
    loadFixture(path).finish_and_wait(tensor);
    await until(() => tensor.isNull());
  },
};
