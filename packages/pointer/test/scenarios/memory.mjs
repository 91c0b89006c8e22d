// Ways in which native memory kills a process, or leaks.
import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { collect, until } from "@ndkit/harness/collecting";
import { BytePointer, DoublePointer, IntPointer, Pointer, PointerPointer, struct } from "@ndkit/pointer";
import { fromC, libc } from "../support.mjs";

const MIB = 2 ** 20;
/** Large enough that the allocator unmaps it, after which any access is a segmentation fault. */
const UNMAPPED = 64 * MIB;
const freed = { name: "FreedError" };

const ofEachKind = () => [new Pointer(UNMAPPED), fromC(UNMAPPED)];
const peak = () => process.resourceUsage().maxRSS * 1024;

export const scenarios = {
  "use after free throws, through the owner and its views"() {
    for (const owner of ofEachKind()) {
      const view = owner.getPointer(IntPointer, 1000);
      owner.close();
      const uses = [
        () => owner.zero(),
        () => owner.asByteBuffer(),
        () => view.get(),
        () => view.put(0, 1),
        () => view.asBuffer(),
      ];
      for (const use of [...uses, () => libc.memset(view, 0, 4), () => new Pointer(4).put(view)])
        throws(use, freed);
    }
  },

  "a buffer that outlives its owner is empty, and C's memory is freed at once"() {
    let frees = 0;
    for (const owner of [new Pointer(UNMAPPED), fromC(UNMAPPED, (p) => libc.free(p) ?? frees++)]) {
      const buffers = [owner.getPointer(IntPointer, 8).limit(2).asBuffer(), owner.asByteBuffer().subarray(9)];
      const wrapper = new IntPointer(buffers[0]);
      owner.close();
      for (const buffer of buffers) {
        buffer[0] = 1;
        deepEqual([buffer.length, buffer[0]], [0, undefined]);
        throws(() => libc.memset(buffer, 0, 4), freed);
      }
      throws(() => wrapper.get(), freed);
    }
    equal(frees, 1);
  },

  "closing gives the pages back at once"() {
    for (const owner of ofEachKind()) {
      const before = owner.fill(1) && process.memoryUsage.rss();
      owner.close();
      ok(before - process.memoryUsage.rss() > UNMAPPED / 2);
    }
  },

  "a transferred buffer leaves nothing dangling"() {
    const items = new Int32Array(UNMAPPED / 4);
    const [wrapper, owner, foreign] = [new IntPointer(items), new IntPointer(4), fromC(UNMAPPED)];
    structuredClone(0, { transfer: [items.buffer, owner.asBuffer().buffer] });
    for (const p of [wrapper, owner]) throws(() => libc.memset(p, 0, 4), freed);
    owner.close();
    const { buffer } = foreign.asByteBuffer();
    if (buffer.transfer) throws(() => buffer.transfer(), { name: "ArgumentError" });
  },

  async "a double free frees once"() {
    const block = Pointer.malloc(64);
    for (const p of [block, block.getPointer(), null]) Pointer.free(p);
    for (const p of ofEachKind()) {
      throws(() => Pointer.free(p), { name: "ArgumentError" });
      for (const free of ["close", "close", "deallocate", "releaseReference"]) p[free]();
      throws(() => libc.free(p), freed);
    }
    throws(() => Pointer.free(libc.malloc(64).getPointer(1)), { name: "ArgumentError" });
    throws(() => fromC(64).deallocator(libc.free).close(), freed);
    await collect();
    equal(Pointer.totalCount(), 0);
  },

  "an access out of bounds throws"() {
    const far = 2 ** 40;
    for (const p of [new IntPointer(4), fromC(16).getPointer(IntPointer)]) {
      const uses = [
        () => p.get(far),
        () => p.put(-far, 1),
        () => p.getPointer(far).get(),
        () => p.getPointer().limit(far).zero(),
      ];
      for (const use of [...uses, () => p.getPointer().position(far).limit(0).asBuffer()])
        throws(use, { name: "BoundsError" });
    }
  },

  async "a NULL result survives a collection, and reading it throws"() {
    const nothing = libc.getenv("NO_SUCH_VARIABLE");
    await collect();
    deepEqual([nothing.isNull(), nothing.capacity(8).asByteBuffer()], [true, null]);
    for (const use of [() => nothing.get(), () => nothing.getString()])
      throws(use, { name: "NullPointerError" });
  },

  async "a view, a member, a buffer or a result keeps its owner alive"() {
    const Pair = struct({ items: ["int32", 2], other: "int32*" });
    const make = () => fromC(8).getPointer(IntPointer).put([1, 2]);
    const found = libc.memchr(new IntPointer([1, 2]), 1, 8).getPointer(IntPointer);
    const [pair, buffer] = [new Pair({ other: make() }).getPointer(), make().asBuffer().subarray()];
    const views = [
      new IntPointer([1, 2]).getPointer(),
      make(),
      new Pair({ items: [1, 2] }).get("items"),
      found,
    ];
    await collect();
    for (const view of [...views, pair.get("other"), new IntPointer(buffer)])
      deepEqual([view.get(0), view.get(1)], [1, 2]);
  },

  async "a list keeps its pointers alive, however they were stored"() {
    const list = new PointerPointer([new IntPointer([1]), null]).put(1, new IntPointer(UNMAPPED).put(2));
    await collect();
    deepEqual([list.get(IntPointer, 0).get(), list.get(IntPointer, 1).get()], [1, 2]);
    list.put(1, null);
    await until(() => Pointer.totalCount() === 2);
  },

  async "two buffers over one address both work, with a collection between"() {
    const address = libc.malloc(8).address();
    const over = () => new IntPointer(new Pointer(address)).capacity(2).asBuffer();
    over().set([1, 2]);
    await collect();
    const [first, second] = [over(), over()];
    first[0] = 5;
    deepEqual([...second], [5, 2]);
  },

  "positions past 2^31 and 2^32 are whole"() {
    for (const start of [2 ** 31, 2 ** 32]) {
      for (const p of [new BytePointer(start + 8), fromC(start + 8).getPointer(BytePointer)]) {
        p.put(start + 7, 7);
        const bytes = p.getPointer(start).asByteBuffer();
        deepEqual([bytes.length, bytes[7], p.position(start).get(7)], [8, 7, 7]);
        p.deallocate();
      }
    }
  },

  async "the collector frees whatever the count, but not after deallocate(false)"() {
    const [notes, warnings] = [[], []];
    process.on("warning", ({ message }) => warnings.push(message));
    (() => {
      new Pointer(8n).deallocator(() => notes.push("retained")).retainReference();
      new Pointer(8n).deallocator(() => notes.push("disowned")).deallocate(false);
      new Pointer(8n).deallocator(() => JSON.parse("{"));
    })();
    await until(() => warnings.length > 0);
    await collect();
    deepEqual(notes, ["retained"]);
    ok(warnings[0].startsWith("a deallocator threw"));
  },

  async "a million allocations, half closed and half dropped, leave nothing"() {
    const peaks = [];
    // A function of its own, since a suspended one may keep the last pointer in a stale register.
    const allocate = () => {
      for (let i = 0; i < 50_000; i++) {
        const p = i % 50 < 48 ? new DoublePointer(64) : fromC(512).zero();
        if (i % 2 === 0) p.close();
      }
    };
    for (let round = 0; round < 20; round++) {
      allocate();
      await until(() => Pointer.totalCount() === 0);
      peaks.push(peak());
    }
    equal(Pointer.totalBytes(), 0);
    // The last fifteen rounds allocate 366 MiB.
    ok(peaks.at(-1) - peaks[4] < 48 * MIB, `peaks: ${peaks}`);
  },

  "a synchronous loop that drops large pointers stays small"() {
    for (let i = 0; i < 250; i++) new Pointer(4 * MIB).fill(1);
    ok(peak() < 500 * MIB, `peak: ${peak()}`);
  },
};
