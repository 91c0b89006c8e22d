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
