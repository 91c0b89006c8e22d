// Fourier transforms and random draws, in float64.
import * as nd from "ndkit";
import type { Row } from "./row.ts";

const noise = (shape: number[]) => () => [nd.random.defaultRng(1).normal({ shape })];

/** A transform's error is in proportion to its typical item, which is the root of the number of samples. */
const toleranceFor = (samples: number) => ({ ulps: 64, floor: Math.sqrt(samples) });

const rfft = (label: string, length: number): Row => ({
  name: `rfft, f64 ${label}`,
  inputs: noise([length]),
  ndkit: (x) => nd.fft.rfft(x),
  numpy: "np.fft.rfft",
  tolerance: toleranceFor(length),
  target: 1.5,
});

const DRAWS = 1_000_000;

const draws = (method: "uniform" | "normal"): Row => ({
  name: `${method}, f64 1M`,
  inputs: () => [],
  ndkit: () => nd.random.defaultRng(1)[method]({ shape: DRAWS }),
  numpy: `lambda: np.random.default_rng(1).${method}(size=${DRAWS})`,
  // The normal distribution's tail takes a logarithm.
  tolerance: { ulps: method === "normal" ? 1 : 0 },
  target: 1.5,
});

export const signalRows: Row[] = [
  rfft("2¹⁸", 2 ** 18),
  rfft("300k", 300_000),
  rfft("odd", 3 * 5 * 7 * 11 * 13 * 17),
  rfft("prime", 300_007),
  {
    name: "rfft, f64 4k × 64",
    inputs: noise([4096, 64]),
    ndkit: (x) => nd.fft.rfft(x),
    numpy: "np.fft.rfft",
    tolerance: toleranceFor(64),
  },
  {
    name: "fftn, f64 512²",
    inputs: noise([512, 512]),
    ndkit: (x) => nd.fft.fftn(x),
    numpy: "np.fft.fftn",
    tolerance: toleranceFor(512 * 512),
  },
  draws("uniform"),
  draws("normal"),
];
