// Checked by the compiler, and never run.
import {
  BytePointer,
  CustomFunctionDelFunc,
  type DoublePointer,
  FloatPointer,
  FunctionPointer,
  type IntPointer,
  loadLibrary,
  Pointer,
  type PointerPointer,
  struct,
  type ULongPointer,
} from "@ndkit/pointer";
import { expectTypeOf } from "vitest";

class Point extends struct({ x: "float32", id: "uint64" }) {}
class Shape extends struct({ centre: Point.byValue, next: Point, sides: ["int32", 4], name: "string" }) {}

const lib = loadLibrary(null, {
  malloc: { args: ["size_t"], returns: "pointer" },
  free: { args: ["pointer"], returns: "void" },
  strlen: { args: ["string"], returns: "size_t" },
  close: { args: ["int32"], returns: "int32", errno: true },
  split: { args: ["uint8*", "size_t*"], returns: "pointer*" },
  sort: { args: ["float64*", { args: ["float64*", "float64*"], returns: "int32" }], returns: "bool" },
  move: { args: [Point, Point.byValue], returns: Point.byValue },
  count: "size_t*",
});

export function resultsFollowTheSignature() {
  expectTypeOf(lib.malloc(1n)).toEqualTypeOf<Pointer>();
  expectTypeOf(lib.strlen("a")).toEqualTypeOf<bigint>();
  expectTypeOf(lib.strlen.async(null)).toEqualTypeOf<Promise<bigint>>();
  expectTypeOf(lib.close(1)).toEqualTypeOf<{ value: number; errno: number }>();
  expectTypeOf(lib.split(new BytePointer("a"), new BigUint64Array(1))).toEqualTypeOf<PointerPointer>();
  expectTypeOf(lib.move(new Point(), { x: 1 }).get("id")).toEqualTypeOf<bigint>();
  expectTypeOf(lib.count).toEqualTypeOf<ULongPointer>();
}

export function argumentsFollowTheSignature() {
  lib.sort(new Float64Array(1), (p, q) => {
    expectTypeOf(p).toEqualTypeOf<DoublePointer>();
    return p.get() - q.get();
  });
  const compare = FunctionPointer.from(
    { args: ["float64*", "float64*"], returns: "int32" },
    (p, q) => p.get(0) - q.get(0),
  );
  lib.sort(new Pointer(8), compare);
  lib
    .malloc(8)
    .deallocator(lib.free)
    .deallocator(new CustomFunctionDelFunc((state) => state.hashCode()));
  // @ts-expect-error: a string is not a size.
  lib.malloc("8");
  // @ts-expect-error: an argument is missing.
  lib.free();
  // @ts-expect-error: the dtype differs.
  lib.sort(new Float32Array(1), compare);
  // @ts-expect-error: the dtype differs.
  lib.sort(new FloatPointer(1), compare);
  // @ts-expect-error: the callback's result is not a number.
  FunctionPointer.from({ args: [], returns: "int32" }, () => "1");
  // @ts-expect-error: there is no such C type.
  loadLibrary(null, { abs: { args: ["int"], returns: "void" } });
}

export function membersFollowTheStruct() {
  const shape = new Shape({ centre: { x: 1 }, sides: [1, 2, 3, 4] }).put("next", new Point());
  expectTypeOf(shape.get("centre").get("x")).toEqualTypeOf<number>();
  expectTypeOf(shape.get("next")).toEqualTypeOf<Point>();
  expectTypeOf(shape.get("sides")).toEqualTypeOf<IntPointer>();
  expectTypeOf(shape.get("name")).toEqualTypeOf<string | null>();
  expectTypeOf(new FloatPointer(1).asBuffer()).toExtend<Float32Array>();
  // @ts-expect-error: there is no such member.
  shape.get("center");
}
