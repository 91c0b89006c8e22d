// Checked by the compiler, and never run.
import type { NDArray } from "@ndkit/ndarray";
import { TensorType, type Unknown } from "@ndkit/shape";
import { expectTypeOf } from "vitest";

const rows = TensorType.Float(-1, 3);

export function aPlainArrayGainsADTypeAndAShape(x: NDArray) {
  if (rows.accepts(x)) {
    expectTypeOf(x.dtype).toEqualTypeOf<"float32">();
    expectTypeOf(x.shape).toEqualTypeOf<readonly [number, 3]>();
    expectTypeOf(x.data).toEqualTypeOf<Float32Array>();
    // @ts-expect-error the items are numbers
    x.item() satisfies bigint;
  } else {
    expectTypeOf(x.dtype).toBeAny();
  }
  if (TensorType.of("long").accepts(x)) expectTypeOf(x.item()).toEqualTypeOf<bigint>();
  else expectTypeOf(x.dtype).toBeAny();
  expectTypeOf(x.shape).toEqualTypeOf<readonly number[]>();
}

export function assertReturnsTheNarrowedArray(x: NDArray, length: number, json: unknown, untyped: Unknown) {
  expectTypeOf(rows.assert(x).shape).toEqualTypeOf<readonly [number, 3]>();
  expectTypeOf(TensorType.Long(length, 2).assert(x).shape).toEqualTypeOf<readonly [number, 2]>();
  expectTypeOf(TensorType.Long().assert(x).item()).toEqualTypeOf<bigint>();
  expectTypeOf(TensorType.of("int").assert(x).shape).toEqualTypeOf<readonly number[]>();
  expectTypeOf(TensorType.fromJSON(json).assert(x)).toExtend<NDArray>();
  expectTypeOf(rows.assert(untyped)).toBeAny();
}

export function whatWasKnownIsKept(x: NDArray<Unknown, [2, number]>, y: NDArray<"float32" | "int8", [5, 3]>) {
  if (rows.accepts(x)) expectTypeOf(x.shape).toEqualTypeOf<readonly [2, 3]>();
  if (TensorType.of("byte").accepts(y)) {
    expectTypeOf(y.dtype).toEqualTypeOf<"int8">();
    expectTypeOf(y.shape).toEqualTypeOf<readonly [5, 3]>();
  }
}

export function anUnknownRankBecomesKnown(
  x: NDArray<"float32", number[]>,
  y: NDArray<"float32", [2, ...number[]]>,
) {
  if (rows.accepts(x)) expectTypeOf(x.shape).toEqualTypeOf<readonly [number, 3]>();
  if (rows.accepts(y)) expectTypeOf([y.shape[0], y.shape[1]] as const).toEqualTypeOf<readonly [2, 3]>();
}

export function unionsSplitBothWays(x: NDArray<"float32", [2, 3]> | NDArray<"int64", [4]>) {
  if (rows.accepts(x)) expectTypeOf(x.shape).toEqualTypeOf<readonly [2, 3]>();
  else expectTypeOf(x.dtype).toEqualTypeOf<"int64">();
}

export function aMissingArrayIsRefused(arrays: Map<string, NDArray>) {
  const x = arrays.get("x");
  if (rows.accepts(x)) expectTypeOf(x.dtype).toEqualTypeOf<"float32">();
  expectTypeOf(rows.assert(arrays.get("x")).dtype).toEqualTypeOf<"float32">();
}

export function filtering(arrays: NDArray[]) {
  const [first] = arrays.filter((x) => rows.accepts(x));
  expectTypeOf(first.shape).toEqualTypeOf<readonly [number, 3]>();
}

export function genericCodeStillCompiles<A extends NDArray>(x: A): A | undefined {
  return rows.accepts(x) && x.size > 0 ? x : undefined;
}
