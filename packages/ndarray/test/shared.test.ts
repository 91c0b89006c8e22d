import * as nd from "@ndkit/ndarray";
import { dtypes, isNumeric } from "@ndkit/primitives";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fails, onBothBackends } from "./support.ts";

const contents = (a) => [a.dtype, a.shape, a.toArray()];
const like = nd.ones([2, 3], { dtype: "int16" });

function send(array, options?) {
  const { message, transfer } = nd.toMessage(array, options);
  return nd.fromMessage(structuredClone(message, { transfer }));
}

onBothBackends(() => {
  test.each([
    ["zeros", [[2, 3]]],
    ["zeros", [[]]],
    ["zeros", [0]],
    ["ones", [5000]],
    ["empty", [3]],
    [
      "full",
      [
        [2, 2],
        [1n, 2n],
      ],
    ],
    ["zerosLike", [like]],
    ["onesLike", [like]],
    ["emptyLike", [like]],
    ["fullLike", [like, 7]],
    ["array", [[[1, 2, 3]]]],
    ["array", [like.T]],
    ["asarray", [Float32Array.of(1, 2)]],
    ["arange", [2, 9]],
    ["linspace", [0, 1, 5]],
    ["eye", [2, 3]],
  ])("%s makes the same array in a SharedArrayBuffer", (name, args) => {
    const make = Reflect.get(nd, name);
    const shared = make(...args, { shared: true });
    expect(contents(shared)).toEqual(contents(make(...args)));
    expect(shared.data.buffer).toBeInstanceOf(SharedArrayBuffer);
    expect(shared.data.buffer.byteLength).toBe(shared.nbytes);
    expect(make(...args, { shared: false }).data.buffer).toBeInstanceOf(ArrayBuffer);
    fails(() => make(...args, { shared: 1 }), "ArgumentError", "shared must be true or false, received 1");
  });

  test("asarray copies only what is not shared yet, and array always does", () => {
    const shared = nd.arange(4, { shared: true });
    expect(nd.asarray(shared, { shared: true, copy: false })).toBe(shared);
    expect(nd.asarray(shared.data, { shared: true }).data.buffer).toBe(shared.data.buffer);
    expect(nd.array(shared, { shared: true }).data.buffer).not.toBe(shared.data.buffer);
    fails(() => nd.asarray(like, { shared: true, copy: false }), "ArgumentError", "takes a copy");
  });

  test.each(dtypes.filter(isNumeric))("a message keeps a shared %s array shared", (dtype) => {
    const array = nd.zeros([2, 3], { dtype, shared: true });
    const received = send(array);
    received.at(1).assign(nd.ones(3, { dtype }));
    expect(contents(array)).toEqual(
      contents(
        nd
          .array([
            [0, 0, 0],
            [1, 1, 1],
          ])
          .astype(dtype),
      ),
    );
  });
});

describe("the message of a shared array", () => {
  const grid = () => nd.arange(12, { shared: true }).reshape([3, 4]);

  test.each([
    ["row", (a) => a.at(1)],
    ["item", (a) => a.at(2, 1)],
    ["transpose", (a) => a.T],
    ["reversed slice", (a) => a.slice("::-1", "1::2")],
    ["broadcast", (a) => nd.broadcastTo(a.at(1), [2, 4])],
  ])("keeps a %s shared", (_, viewOf) => {
    const array = grid();
    const received = send(viewOf(array));
    array.add(100, { out: array });
    expect(contents(received)).toEqual(contents(viewOf(array)));
  });

  test("keeps a read-only view read-only", () => {
    fails(() => send(nd.broadcastTo(grid(), [2, 3, 4])).assign(0), "LayoutError", "");
  });

  test("transfers nothing, though the option still disposes of the array", () => {
    const array = nd.arange(3, { shared: true });
    const { data } = array;
    const received = send(array, { transfer: true });
    data[1] = 9;
    expect(received.toArray()).toEqual([0, 9, 2]);
    fails(() => array.get(0), "DisposedError", "");
  });

  test.each([
    { offset: 1 },
    { offset: -1 },
    { offset: 0.5 },
    { strides: [1] },
    { strides: [-1, 4] },
    { strides: null },
  ])("is refused with %o in its layout", (change) => {
    const { message } = nd.toMessage(grid().T);
    const spoilt = { ...message, layout: { ...message.layout, ...change } };
    fails(() => nd.fromMessage(spoilt), "ArgumentError", "expected a layout of [4, 3] within 12 items");
  });
});

test("text cannot be shared", () => {
  fails(
    () => nd.array(["a"], { shared: true }),
    "DTypeError",
    "array: only numbers can be shared, received string",
  );
});

test("a page without SharedArrayBuffer is told why", () => {
  vi.stubGlobal("SharedArrayBuffer", undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  fails(() => nd.zeros(2, { shared: true }), "BackendError", "cross-origin isolated");
});
