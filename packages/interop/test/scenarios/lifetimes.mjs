// Arrays that outlive their memory, and memory that outlives its arrays. Each takes the path of fixture.c's library.
import { deepEqual, equal, throws } from "node:assert/strict";
import { collect, until } from "@ndkit/harness/collecting";
import { fromDLPack, fromPointer, toDLPack, toPointer } from "@ndkit/interop";
import * as nd from "@ndkit/ndarray";
import { IntPointer, loadLibrary, Pointer } from "@ndkit/pointer";
import { loadFixture } from "../support.mjs";

/** So many int32 items that the allocator unmaps them, after which any access is a segmentation fault. */
const UNMAPPED = 2 ** 24;

export const scenarios = {
  "an array, its views and its data are safe once C's memory is freed"() {
    for (const backend of ["auto", "wasm"]) {
      nd.configure({ backend });
      const block = Pointer.malloc(4 * UNMAPPED);
      const array = fromPointer(block, { dtype: "int32" });
      const [view, data, rewrapped] = [array.slice("5:9"), array.data, nd.asarray(array.data)];
      Pointer.free(block);
      const uses = [
        () => array.data,
        () => view.get(0),
        () => view.add(view),
        () => rewrapped.sum(),
        () => toDLPack(view),
      ];
      for (const use of uses) throws(use, { name: "DisposedError" });
      deepEqual([data.length, data[9]], [0, undefined]);
    }
  },

  async "a dropped array is deleted once, but not while a view or its data is kept"(path) {
    const { produce, deletions } = loadFixture(path);
    const make = () => fromDLPack(produce(1, UNMAPPED));
    const kept = [make().slice(0, ":3"), make().data.subarray(0, 3)];
    make();
    await until(() => deletions.get() === 1);
    await collect();
    deepEqual([kept[0].toArray(), [...kept[1]], deletions.get()], [[1, 2, 3], [1, 2, 3], 1]);
    kept.length = 0;
    await until(() => deletions.get() === 3);
    equal(Pointer.totalCount(), 0);
  },

  "an unversioned tensor is read, and deleted once"(path) {
    const { produce_unversioned: produce, deletions } = loadFixture(path);
    for (const tensor of [produce(2, 3), produce(2, 3).address()]) {
      const array = fromDLPack(tensor);
      deepEqual([array.shape, array.toTypedArray()], [[2, 3], Int32Array.of(1, 2, 3, 4, 5, 6)]);
      array.dispose();
    }
    fromDLPack(produce(0, 3)).dispose();
    equal(deletions.get(), 3);
  },

  "an unversioned tensor is not taken for a versioned one, whatever its address and type"(path) {
    const { produce_unversioned: produce, deletions } = loadFixture(path);
    const [likeVersion, noLanes, onGpu] = [produce(0, 3), produce(0, 3), produce(2, 3)];
    likeVersion.get("dl_tensor").put("data", 1n);
    noLanes.get("dl_tensor").get("dtype").put("lanes", 0);
    onGpu.get("dl_tensor").get("device").put("device_type", 2);
    fromDLPack(likeVersion).dispose();
    throws(() => fromDLPack(noLanes), { name: "DTypeError" });
    throws(() => fromDLPack(onGpu), { name: "ArgumentError", message: /device of type 2/ });
    equal(deletions.get(), 3);
  },

  "nothing writes to a read-only tensor, and C can read it"(path) {
    const { memcmp } = loadLibrary(null, {
      memcmp: { args: ["int32*", "int32*", "size_t"], returns: "int32" },
    });
    const received = fromDLPack(loadFixture(path).produce_protected());
    const second = received.at(1);
    for (const row of [second, fromPointer(toPointer(second)), fromDLPack(toDLPack(second))]) {
      for (const write of [() => row.data.fill(0), () => row.view("uint8").data.fill(0), () => row.fill(0)])
        throws(write, { name: "LayoutError" });
      for (const pointer of [toPointer(row), new IntPointer(row)]) {
        for (const write of [
          () => pointer.put(0),
          () => pointer.zero(),
          () => pointer.put([0]),
          () => pointer.get(row),
        ])
          throws(write, { name: "ArgumentError", message: /read-only/ });
        pointer.asBuffer().fill(0);
        pointer.asByteBuffer().fill(0);
      }
      deepEqual(
        [row.toArray(), row.add(row).toArray()],
        [
          [4, 5, 6],
          [8, 10, 12],
        ],
      );
      equal(memcmp(row, Int32Array.of(4, 5, 6), 12), 0);
    }
  },

  "an array over C's memory is sent as a copy"(path) {
    const { produce, deletions } = loadFixture(path);
    const { message, transfer } = nd.toMessage(fromDLPack(produce(1, UNMAPPED)), { transfer: true });
    deepEqual([nd.fromMessage(structuredClone(message, { transfer })).get(0, 5), deletions.get()], [6, 1]);
  },

  async "a tensor that only C holds keeps its items, until another thread deletes it"(path) {
    const { weigh, finish_on_thread } = loadFixture(path);
    const address = (() => {
      const array = nd.ones(100_000, { dtype: "float32" });
      const tensor = toDLPack(array.slice(":4"));
      const { message, transfer } = nd.toMessage(array, { transfer: true });
      structuredClone(message, { transfer });
      return tensor.address();
    })();
    await collect();
    for (let i = 0; i < 10; i++) nd.zeros(100_000, { dtype: "float32" });
    deepEqual([weigh(address), Pointer.totalCount()], [10, 1]);
    finish_on_thread(address);
    await until(() => Pointer.totalCount() === 0);
  },

  "an array's buffer cannot be transferred from under a tensor"(path) {
    const array = nd.ones(UNMAPPED, { dtype: "float32" });
    const tensor = toDLPack(array.slice(":4"));
    try {
      // It throws or copies, depending on the Node.
      structuredClone(0, { transfer: [array.data.buffer] });
    } catch {}
    gc();
    deepEqual([loadFixture(path).weigh(tensor), array.get(0)], [10, 1]);
  },

  "a deleter that is called twice throws, and tensors do not use up callbacks"() {
    const array = nd.zeros(1);
    const tensors = Array.from({ length: 9000 }, () => toDLPack(array));
    const [address, deleter] = [tensors[0].address(), tensors[0].get("deleter")];
    for (const tensor of tensors) deleter.call(tensor);
    throws(() => deleter.call(address), { name: "FreedError", message: /already been deleted/ });
    equal(Pointer.totalCount(), 0);
  },
};
