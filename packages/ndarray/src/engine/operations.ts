// What validation produces: work whose shapes and dtypes are known to be right.
import type { MapKernel, ProductKernel, ReduceKernel, ScanKernel } from "@ndkit/kernels";
import type { View } from "./view.ts";

/** Inputs are broadcast to the output's shape and cast to the kernel's dtypes. With no kernel it is a copy. */
export interface MapOperation {
  readonly type: "map";
  readonly kernel: MapKernel | undefined;
  readonly inputs: readonly View[];
  readonly output: View;
}

/** Reduces the middle axis of `[outer, length, inner]` inputs into new `[outer, 1, inner]` outputs. */
export interface ReduceOperation {
  readonly type: "reduce";
  readonly kernel: ReduceKernel;
  /** Combines the results of several tiles. */
  readonly merge: ReduceKernel;
  readonly inputs: readonly View[];
  readonly outputs: readonly View[];
  /** The position of the first item, when the inputs are a piece of a longer axis. */
  readonly first: number;
}

/**
 * Runs along the middle axis of an `[outer, length, inner]` input that has items. The output is new, and has
 * the input's shape, or is `[outer, 1, inner]` if the kernel gives only its totals.
 */
export interface ScanOperation {
  readonly type: "scan";
  readonly kernel: ScanKernel;
  readonly input: View;
  readonly output: View;
}

/** Three stacks of matrices with one stack shape and the kernel's item size. The output is new. */
export interface MatmulOperation {
  readonly type: "matmul";
  readonly kernel: ProductKernel;
  readonly a: View;
  readonly b: View;
  readonly output: View;
}

export type Operation = MapOperation | ReduceOperation | ScanOperation | MatmulOperation;
