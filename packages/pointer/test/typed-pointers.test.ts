import { failure } from "@ndkit/harness";
import * as pointers from "@ndkit/pointer";
import { describe, expect, test } from "vitest";
import { libc } from "./support.mjs";

const { BytePointer, IntPointer, Pointer, PointerPointer } = pointers;

describe.each([
  [pointers.BoolPointer, 1, [true, false, true], 1],
  [pointers.BytePointer, 1, [-128, 1, 127], 128],
  [pointers.UBytePointer, 1, [0, 1, 255], -1],
  [pointers.ShortPointer, 2, [-32768, 1, 32767], 32768],
  [pointers.CharPointer, 2, [0, 1, 65535], 65536],
  [pointers.IntPointer, 4, [-(2 ** 31), 1, 2 ** 31 - 1], 0.5],
  [pointers.UIntPointer, 4, [0, 1, 2 ** 32 - 1], 2 ** 32],
  [pointers.LongPointer, 8, [-(2n ** 63n), 1n, 2n ** 63n - 1n], 2 ** 63],
  [pointers.ULongPointer, 8, [0n, 1n, 2n ** 64n - 1n], 2n ** 64n],
  [pointers.FloatPointer, 4, [-0, Number.NaN, Math.fround(0.1)], "1"],
  [pointers.DoublePointer, 8, [-Infinity, 5e-324, 0.1], undefined],
])("$0.name", (type, size, values, misfit) => {
  const read = (p) => values.map((_, i) => p.get(i));

  test("is built from a count or from values", () => {
    const p = new type(values);
    expect([p.sizeof(), p.position(), p.limit(), p.capacity(), read(p)]).toEqual([size, 0, 3, 3, values]);
    expect(new type(3).asByteBuffer()).toEqual(new Uint8Array(3 * size));
    expect([new type(0).isNull(), new type([]).zero().asBuffer().length]).toEqual([false, 0]);
  });

  test("counts from the position, in C's memory too", () => {
    using block = Pointer.malloc(4 * size).deallocator(Pointer.free);
    for (const p of [new type(4), block.getPointer(type)]) {
      p.position(1).put(values.slice(0, 2)).put(2, values[2]);
      expect([p.position(), read(p)]).toEqual([1, values]);
      expect(() => p.get(3)).toThrow(failure("BoundsError", "element 4 is outside the capacity of 4"));
      expect(() => p.put(-2, values[0])).toThrow(failure("BoundsError", "element -1"));
    }
  });

  test("refuses a value that does not fit, and writes nothing", () => {
    const p = new type(values);
    expect(() => p.put(0, misfit)).toThrow(pointers.NdkitError);
    expect(() => p.put([values[2], misfit])).toThrow(pointers.NdkitError);
    expect(() => p.put([...values.toReversed(), values[0]])).toThrow(pointers.BoundsError);
    expect(read(p)).toEqual(values);
  });
});

test("typed arrays are filled and read from the position", () => {
  const p = new IntPointer(4).position(1).put(Int32Array.of(9, 5, 6, 7).subarray(1));
  const target = new Int32Array(2);
  expect(p.position(2).get(target)).toBe(p);
  expect([...target]).toEqual([6, 7]);
  expect(() => p.get(new Int32Array(3))).toThrow(failure("BoundsError", "elements 2 to 4"));
  expect(() => p.get(target, 0, 1)).toThrow(failure("ArgumentError", "also received [0, 1]"));
  expect(() => p.get(new Float32Array(1))).toThrow(failure("DTypeError", "expected int32"));
});

describe("text", () => {
  test("is stored with a closing zero", () => {
    const p = new BytePointer("\ufeffé!");
    expect([p.limit(), p.capacity(), p.get(6), libc.strlen(p), p.getString()]).toEqual([
      6,
      7,
      0,
      6n,
      "\ufeffé!",
    ]);
    expect(new BytePointer("").getString()).toBe("");
  });

  test("is read up to the limit, or to a zero where that range is empty", () => {
    const p = new BytePointer("ab\0cd");
    expect([p.getString(), p.position(1).limit(0).getString(), p.position(3).limit(3).getString()]).toEqual([
      "ab\0cd",
      "b",
      "cd",
    ]);
    expect(() => new BytePointer([65, 66]).limit(0).getString()).toThrow(
      failure("BoundsError", "2 bytes left have none"),
    );
  });

  test("is read from C", () => {
    expect(libc.getenv("PATH").getString()).toBe(process.env.PATH);
  });

  test("putString sets the limit", () => {
    const p = new BytePointer(4).position(1).putString("hi");
    expect([p.limit(), p.getString()]).toEqual([3, "hi"]);
    expect(() => p.putString("hey")).toThrow(pointers.BoundsError);
  });

  test("a Buffer is copied in and out", () => {
    const [p, out] = [new BytePointer(2).put(Buffer.of(1, 255)), Buffer.alloc(2)];
    expect([p.get(out).get(1), ...out]).toEqual([-1, 1, 255]);
  });

  test("a Buffer is wrapped", () => {
    const bytes = Buffer.from("abc");
    new BytePointer(bytes).put(1, -1);
    expect([...bytes]).toEqual([97, 255, 99]);
  });
});

describe("PointerPointer", () => {
  test("stores addresses, and gives back pointers that own nothing", () => {
    const ints = new IntPointer([5, 6]);
    const list = new PointerPointer(3)
      .position(1)
      .put(ints)
      .put(1, ints.getPointer().position(1))
      .position(0);
    expect([list.sizeof(), ...list.asBuffer()]).toEqual([8, 0n, ints.address(), ints.address() + 4n]);
    expect([list.get(), list.get(1).constructor, list.get(IntPointer, 2).get()]).toEqual([null, Pointer, 6]);
    list.get(1).deallocate();
    expect([list.get(1).referenceCount(), ints.isNull()]).toEqual([-1, false]);
    expect(() => list.get(1).deallocator(libc.free)).toThrow(failure("ArgumentError", "no owner"));
  });

  test("what it gives back knows its bounds, and when it has been freed", () => {
    const ints = new IntPointer(1);
    const list = new PointerPointer([ints]);
    expect(() => list.get(IntPointer).get(1)).toThrow(pointers.BoundsError);
    ints.close();
    expect(() => list.get(IntPointer).get()).toThrow(pointers.FreedError);
    expect(() => new PointerPointer([ints])).toThrow(pointers.FreedError);
  });

  test("serves as an out parameter", () => {
    const { strtod } = pointers.loadLibrary(null, {
      strtod: { args: ["int8*", "pointer*"], returns: "float64" },
    });
    using text = new BytePointer("2.5 metres");
    using end = new PointerPointer(["stale"]);
    expect([strtod(text, end), end.get(BytePointer).getString()]).toEqual([2.5, " metres"]);
  });
});
