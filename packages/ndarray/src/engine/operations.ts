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

/** What a product does to its output: 0 replaces it, 1 adds to it, and -1 subtracts from it. */
export type Update = 0 | 1 | -1;

/**
 * Three stacks of matrices with one stack shape and the kernel's item size. The output overlaps neither factor,
 * and the items of each of its rows lie in order.
 */
export interface MatmulOperation {
  readonly type: "matmul";
  readonly kernel: ProductKernel;
  readonly a: View;
  readonly b: View;
  readonly output: View;
  readonly update: Update;
}

export type Operation = MapOperation | ReduceOperation | ScanOperation | MatmulOperation;
