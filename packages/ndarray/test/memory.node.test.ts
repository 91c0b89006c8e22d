// Who may see an array's bytes, and until when.
import assert from "node:assert/strict";
import { inspect } from "node:util";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import * as nd from "@ndkit/ndarray";
import { LimitError } from "@ndkit/primitives";
import { beforeEach, describe, expect, test } from "vitest";
import { lacksAddon } from "./processes.ts";

const distinct = (array) => [...new Set(array.toTypedArray())];

function post(value, transfer = []) {
  const { port1, port2 } = new MessageChannel();
  try {
    port1.postMessage(value, transfer);
    return receiveMessageOnPort(port2).message;
  } finally {
    port1.close();
  }
}

const uses = [
  (x) => x.get(0),
  (x) => x.set([0], 1),
  (x) => x.data,
  (x) => x.toArray(),
  (x) => x.toTypedArray(),
  (x) => x.fill(1),
  (x) => x.copy(),
  (x) => x.sum(),
  (x) => x.take([0]),
  (x) => x.matmul(x),
  (x) => nd.add(1, x),
  (x) => nd.negative(nd.zeros(x.shape), { out: x }),
];

function expectEnded(...arrays) {
  for (const array of arrays) {
    for (const use of uses) expect(() => use(array), String(use)).toThrow(nd.DisposedError);
  }
}

describe.each(["native", "wasm"])("on the %s backend", (backend) => {
  beforeEach(({ skip }) => {
    skip(backend === "native" && lacksAddon, "the addon is not built");
    nd.configure({ backend });
  });

  // The first is cut from a slab, and the second borrows a block.
  describe.each([6, 6000])("with %i items", (length) => {
    test("a dead array's items never show through a new one", () => {
      const makers = [
        () => nd.empty(length),
        () => nd.empty(length - 1, { dtype: "float32" }),
        () => nd.emptyLike(nd.broadcastTo(1, length)),
        () => nd.eye(2, length / 2, { k: length }),
        () => nd.zeros([length, 0]).sum({ axis: 1 }),
        () => nd.matmul(nd.zeros([2, 0]), nd.zeros([0, length / 2])),
      ];
      for (const make of makers) {
        nd.full(length, 7).dispose();
        expect(distinct(make()), String(make)).toEqual([0]);
      }
    });

    test("disposing an array ends it and its views", () => {
      const array = nd.ones(length);
      const views = [array.slice("1:"), array.reshape([2, -1]).at(1), nd.broadcastTo(array.at(0), 3)];
      expect(views[0].data).toHaveLength(length - 1);
      array[Symbol.dispose]();
      expectEnded(array, ...views);
      expect(() => array.slice("1:")).toThrow(nd.DisposedError);
    });

    test("disposing a view leaves its base and the other views alone", () => {
      const array = nd.ones(length);
      const [view, sibling] = [array.slice(":"), array.T];
      view.dispose();
      nd.full(length, 7);
      expectEnded(view);
      expect([distinct(array), distinct(sibling)]).toEqual([[1], [1]]);
    });

    test("disposing twice does not lend one block to two arrays", () => {
      const array = nd.ones(length);
      array.dispose();
      array.dispose();
      const second = nd.full(length, 2);
      array.dispose();
      expect([second, nd.full(length, 3), nd.full(length, 4)].map(distinct)).toEqual([[2], [3], [4]]);
    });

    test("memory that is the caller's is never recycled", () => {
      const own = new Float64Array(length).fill(1);
      nd.asarray(own).dispose();
      nd.full(length, 7);
      expect(new Set(own)).toEqual(new Set([1]));
    });

    test("data stays shared with the array and its earlier views", () => {
      const array = nd.zeros(length);
      const tail = array.slice("2:");
      expect(tail.get(0)).toBe(0);
      array.data[2] = 5;
      tail.set([1], 6);
      nd.add(array, 1, { out: array });
      expect([...array.data.subarray(0, 4)]).toEqual([1, 1, 6, 7]);
      expect([...tail.data.subarray(0, 2)]).toEqual([6, 7]);
    });

    test("posting data copies only that array's bytes", () => {
      for (const dtype of ["uint8", "float64"]) {
        const array = nd.ones(length + 1, { dtype });
        expect(post(array.data).buffer.byteLength).toBe(array.nbytes);
        expect(structuredClone(array.toTypedArray()).buffer.byteLength).toBe(array.nbytes);
      }
    });

    test("transferring data ends that array, and no other", () => {
      const [before, array, after] = [1, 2, 3].map((value) => nd.full(length, value));
      const view = array.slice("1:");
      expect(new Set(post(array.data, [array.data.buffer]))).toEqual(new Set([2]));
      expectEnded(array, view);
      array.dispose();
      expect([before, after, nd.full(length, 4)].map(distinct)).toEqual([[1], [3], [4]]);
    });

    test("an array over a resizable buffer keeps its size, and ends if the buffer shrinks", () => {
      const buffer = new ArrayBuffer(8 * length, { maxByteLength: 16 * length });
      const array = nd.asarray(new Float64Array(buffer).fill(1));
      buffer.resize(16 * length);
      expect([array.sum().item(), array.get(-1), array.data.length]).toEqual([length, 1, length]);
      buffer.resize(8 * length - 8);
      expectEnded(array);
    });

    test("an array cannot be cloned or posted, and shows no bytes but its own", () => {
      nd.full(length, 987654).dispose();
      const array = nd.ones(length - 1);
      expect(() => structuredClone(array)).toThrow("toMessage");
      expect(() => post({ array })).toThrow("toMessage");
      expect(inspect(array, { showHidden: true, depth: null, maxArrayLength: null })).not.toContain("987654");
      expect(distinct(array)).toEqual([1]);
    });

    test("deep equality never calls different arrays equal", () => {
      const array = nd.arange(length);
      const others = [nd.ones(length), array.slice("::-1"), array.reshape([2, -1]), array.astype("int32")];
      for (const other of others) {
        expect(array).not.toEqual(other);
        expect(array).not.toStrictEqual(other);
        assert.notDeepStrictEqual(array, other);
      }
    });
  });

  test("a subarray is read from its own offset", () => {
    const array = nd.asarray(Float32Array.of(1, 2, 3, 4).subarray(2));
    expect([array.toArray(), array.add(0).toArray(), [...array.data]]).toEqual([
      [3, 4],
      [3, 4],
      [3, 4],
    ]);
  });

  test("an allocation beyond any machine throws a LimitError, and leaves everything usable", () => {
    const kept = nd.full(6000, 2);
    const vast = nd.broadcastTo(kept.at(0), [2 ** 25, 2 ** 24]);
    const attempts = [
      () => nd.zeros(vast.shape),
      () => nd.empty([2 ** 30, 2 ** 22], { dtype: "complex128" }),
      () => vast.add(1),
      () => vast.toTypedArray(),
      () => nd.matmul(vast.slice(":", ":1"), vast.slice(":1")),
    ];
    for (const attempt of attempts) expect(attempt, String(attempt)).toThrow(LimitError);
    expect(kept.add(1).sum().item()).toBe(18_000);
  });

  test("arrays stay valid when the backend changes", () => {
    const array = nd.full(100_000, 2);
    nd.configure({ backend: "wasm" });
    const doubled = array.add(array);
    nd.configure({ backend });
    for (let i = 0; i < 50; i++) nd.full(100_000, 7);
    expect([array, doubled].map(distinct)).toEqual([[2], [4]]);
  });
});
