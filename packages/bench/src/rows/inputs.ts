// Seeded inputs, in sizes that follow `--scale`.
import * as nd from "ndkit";
import { scale } from "../options.ts";

export const rng = nd.random.defaultRng(1);

/** The length of an array's one scaled axis. */
export const scaled = (length: number) => Math.ceil(length * scale);

/** The shape of a square matrix. */
export function square(side: number): number[] {
  const length = Math.ceil(side * Math.sqrt(scale));
  return [length, length];
}

/** float32 arrays of these shapes, uniform in [0, 1). */
export function floats(...shapes: number[][]): () => nd.NDArray[] {
  return () => shapes.map((shape) => rng.random({ shape, dtype: "float32" }));
}
