// Checked by the compiler, and never run.
import { toPointer } from "@ndkit/interop";
import type { NDArray } from "@ndkit/ndarray";
import { type FloatPointer, loadLibrary, type Pointer } from "@ndkit/pointer";
import { expectTypeOf } from "vitest";

export function arraysPassByDType(floats: NDArray<"float32">, halves: NDArray<"float16">, unknown: NDArray) {
  const { scale } = loadLibrary(null, { scale: { args: ["float32*"], returns: "void" } });
  scale(floats);
  scale(unknown);
  scale(toPointer(unknown));
  // @ts-expect-error: the dtype differs.
  scale(halves);
  expectTypeOf(toPointer(floats)).toEqualTypeOf<FloatPointer>();
  expectTypeOf(toPointer(halves)).toEqualTypeOf<Pointer>();
}
