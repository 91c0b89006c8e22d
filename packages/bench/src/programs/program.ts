// A whole program, written as a NumPy user would write it: no `fuse`, no `out`, no `dispose`.
import type { Tolerance } from "@ndkit/oracle";
import * as nd from "ndkit";
import type { JaxLoop } from "../rows/row.ts";

type Float = "float32" | "float64";

/** Makes a program's inputs, from a fixed seed and at some scale. */
export class Draw {
  readonly rng = nd.random.defaultRng(1);
  readonly #scale: number;

  constructor(scale: number) {
    this.#scale = scale;
  }

  /** Scales the lengths equally, so that their product follows the scale. */
  scaled(...lengths: number[]): number[] {
    return lengths.map((length) => Math.ceil(length * this.#scale ** (1 / lengths.length)));
  }

  uniform(dtype: Float, shape: number[], low = 0, high = 1): nd.NDArray {
    return this.rng.uniform({ low, high, shape, dtype });
  }

  normal(dtype: Float, shape: number[], scale = 1): nd.NDArray {
    return this.rng.normal({ scale, shape, dtype });
  }
}

export interface Program {
  readonly name: string;
  inputs(draw: Draw): nd.NDArray[];
  /** It leaves its inputs as they were, so that every call does the same work. */
  ndkit(...inputs: nd.NDArray[]): nd.NDArray | nd.NDArray[];
  /** An expression for the same function, in the names of programs.py. It serves all three peers. */
  readonly python: string;
  /** Absent if the program has no loop. */
  readonly loop?: JaxLoop;
  /** By default, exact. */
  readonly tolerance?: Tolerance;
}

/** So many units in the last place of each result's largest item, since sums and differences cancel. */
export const within = (ulps: number): Tolerance => ({ ulps, normwise: true });
