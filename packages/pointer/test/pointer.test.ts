import { failure } from "@ndkit/harness";
import { BytePointer, DoublePointer, FloatPointer, IntPointer, Pointer, ShortPointer } from "@ndkit/pointer";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { libc } from "./support.mjs";

const counts = (pointer) => [pointer.position(), pointer.limit(), pointer.capacity()];
const counting = (count) => new IntPointer(Array.from({ length: count }, (_, i) => i));
const all = (pointer) => [...pointer.getPointer().position(0).limit(pointer.capacity()).asBuffer()];

class Opaque extends Pointer {}

describe("counts", () => {
  test("the address leaves out the position", () => {
    const p = new IntPointer(4);
    const address = p.address();
    expect(address).toBeGreaterThan(0n);
    expect(p.position(2).address()).toBe(address);
  });

  test("the setters return the pointer, and take any integer", () => {
    const p = new IntPointer(4);
    expect(p.position(-7).limit(99n)).toBe(p);
    expect(counts(p)).toEqual([-7, 99, 4]);
    expect(() => p.position(0.5)).toThrow(failure("ArgumentError", "must be an integer, received 0.5"));
  });

  test("the capacity sets the limit, and allocates nothing", () => {
    const p = new IntPointer(4);
    const address = p.address();
    expect(counts(p.capacity(9))).toEqual([0, 9, 9]);
    expect(p.address()).toBe(address);
    expect(() => p.get(4)).toThrow(failure("BoundsError", "bytes 16 to 20 are outside the 16"));
  });

  test("sizeof and offsetof", () => {
    expect([new Pointer(), new IntPointer(), new Opaque()].map((p) => p.sizeof())).toEqual([1, 4, -1]);
    expect(["x", "sizeof"].map((name) => new Pointer().offsetof(name))).toEqual([-1, -1]);
    expect(["x", "sizeof"].map((name) => new IntPointer().offsetof(name))).toEqual([-1, 4]);
    expect(() => new Opaque(new Pointer(4)).getPointer(1)).toThrow(failure("ArgumentError", "unknown"));
  });
});

describe("views", () => {
  const p = counting(8192);

  test("a cast copies the counts unscaled, and still cannot leave the memory", () => {
    const view = new DoublePointer(new IntPointer(4).position(1).limit(3));
    expect(counts(view)).toEqual([1, 3, 4]);
    expect(() => view.get(1)).toThrow(failure("BoundsError", "outside the 16"));
    expect(new DoublePointer(null).isNull()).toBe(true);
  });

  test("offsetAddress moves the pointer itself, and stops its counts at 0", () => {
    const view = p.getPointer().position(1).limit(5);
    expect(view.offsetAddress(7)).toBe(view);
    expect([view.address() - p.address(), ...counts(view)]).toEqual([28n, 1, 0, 8185]);
  });

  test("getPointer gives a view of the same class, and leaves the receiver alone", () => {
    const view = p.getPointer(10);
    expect([view.constructor, view.address() - p.address(), ...counts(view)]).toEqual([
      IntPointer,
      40n,
      0,
      8182,
      8182,
    ]);
    expect([view.get(), ...counts(p)]).toEqual([10, 0, 8192, 8192]);
    expect(p.getPointer().equals(p)).toBe(true);
  });

  test("getPointer with a class rescales, rounds down, and offsets in the new elements", () => {
    const bytes = p.getPointer(Pointer, 20);
    expect([bytes.constructor, bytes.address() - p.address(), ...counts(bytes)]).toEqual([
      Pointer,
      20n,
      0,
      32748,
      32748,
    ]);
    expect(counts(new ShortPointer(11).position(5).limit(7).getPointer(DoublePointer))).toEqual([1, 1, 2]);
  });

  test.each([10, -10])("an unknown size stays unknown at an offset of %i", (offset) => {
    const view = new Pointer(0x1000n).getPointer(Pointer, offset);
    expect([view.address(), ...counts(view)]).toEqual([0x1000n + BigInt(offset), 0, 0, 0]);
  });

  test("a capacity that has run out is not an unknown one", () => {
    using block = libc.malloc(16).capacity(16).deallocator(libc.free);
    expect(() => block.getPointer(IntPointer, 4).get()).toThrow(failure("BoundsError", "capacity of 0"));
  });

  test("a class with no cast constructor is refused, and leaks nothing", () => {
    class Fixed extends IntPointer {
      constructor() {
        super(4);
      }
    }
    const before = Pointer.totalCount();
    expect(() => p.getPointer(Fixed)).toThrow(failure("ArgumentError", "received Fixed"));
    expect(() => p.getPointer(Date)).toThrow(failure("ArgumentError", "received Date"));
    expect(Pointer.totalCount()).toBe(before);
  });

  test("no chain of views reads outside the allocation", async () => {
    const step = fc.tuple(
      fc.constantFrom("getPointer", "position", "limit", "capacity"),
      fc.integer({ min: -9, max: 9 }),
    );
    const property = fc.property(fc.array(step), fc.integer({ min: -9, max: 9 }), (steps, index) => {
      const base = counting(8);
      const view = steps.reduce((pointer, [name, value]) => pointer[name](value), base.getPointer());
      const element = Number(view.address() - base.address()) / 4 + view.position() + index;
      try {
        return view.get(index) === element && element >= 0 && element < 8;
      } catch (error) {
        return error.name === "BoundsError";
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe.each([
  ["allocated here", (count) => new IntPointer(count)],
  [
    "from C",
    (count) =>
      libc
        .malloc(4 * count)
        .capacity(4 * count)
        .deallocator(libc.free)
        .zero()
        .getPointer(IntPointer),
  ],
])("bytes %s", (_, zeros) => {
  test("fill and put work on windows", () => {
    const [p, q] = [counting(40), zeros(40)];
    expect(q.position(10).limit(30).fill(0xff).position(20).put(p.position(20).limit(30))).toBe(q);
    expect(all(q)).toEqual(all(p).map((i) => (i < 10 || i >= 30 ? 0 : i < 20 ? -1 : i)));
    expect([p.position(), q.position()]).toEqual([20, 20]);
  });

  test("put converts nothing, and ignores the destination's limit but not its capacity", () => {
    const q = zeros(2)
      .limit(1)
      .put(new FloatPointer([1, -2]));
    expect(all(q)).toEqual([0x3f800000, -0x40000000]);
    expect(() => q.put(counting(3))).toThrow(
      failure("BoundsError", "elements 0 to 2 are outside the capacity of 2"),
    );
  });

  test("put may overlap", () => {
    const q = zeros(5).put([0, 1, 2, 3, 4]);
    q.getPointer(1).put(q.getPointer().limit(4));
    expect(all(q)).toEqual([0, 0, 1, 2, 3]);
  });

  test("fill takes the low 8 bits, and without a limit the window is one element", () => {
    const q = zeros(3).position(1).limit(0).fill(0x101);
    expect(all(q)).toEqual([0, 0x01010101, 0]);
    expect(all(q.zero())).toEqual([0, 0, 0]);
  });

  test("a limit below the position is an error", () => {
    const q = zeros(4).position(3).limit(2);
    for (const use of [
      () => q.fill(1),
      () => q.zero(),
      () => q.asBuffer(),
      () => q.asByteBuffer(),
      () => zeros(4).put(q),
    ]) {
      expect(use).toThrow(failure("ArgumentError", "at least the position, 3, but it is 2"));
    }
  });

  test("asByteBuffer starts at the address, and asBuffer at the position", () => {
    const q = zeros(4).position(1).limit(3);
    q.asByteBuffer()[4] = 9;
    q.asBuffer()[1] = 8;
    expect([q.asByteBuffer().length, q.asBuffer(), q.get(1)]).toEqual([12, Int32Array.of(9, 8), 8]);
    for (const type of [Pointer, BytePointer])
      expect(q.getPointer(type).asBuffer()).toEqual(q.asByteBuffer());
  });

  test("a misaligned element can be read, but not shared", () => {
    const odd = zeros(4).getPointer(Pointer, 1).getPointer(IntPointer);
    expect(odd.put(0, -5).get()).toBe(-5);
    expect(() => odd.asBuffer()).toThrow(failure("ArgumentError", "a multiple of 4"));
  });
});

describe("null and identity", () => {
  test("a null pointer has no buffer, and cannot be read", () => {
    expect([
      new Pointer().asByteBuffer(),
      new Pointer(null).asBuffer(),
      new BytePointer().asBuffer(),
    ]).toEqual([null, null, null]);
    const p = new IntPointer();
    for (const use of [
      () => p.asBuffer(),
      () => p.get(),
      () => p.put(1),
      () => p.zero(),
      () => p.getPointer(3).get(),
    ]) {
      expect(use).toThrow(failure("NullPointerError", "the pointer is null"));
    }
  });

  test("setNull leaves the memory and the deallocator", () => {
    const p = counting(4);
    const view = p.getPointer();
    p.setNull();
    expect([p.isNull(), p.address(), p.capacity(), p.referenceCount(), view.get(3)]).toEqual([
      true,
      0n,
      4,
      1,
      3,
    ]);
    p.close();
    expect(view.isNull()).toBe(true);
  });

  test("equals", () => {
    const p = new IntPointer(4);
    const others = [
      new IntPointer(p),
      new Pointer(p),
      new FloatPointer(p),
      p.getPointer().position(1),
      p.getPointer(1),
    ];
    expect(others.map((other) => p.equals(other))).toEqual([true, true, false, false, false]);
    expect([p.equals(null), new Pointer().equals(null), new Pointer(p).equals("p")]).toEqual([
      false,
      true,
      false,
    ]);
    expect(new IntPointer([1])).not.toEqual(new IntPointer([2]));
  });

  test("hashCode is the low 32 bits, signed", () => {
    const p = new Pointer(0x1_8000_0001n).deallocator(() => {});
    expect(p.hashCode()).toBe(1 - 2 ** 31);
    p.close();
    expect(p.hashCode()).toBe(0);
  });

  test("toString", () => {
    const p = new Pointer(0x1f40n).capacity(4);
    expect(`${p}`).toBe("Pointer[address=0x1f40,position=0,limit=4,capacity=4,deallocator=null]");
    expect(`${new IntPointer(p).deallocator({ deallocate() {}, toString: () => "mine" })}`).toMatch(
      /^IntPointer\[.*=mine]$/,
    );
    expect(`${new IntPointer(4)}`).toContain("deallocator=Memory[bytes=16]]");
  });
});

test.each([
  [() => new IntPointer(-1), "ArgumentError", "at least 0, received -1"],
  [() => new IntPointer(4n), "ArgumentError", "a count or an address"],
  [() => new IntPointer(1, 2), "ArgumentError", "also received [2]"],
  [() => new IntPointer(4).put(1, 2, 3), "ArgumentError", "also received [2, 3]"],
  [() => new IntPointer(4).get(1, 2), "ArgumentError", "also received [2]"],
  [() => new IntPointer("4"), "ArgumentError", 'received "4"'],
  [
    () => new IntPointer(new Float32Array(1)),
    "DTypeError",
    "expected int32 items, received an instance of Float32Array",
  ],
  [() => new Pointer(-1n), "ArgumentError", "from 0 to 2^64 - 1"],
  [() => new Opaque(1), "ArgumentError", "has no size"],
  [() => new DoublePointer(2 ** 48), "LimitError", "more than memory can hold"],
  [() => Pointer.malloc(2 ** 52), "LimitError", "more than memory can hold"],
])("$1: $2", (make, name, message) => {
  expect(make).toThrow(failure(name, message));
});
