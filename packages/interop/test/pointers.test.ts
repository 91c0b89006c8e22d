import { failure } from "@ndkit/harness";
import { fromPointer, toPointer } from "@ndkit/interop";
import * as nd from "@ndkit/ndarray";
import { FloatPointer, IntPointer, loadLibrary, Pointer, PointerScope } from "@ndkit/pointer";
import { dtypes, isNumeric } from "@ndkit/primitives";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";

const libc = loadLibrary(null, {
  malloc: { args: ["size_t"], returns: "pointer" },
  free: { args: ["pointer"], returns: "void" },
  memcpy: { args: ["float32*", "float32*", "size_t"], returns: "void" },
});
const dtype = "float32";
const gone = failure("DisposedError", "freed");

describe.each(["auto", "wasm"])("on the %s backend", (backend) => {
  beforeAll(() => void nd.configure({ backend }));
  afterAll(() => void nd.configure({ backend: undefined }));

  test.each(dtypes.filter(isNumeric))("%s goes to a pointer and back, sharing its memory", (dtype) => {
    const original = nd.zeros([3, 2], { dtype });
    fromPointer(toPointer(original.at(1)), { dtype }).fill(1);
    expect(original.toArray()).toEqual(
      nd
        .array(
          [
            [0, 0],
            [1, 1],
            [0, 0],
          ],
          { dtype },
        )
        .toArray(),
    );
  });

  test("kernels read and write C's memory", () => {
    const raw = libc.malloc(40_000);
    using x = fromPointer(raw, { dtype, shape: [100, 100], deleter: libc.free }).fill(2);
    nd.add(x, x.matmul(x), { out: x });
    expect([x.sum().item(), raw.getPointer(FloatPointer).get(9999)]).toEqual([4_020_000, 402]);
  });

  test.each([
    ["allocated here", () => new IntPointer(5000)],
    ["from malloc", () => Pointer.malloc(20_000).deallocator(Pointer.free).getPointer(IntPointer)],
    ["of unknown size", () => libc.malloc(20_000).deallocator(libc.free).getPointer(IntPointer)],
  ])("arrays over one pointer's memory, %s, may overlap", (_, make) => {
    const p = make();
    const whole = fromPointer(p, { shape: 5000 }).assign(nd.arange(5000));
    const [head, tail] = [0, 1].map((offset) => fromPointer(p.getPointer(offset), { shape: 4999 }));
    nd.add(head, 0n, { out: tail });
    expect(whole.toArray()).toEqual([0, ...nd.arange(4999).toArray()]);
  });
});

test("arrays that are made separately over one address may overlap", () => {
  const p = new IntPointer(5000);
  const whole = fromPointer(p).assign(nd.arange(5000));
  const [head, tail] = [0n, 4n].map((skip) =>
    fromPointer(p.address() + skip, { dtype: "int32", shape: 4999 }),
  );
  nd.add(head, 0n, { out: tail });
  expect(whole.toArray()).toEqual([0, ...nd.arange(4999).toArray()]);
});

describe("fromPointer", () => {
  const six = new IntPointer([0, 1, 2, 3, 4, 5]);

  test("takes its dtype and shape from the pointer's window", () => {
    const window = six.getPointer().position(1).limit(5);
    expect([fromPointer(window).dtype, fromPointer(window).toArray()]).toEqual(["int32", [1, 2, 3, 4]]);
    expect(fromPointer(window, { shape: [-1, 2] }).shape).toEqual([2, 2]);
    expect(fromPointer(six.address(), { dtype: "int32", shape: [] }).item()).toBe(0);
    expect(fromPointer(new IntPointer(0)).shape).toEqual([0]);
    expect(
      fromPointer(new IntPointer(), { shape: [0, 3] })
        .sum()
        .item(),
    ).toBe(0n);
  });

  test("follows strides, and is read-only where they repeat an item", () => {
    expect(fromPointer(six, { shape: [2, 3], strides: [1, 2] }).toArray()).toEqual([
      [0, 2, 4],
      [1, 3, 5],
    ]);
    expect(fromPointer(six.getPointer().position(4), { shape: 3, strides: [-2] }).toArray()).toEqual([
      4, 2, 0,
    ]);
    expect(() => fromPointer(six, { shape: [3, 3], strides: [1, 1] }).fill(0)).toThrow(nd.LayoutError);
  });

  test("holds a reference of its own, which its views share", () => {
    const p = new IntPointer([1, 2]);
    const array = fromPointer(p);
    expect(p.referenceCount()).toBe(2);
    p.close();
    array.slice("1:").dispose();
    expect(array.toArray()).toEqual([1, 2]);
    array.dispose();
    array.dispose();
    expect(p.isNull()).toBe(true);
  });

  test("throws once the pointer is deallocated", () => {
    const p = new IntPointer([1, 2]);
    const view = fromPointer(p).slice("::-1");
    p.deallocate();
    for (const use of [
      () => view.get(0),
      () => view.sum(),
      () => view.fill(0),
      () => toPointer(view.at(0)),
    ]) {
      expect(use).toThrow(gone);
    }
  });

  test("throws once the pointer is deallocated, during or after an asynchronous call", async () => {
    const p = new FloatPointer([1, 2]);
    const array = fromPointer(p);
    const call = libc.memcpy.async(array, Float32Array.of(3), 4);
    p.deallocate();
    expect(() => array.sum()).toThrow(gone);
    await call;
    expect(() => array.get(0)).toThrow(gone);
  });

  test("throws once a wrapped buffer's deallocator has run", () => {
    const p = new IntPointer(Int32Array.of(1)).deallocator(() => {});
    const array = fromPointer(p);
    p.deallocate();
    expect(() => array.get(0)).toThrow(gone);
  });

  test("runs its deleter once, and no scope takes it", () => {
    const [raw, deleter, before] = [libc.malloc(64), vi.fn(libc.free), Pointer.totalBytes()];
    const scope = new PointerScope();
    const array = fromPointer(raw, { dtype, shape: 16, deleter });
    scope.close();
    expect(() => fromPointer(raw, { dtype, shape: 16, deleter })).toThrow(
      failure("ArgumentError", "no owner"),
    );
    expect([deleter.mock.calls.length, Pointer.totalBytes() - before]).toEqual([0, 64]);
    array.dispose();
    raw.deallocate();
    expect([deleter.mock.calls.length, Pointer.totalBytes() - before, raw.isNull()]).toEqual([1, 0, true]);
  });

  test.each([
    [six, { shape: 7 }, "BoundsError", "outside the capacity of 6"],
    [six, { shape: 2, strides: [-1] }, "BoundsError", "elements -1 to 0"],
    [six, { shape: [2, 3], strides: [1] }, "ArgumentError", "an integer stride for each axis"],
    [six, { dtype: "complex128" }, "ShapeError", "24 bytes are not a whole number"],
    [six, { dtype: "string" }, "DTypeError", "numeric"],
    [six, { size: 1 }, "ArgumentError", 'unknown option "size"'],
    [six, { deleter: libc.free }, "ArgumentError", "no owner"],
    [six.getPointer(Pointer), {}, "ArgumentError", "expected a dtype"],
    [six.getPointer(Pointer, 1), { dtype, shape: 1 }, "ArgumentError", "a multiple of 4"],
    [six.address(), { dtype }, "ShapeError", "limit is unknown"],
    [new IntPointer(), { shape: 1 }, "NullPointerError", "null"],
    [8, {}, "ArgumentError", "expected a pointer, received 8"],
  ])("$2: $3", (pointer, options, name, message) => {
    const before = six.referenceCount();
    expect(() => fromPointer(pointer, options)).toThrow(failure(name, message));
    expect(six.referenceCount()).toBe(before);
  });
});

describe("toPointer", () => {
  test("is typed, bounded and not an owner, and outlives the array", () => {
    const array = nd.arange(4, { dtype });
    const p = toPointer(array.slice("1:3"));
    array.dispose();
    expect([p.constructor, p.capacity(), p.referenceCount(), p.get(1)]).toEqual([FloatPointer, 2, -1, 2]);
  });

  test("keeps its address when the array is sent to a worker", () => {
    const array = nd.ones(5000, { dtype });
    const p = toPointer(array);
    const { message, transfer } = nd.toMessage(array, { transfer: true });
    structuredClone(message, { transfer });
    expect(p.get(4999)).toBe(1);
  });

  test("refuses what has no such memory", () => {
    expect(() => toPointer(nd.zeros([2, 2]).T)).toThrow(failure("LayoutError", "not contiguous"));
    expect(() => toPointer(nd.array(["a"]))).toThrow(failure("DTypeError", "received string"));
    expect(() => toPointer([1])).toThrow(failure("ArgumentError", "expected an NDArray"));
  });
});

test("C gets an array's own memory, if its dtype and layout suit", async () => {
  const matrix = nd.zeros([2, 2], { dtype });
  libc.memcpy(matrix.at(1), nd.array([1, 2], { dtype }), 8);
  await libc.memcpy.async(matrix, matrix.at(1, 1), 4);
  expect(matrix.toArray()).toEqual([
    [2, 0],
    [1, 2],
  ]);
  expect(() => libc.memcpy(matrix.T, matrix, 0)).toThrow(failure("LayoutError", "not contiguous"));
  expect(() => libc.memcpy(matrix, nd.zeros(1), 0)).toThrow(
    failure("DTypeError", "argument 2: expected float32 items"),
  );
  matrix.dispose();
  expect(() => libc.memcpy(matrix, null, 0)).toThrow(nd.DisposedError);
});

test("an array that an asynchronous call has used can still be sent to a worker", async () => {
  const array = nd.zeros(2, { dtype });
  await libc.memcpy.async(array, Float32Array.of(1, 2), 8);
  const { message, transfer } = nd.toMessage(array, { transfer: true });
  expect(nd.fromMessage(structuredClone(message, { transfer })).toArray()).toEqual([1, 2]);
});
