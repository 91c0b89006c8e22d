// Lets a TensorType narrow a plain NDArray to one with a dtype and a shape, though its package knows no arrays.
import type { DType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import type { NDArray } from "./ndarray.ts";

declare module "@ndkit/shape" {
  interface TensorClasses<_D extends DType, _S extends Dims> {
    ndarray: NDArray<_D, _S>;
  }
}
