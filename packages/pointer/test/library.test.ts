import { constants } from "node:os";
import { crc32, deflateSync, inflateSync } from "node:zlib";
import { compileLibrary, failure, isCI, lacksCompiler } from "@ndkit/harness";
import { until } from "@ndkit/harness/collecting";
import {
  BytePointer,
  CustomFunctionDelFunc,
  DoublePointer,
  FloatPointer,
  FunctionPointer,
  IntPointer,
  loadLibrary,
  Pointer,
  PointerPointer,
  struct,
  ULongPointer,
} from "@ndkit/pointer";
import { describe, expect, test, vi } from "vitest";
import { COMPARE, callbackList, INT_TO_INT, libc, loadFixture, MXCallbackList } from "./support.mjs";

const path = compileLibrary(new URL("fixture.c", import.meta.url));
const ascending = (p, q) => Math.sign(p.get() - q.get());

describe("libc", () => {
  test("qsort sorts in place, with a callback or a plain function", async () => {
    using compare = FunctionPointer.from(COMPARE, ascending);
    const before = Pointer.totalCount();
    const items = Float64Array.of(9, 3, 1, 2);
    libc.qsort(items.subarray(1), 3, 8, compare);
    expect([...items]).toEqual([9, 1, 2, 3]);
    libc.qsort(items, 4, 8, (p, q) => ascending(q, p));
    expect([...items]).toEqual([9, 3, 2, 1]);
    await libc.qsort.async(new DoublePointer(items).position(1), 3n, 8, ascending);
    expect([...items]).toEqual([9, 1, 2, 3]);
    expect(Pointer.totalCount()).toBe(before);
  });

  test("a result that points into an argument knows its bounds", () => {
    for (const text of [new BytePointer("abc"), Buffer.from("abc\0")]) {
      const found = libc.memchr(text, 98, 3);
      expect([found.getString(), found.referenceCount(), libc.memchr(text, 1, 3).isNull()]).toEqual([
        "bc",
        -1,
        true,
      ]);
      expect(() => found.get(3)).toThrow(failure("BoundsError", "outside the 4"));
    }
  });

  test("a pointer into a string argument outlasts the call", async () => {
    const { strchr, strtol } = loadLibrary(null, {
      strchr: { args: ["string", "int32"], returns: "int8*" },
      strtol: { args: ["string", "pointer*", "int32"], returns: "int64" },
    });
    const ends = new PointerPointer(2);
    const found = [strchr("a=b", 61), await strchr.async("c=d", 61)];
    expect([strtol("12px", ends, 10), await strtol.async("3em", ends.getPointer(1), 10)]).toEqual([12n, 3n]);
    libc.getenv("SOME_OTHER_TEXT");
    const all = [...found, ends.get(BytePointer, 0), ends.get(BytePointer, 1)];
    expect(all.map((text) => text.getString())).toEqual(["=b", "=d", "px", "em"]);
    for (const text of all) expect(() => text.get(3)).toThrow(failure("BoundsError", "outside"));
  });

  test("errno comes with each result", async () => {
    const { close, strtol } = loadLibrary(null, {
      close: { ...INT_TO_INT, errno: true },
      strtol: { args: ["string", "pointer*", "int32"], returns: "int64", errno: true },
    });
    const { EBADF, ERANGE } = constants.errno;
    expect(close(-1)).toEqual({ value: -1, errno: EBADF });
    expect(strtol("12", null, 10)).toEqual({ value: 12n, errno: 0 });
    const results = await Promise.all([close.async(-1), strtol.async("9".repeat(30), null, 10)]);
    expect(results.map(({ errno }) => errno)).toEqual([EBADF, ERANGE]);
  });

  test("more asynchronous calls than koffi allows wait their turn", async () => {
    const numbers = Array.from({ length: 1000 }, (_, i) => i);
    expect(await Promise.all(numbers.map((i) => libc.abs.async(-i)))).toEqual(numbers);
  });

  test("a C function's address can be called, and given to C", async () => {
    expect(libc.abs.pointer.call(-3)).toBe(3);
    expect(await FunctionPointer.from(INT_TO_INT, libc.abs.pointer.address()).callAsync(-4)).toBe(4);
    const { sort, strcmp } = loadLibrary(null, {
      sort: { symbol: "qsort", args: ["uint8*", "size_t", "size_t", "pointer"], returns: "void" },
      strcmp: { args: ["string", "string"], returns: "int32" },
    });
    const words = new BytePointer("b\0c\0a");
    sort(words, 3, 2, strcmp.pointer);
    expect(words.getString()).toBe("a\0b\0c");
  });

  const closed = new DoublePointer(1);
  closed.close();
  test.each([
    [() => libc.abs(2 ** 31), "PrecisionError", "abs: argument 1: 2147483648 does not fit int32"],
    [() => libc.abs(1.5), "PrecisionError", "1.5 does not fit"],
    [() => libc.abs(Number.NaN), "PrecisionError", "NaN does not fit"],
    [() => libc.malloc(-1), "PrecisionError", "does not fit uint64"],
    [() => libc.abs("1"), "ArgumentError", 'received "1"'],
    [() => libc.abs(), "ArgumentError", "expected 1 argument, received 0"],
    [() => libc.abs(1, 2), "ArgumentError", "expected 1 argument, received 2"],
    [() => libc.free(undefined), "ArgumentError", "received undefined"],
    [() => libc.free(8), "ArgumentError", "received 8"],
    [() => libc.getenv("a\0b"), "ArgumentError", "no zero character"],
    [() => libc.qsort([1], 1, 8, ascending), "ArgumentError", "received [1]"],
    [() => libc.qsort(new Int8Array(8), 1, 8, ascending), "DTypeError", "expected float64 items"],
    [() => libc.qsort(new FloatPointer(2), 1, 8, ascending), "DTypeError", "an instance of FloatPointer"],
    [() => libc.qsort(new DoublePointer(1).position(2), 1, 8, ascending), "BoundsError", "argument 1"],
    [() => libc.qsort(closed, 1, 8, ascending), "FreedError", "argument 1"],
    [() => libc.qsort(null, 0, 8, new Pointer(8)), "DTypeError", "a pointer to data"],
    [
      () => libc.qsort(null, 0, 8, libc.abs.pointer),
      "DTypeError",
      "int32 (void *, void *), received one to int32 (int32)",
    ],
    [() => loadLibrary("./no-such.so", {}), "LibraryError", "cannot load ./no-such.so"],
    [() => loadLibrary(null, { no_such: INT_TO_INT }), "LibraryError", 'no symbol "no_such"'],
    [
      () => loadLibrary(null, { abs: { args: ["int"], returns: "void" } }),
      "DTypeError",
      '"int" is not a C type',
    ],
    [() => loadLibrary(null, { abs: { args: [] } }), "DTypeError", "returns: undefined"],
    [
      () => loadLibrary(null, { abs: { ...INT_TO_INT, result: 1 } }),
      "ArgumentError",
      'unknown option "result"',
    ],
    [
      () => loadLibrary(null, { abs: { args: Array(65).fill("int32"), returns: "void" } }),
      "LimitError",
      "has 65",
    ],
    [() => loadLibrary(null, { abs: "int32" }), "DTypeError", "a signature or a pointer type"],
    [
      () => FunctionPointer.from({ args: [], returns: "string" }, () => ""),
      "ArgumentError",
      'cannot return "string"',
    ],
    [() => new FunctionPointer(() => 0), "ArgumentError", "expected a signature"],
  ])("$1: $2", (call, name, message) => {
    expect(call).toThrow(failure(name, message));
  });

  test("an asynchronous call rejects, and holds on to nothing", async () => {
    const free = vi.fn();
    const p = new Pointer(8n).deallocator(free);
    await expect(libc.memset.async(p, 0.5, 0)).rejects.toThrow(failure("PrecisionError", "argument 2"));
    p.close();
    expect(free).toHaveBeenCalledOnce();
  });
});

describe.skipIf(process.platform !== "linux" && !isCI)("zlib", () => {
  const coder = { args: ["uint8*", "size_t*", "uint8*", "size_t"], returns: "int32" };
  const load = () =>
    loadLibrary("libz.so.1", {
      compress: coder,
      uncompress: coder,
      crc32: { args: ["uint64", "uint8*", "uint32"], returns: "uint64" },
    });
  const text = Buffer.from("to be or not to be ".repeat(500));

  test("agrees with Node's own, in both directions", async () => {
    const zlib = load();
    const output = Buffer.alloc(text.length);
    using length = new ULongPointer([output.length]);
    expect(zlib.compress(output, length, text, text.length)).toBe(0);
    expect(inflateSync(output.subarray(0, Number(length.get())))).toEqual(text);
    const packed = deflateSync(text);
    expect(await zlib.uncompress.async(output, length.put(output.length), packed, packed.length)).toBe(0);
    expect(output).toEqual(text);
    expect(zlib.crc32(0, text, text.length)).toBe(BigInt(crc32(text)));
  });

  test("an empty array is not NULL, for which crc32 would start afresh", () => {
    expect([load().crc32(5, new Uint8Array(), 0), load().crc32(5, null, 0)]).toEqual([5n, 0n]);
  });
});

describe("CustomFunctionDelFunc", () => {
  class Counting extends CustomFunctionDelFunc {
    states = [];
    call(state) {
      return this.states.push(state.address());
    }
  }

  test("a subclass owns a callback that runs its call", () => {
    using deleter = new Counting();
    expect([deleter.limit(), deleter.capacity(), deleter.sizeof(), deleter.referenceCount()]).toEqual([
      1, 1, 8, 1,
    ]);
    const viaC = new CustomFunctionDelFunc(deleter.address());
    expect([viaC.call(new Pointer(16n)), viaC.call(null), deleter.states]).toEqual([1, 2, [16n, 0n]]);
  });

  test("a cast is a view, and allocates nothing", () => {
    const p = new IntPointer(4).position(1).limit(3);
    const before = Pointer.totalCount();
    const cast = new CustomFunctionDelFunc(p);
    expect([cast.address(), cast.position(), cast.limit(), cast.capacity()]).toEqual([p.address(), 1, 3, 4]);
    expect([Pointer.totalCount(), new CustomFunctionDelFunc(null).isNull()]).toEqual([before, true]);
  });

  test("with no override, no function is bound", () => {
    using bare = new CustomFunctionDelFunc();
    for (const pointer of [bare, bare.getPointer()]) {
      expect(() => pointer.call(null)).toThrow(failure("NullPointerError", "no function is bound"));
    }
  });

  test("as a deallocator it runs once, even if it was closed first", () => {
    const deleter = new Counting();
    const pointers = [new Pointer(16n).deallocator(deleter), new IntPointer(1).deallocator(deleter)];
    const addresses = pointers.map((p) => p.address());
    deleter.close();
    for (const p of [...pointers, ...pointers]) p.deallocate();
    expect([deleter.states, deleter.isNull()]).toEqual([addresses, true]);
    expect(() => new Pointer(16n).deallocator(deleter)).toThrow(failure("FreedError", "deallocator"));
  });
});

describe.skipIf(lacksCompiler)("our own library (needs a C compiler)", () => {
  test.each([
    ["bool", [false, true]],
    ["int8", [-128, 127]],
    ["uint8", [0, 255]],
    ["int16", [-32768, 32767]],
    ["uint16", [0, 65535]],
    ["int32", [-(2 ** 31), 2 ** 31 - 1]],
    ["uint32", [0, 2 ** 32 - 1]],
    ["int64", [-(2n ** 63n), -1n, 2n ** 53n + 1n, 2n ** 63n - 1n]],
    ["uint64", [0n, 2n ** 63n, 2n ** 64n - 1n]],
    ["float32", [-0, Number.NaN, 1.5]],
    ["float64", [-0, Infinity, 0.1]],
  ])("%s survives calls and callbacks", (type, values) => {
    const signature = { args: [type], returns: type };
    const { echo, relay } = loadLibrary(path, {
      echo: { ...signature, symbol: `echo_${type}` },
      relay: { args: [signature, type], returns: type, symbol: `relay_${type}` },
    });
    const same = vi.fn((value) => value);
    expect(values.map((value) => echo(value))).toEqual(values);
    expect(values.map((value) => relay(same, value))).toEqual(values);
    expect(same.mock.calls.flat()).toEqual(values);
    expect(() => relay(() => "wrong", values[0])).toThrow(failure("ArgumentError", "the callback's result"));
  });

  test("many arguments, a variable, and results of a class or a signature", () => {
    class Handle extends Pointer {}
    const lib = loadLibrary(path, {
      weigh_nine: {
        args: ["int32", "float64", "int32", "float64", ...Array(5).fill("int32")],
        returns: "float64",
      },
      counter: "int32*",
      count_up: { args: [], returns: "int32" },
      handle: { args: [Handle], returns: Handle, symbol: "echo_pointer" },
      lookUp: { args: ["pointer"], returns: INT_TO_INT, symbol: "echo_pointer" },
    });
    expect(lib.weigh_nine(1, 2, 3, 4, 5, 6, 7, 8, 9)).toBe(285);
    expect([lib.count_up(), lib.counter.get(), lib.counter.put(7) && lib.count_up()]).toEqual([42, 42, 8]);
    expect(lib.handle(new Pointer(8n))).toBeInstanceOf(Handle);
    const addresses = [0n, 2n ** 53n - 1n, 2n ** 53n + 1n, 2n ** 63n, 2n ** 64n - 1n];
    expect(addresses.map((address) => lib.handle(address).address())).toEqual(addresses);
    expect(() => lib.handle(new IntPointer(1))).toThrow(failure("DTypeError", "instance of Handle"));
    expect(lib.lookUp(libc.abs.pointer).call(-2)).toBe(2);
  });

  describe("an MXCallbackList", () => {
    test("has MXNet's layout", () => {
      const names = ["num_callbacks", "callbacks", "contexts", "sizeof"];
      expect(names.map((name) => new MXCallbackList(null).offsetof(name))).toEqual([0, 8, 16, 24]);
    });

    test.each([
      ["this thread", (lib) => lib.release()],
      ["the thread pool", (lib) => lib.release.async()],
      ["a thread of C's own", (lib) => lib.release_on_thread()],
    ])("has its deleter called once, from %s", async (thread, releaseLast) => {
      const [lib, seen, result] = [loadFixture(path), [], thread.length];
      using state = new IntPointer([7]);
      using backward = new CustomFunctionDelFunc(() => -1);
      using deleter = new CustomFunctionDelFunc(
        (given) => seen.push(given.getPointer(IntPointer).get()) && result,
      );
      using list = callbackList(backward, deleter, state);
      expect([lib.record(list), lib.backward()]).toEqual([2, -1]);
      lib.retain();
      lib.release();
      expect(seen).toEqual([]);
      await releaseLast(lib);
      await until(() => lib.last_deleter_result() === result);
      expect(seen).toEqual([7]);
    });
  });

  describe("structs", () => {
    class Point extends struct({ x: "float32", y: "float32" }) {}
    const members = {
      flag: "bool",
      weight: "float64",
      counts: ["int16", 3],
      corners: [Point.byValue, 2],
      name: "string",
      values: "float32*",
      last: "int8",
    };
    class Mixed extends struct(members) {}

    test.each([
      ["Mixed", Mixed],
      ["Packed", struct(members, { packed: true })],
    ])("%s is laid out as the compiler does", (name, type) => {
      const [layout] = Object.values(loadLibrary(path, { [`layout_of_${name}`]: "size_t*" }));
      const offsets = [...Object.keys(members), "sizeof"].map((member) => new type(null).offsetof(member));
      expect(offsets).toEqual(Array.from(layout.capacity(8).asBuffer(), Number));
      expect([new type().sizeof(), new type().offsetof("toString")]).toEqual([offsets.at(-1), -1]);
    });

    test("pass by pointer and by value", () => {
      const point = { args: [Point.byValue], returns: Point.byValue };
      const lib = loadLibrary(path, {
        sum_of_mixed: { args: [Mixed.byValue], returns: "float64" },
        touch_second: { args: [Mixed], returns: "void" },
        relay_point: { args: [point, Point.byValue], returns: Point.byValue },
      });
      const values = Float32Array.of(0, 32);
      const corners = [{}, new Point({ y: 8 })];
      const list = new Mixed(2).position(1);
      list.put(
        new Mixed({
          flag: true,
          weight: 2,
          counts: [0, 0, 4],
          corners,
          name: "x".repeat(16),
          values,
          last: 64,
        }),
      );
      expect(lib.sum_of_mixed(list)).toBe(127);
      lib.touch_second(list.getPointer().position(0));
      expect([list.get("corners").position(1).get("x"), list.get("counts").asBuffer()]).toEqual([
        5,
        Int16Array.of(0, 0, 4),
      ]);
      expect([list.get("name").length, list.get("values").get(1), list.position(0).get("name")]).toEqual([
        16,
        32,
        null,
      ]);
      const swapped = lib.relay_point((p) => ({ x: p.get("y"), y: p.get("x") }), { x: 1, y: 2 });
      expect([swapped.constructor, swapped.get("x"), swapped.get("y")]).toEqual([Point, 2, 1]);
      expect(() => lib.relay_point(() => 5, {})).toThrow(failure("DTypeError", "received 5"));
    });

    test.skipIf(process.arch !== "x64")("a small one with an unaligned member cannot pass by value", () => {
      const { byValue } = struct({ tag: "int8", value: "int32" }, { packed: true });
      for (const signature of [
        { args: [byValue], returns: "void" },
        { args: [], returns: byValue },
      ])
        expect(() => FunctionPointer.from(signature, null)).toThrow(failure("DTypeError", "at offset 1"));
    });

    test.skipIf(process.arch !== "arm64")("nor can one of floats, once their registers have run out", () => {
      const { byValue } = struct({ x: "float64", y: "float64", z: "float64" });
      const bind = (count) =>
        loadLibrary(null, { abs: { args: Array(count).fill(byValue), returns: "void" } });
      bind(2);
      expect(() => bind(3)).toThrow(failure("DTypeError", "argument 3 is a struct of floats"));
    });

    test("a bad value changes nothing", () => {
      const mixed = new Mixed({ counts: [1, 2, 3] });
      expect(() => mixed.put("counts", [9, 9, 1e6])).toThrow(failure("PrecisionError", "put: counts"));
      expect(() => mixed.put("counts", [9])).toThrow(failure("ArgumentError", "a list of 3"));
      expect(() => mixed.put("values", new Int32Array(1))).toThrow(failure("DTypeError", "float32"));
      expect(() => mixed.get("count")).toThrow(failure("ArgumentError", 'no member "count"'));
      expect(() => mixed.get("counts").get(3)).toThrow(failure("BoundsError", "capacity of 3"));
      expect(() => mixed.getPointer(1).get("flag")).toThrow(failure("BoundsError", "capacity of 0"));
      expect(() => new Point({ z: 1 })).toThrow(failure("ArgumentError", '"z"'));
      expect(() => struct({ 1: "bool" })).toThrow(failure("ArgumentError", "C identifier"));
      expect([...mixed.get("counts").asBuffer()]).toEqual([1, 2, 3]);
    });
  });
});
