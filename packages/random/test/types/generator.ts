// Checked by the compiler, and never run.
import type { NDArray } from "@ndkit/ndarray";
import { defaultRng } from "@ndkit/random";

const rng = defaultRng(1);

export const chosen: NDArray<"float32"> = rng.normal({ dtype: "float32" });
export const counts: NDArray<"int64"> = rng.poisson();
export const positions: NDArray<"int32"> = rng.choice(5);

// The dtype comes from the option, and never from what the result is assigned to.
// @ts-expect-error
export const floats: NDArray<"float32"> = rng.random();
// @ts-expect-error
export const normals: NDArray<"float32"> = rng.normal({ shape: 3 });
// @ts-expect-error
export const integers: NDArray<"int32"> = rng.integers({ high: 3 });
// @ts-expect-error
export const picks: NDArray<"int64"> = rng.choice(5);

export const matrix: NDArray<"float64", [2, 3]> = rng.normal({ shape: [2, 3] });
export const vector: NDArray<"int32", [4]> = rng.integers({ high: 3, shape: 4, dtype: "int32" });
// @ts-expect-error
rng.uniform({ shape: [2, 3] }).matmul(rng.random({ shape: [4, 5] }));

// A shape that is not given, or not known, fits anywhere.
declare const rows: number;
declare const lengths: number[];
export const ofParameters: NDArray<"float64", [2]> = rng.normal({ loc: [0, 1] });
export const ofRows: NDArray<"float64", [7, 3]> = rng.normal({ shape: [rows, 3] });
export const ofLengths: NDArray<"float64", [7, 3]> = rng.normal({ shape: lengths });
export const perhaps: NDArray<"float64", []> = rng.normal({ shape: rows > 0 ? [3] : undefined });
