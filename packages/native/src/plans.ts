// The work that the addon can do, as @ndkit/ndarray describes it. Offsets and strides count items.
import type { DType } from "@ndkit/primitives";
import type { Dims } from "@ndkit/shape";
import type { Bytes } from "./addon.ts";

export interface Stored {
  /** Asking for this may run other jobs, and change `byteOffset`. */
  readonly handle: Bytes;
  readonly byteOffset: number;
}

export interface JobOperand {
  readonly storage: Stored;
  readonly offset: number;
  readonly strides: readonly number[];
}

export interface JobView extends JobOperand {
  readonly dtype: DType;
  readonly shape: Dims;
  readonly size: number;
}

export interface NamedKernel {
  readonly name: string;
}

export interface TileJob {
  readonly program: {
    readonly inputCount: number;
    readonly itemSizes: readonly number[];
    readonly steps: readonly { readonly kernel: NamedKernel; readonly slots: readonly number[] }[];
  };
  readonly operands: readonly JobOperand[];
  readonly shape: Dims;
  readonly tile: Dims;
  readonly reduces: boolean;
  readonly first?: number;
}

export interface MatmulJob {
  readonly kernel: NamedKernel & { readonly depth: number };
  readonly a: JobView;
  readonly b: JobView;
  readonly output: JobView;
  readonly update: number;
}

export interface SortJob {
  readonly input: JobView;
  readonly output: JobView;
  readonly descending: boolean;
  readonly nanFirst: boolean;
  readonly givesIndices: boolean;
}

/** Copy the picked slabs of `whole` to `part`, or back. */
export interface GatherJob {
  readonly scatters: boolean;
  readonly whole: Omit<JobView, "strides">;
  readonly part: Omit<JobView, "strides">;
  /** None is empty. An item's neighbour is `stride` away in the whole, and `step` in the part. One has the picks. */
  readonly axes: readonly { length: number; stride: number; step: number; picks?: unknown }[];
  /** Int32s, one after another. None lies outside `bounds`. */
  readonly picks: Stored;
  readonly bounds: { readonly first: number; readonly last: number };
}
