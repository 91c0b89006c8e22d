// A sweep is the work that a device does: the same steps on every lane, a tile of lanes at a time. A tile has a row
// for each item of its lanes, in two buffers between which the passes go.
import { type FftKernel, fftKernels } from "@ndkit/kernels/fft";
import type { Lanes } from "../lanes/lanes.ts";

/** Copies items of the lanes into a tile's rows from `first` on, or back. */
export interface Move {
  readonly kind: "load" | "store";
  readonly lanes: Lanes;
  readonly first: number;
}

/** The two doubles that a kernel gets: its signs, or its factors. */
export type Pair = readonly [real: number, imag: number];

export interface Call {
  readonly kind: "kernel";
  /** Its place among the kernels, whose comments say what the rest means. */
  readonly number: number;
  readonly counts: readonly number[];
  readonly pair: Pair;
  readonly table: Float64Array | undefined;
  /** In doubles. */
  readonly tableStart: number;
}

export interface Sweep {
  /** The first is a load, and all moves have its lanes' `outer` and `inner`. */
  readonly steps: readonly (Move | Call)[];
  readonly rows: number;
  /** About how long a lane takes: its items, once for each quick step. */
  readonly cost: number;
}

/** Two buffers of this many items stay in the fastest cache. */
export const TILE_ITEMS = 1024;

let catalogue: { kernels: FftKernel[]; numbers: Map<string, number> } | undefined;

function loadCatalogue() {
  const kernels = fftKernels();
  catalogue = { kernels, numbers: new Map(kernels.map(({ name }, number) => [name, number])) };
  return catalogue;
}

export const numberOfKernel = (name: string) => (catalogue ?? loadCatalogue()).numbers.get(name) as number;
export const kernelAt = (number: number) => (catalogue ?? loadCatalogue()).kernels[number];
