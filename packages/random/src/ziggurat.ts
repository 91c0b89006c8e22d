// Marsaglia and Tsang's ziggurat: layers of equal area cover a density, and nearly every point picked in a
// layer lies under the curve, at the cost of one draw and one comparison.
import type { Pcg64 } from "./pcg64.ts";
import { EXPONENTIAL_EDGES, NORMAL_EDGES } from "./ziggurat-edges.ts";

/** @param positions How many places along a layer a draw can pick. */
function layersOf(edges: readonly number[], positions: number, density: (x: number) => number) {
  const tailStart = edges[255];
  const heights = Float64Array.from(edges, (edge, layer) => (layer === 0 ? 1 : density(edge)));
  return {
    tailStart,
    steps: Float64Array.from(edges, (edge) => edge / positions),
    /** Positions below these are covered by the layer above, and so are under the curve. Layer 1 is the top. */
    surePositions: Float64Array.from(edges, (edge, layer) => {
      return layer === 1 ? 0 : Math.floor(((layer === 0 ? tailStart : edges[layer - 1]) / edge) * positions);
    }),
    /** Picks a height within the layer, and says whether the curve is above it at `x`. */
    isUnderCurve: (bits: Pcg64, layer: number, x: number) =>
      (heights[layer - 1] - heights[layer]) * bits.nextDouble() + heights[layer] < density(x),
  };
}

const normal = layersOf(NORMAL_EDGES, 2 ** 52, (x) => Math.exp(-0.5 * x * x));
const exponential = layersOf(EXPONENTIAL_EDGES, 2 ** 53, (x) => Math.exp(-x));

const NORMAL_TAIL_SCALE = 0.2736612373297583;

function drawFromNormalTail(bits: Pcg64): number {
  for (;;) {
    const x = -NORMAL_TAIL_SCALE * Math.log1p(-bits.nextDouble());
    const y = -Math.log1p(-bits.nextDouble());
    if (y + y > x * x) return normal.tailStart + x;
  }
}

/** One draw from the normal distribution with mean 0 and standard deviation 1. */
export function standardNormal(bits: Pcg64): number {
  for (;;) {
    // From the lowest bit: 8 for the layer, 1 for the sign and 52 for the position.
    const low = bits.nextLow();
    const layer = low & 0xff;
    const sign = 1 - ((low >>> 7) & 2);
    const position = (bits.high & 0x1fffffff) * 2 ** 23 + (low >>> 9);
    const x = sign * position * normal.steps[layer];
    if (position < normal.surePositions[layer]) return x;
    // NumPy takes the tail's sign from another bit.
    if (layer === 0) return (low & (1 << 17) ? -1 : 1) * drawFromNormalTail(bits);
    if (normal.isUnderCurve(bits, layer, x)) return x;
  }
}

/** One draw from the exponential distribution with mean 1. */
export function standardExponential(bits: Pcg64): number {
  for (;;) {
    // From the lowest bit: 3 unused, 8 for the layer and 53 for the position.
    const low = bits.nextLow();
    const layer = (low >>> 3) & 0xff;
    const position = (bits.high >>> 0) * 2 ** 21 + (low >>> 11);
    const x = position * exponential.steps[layer];
    if (position < exponential.surePositions[layer]) return x;
    if (layer === 0) return exponential.tailStart - Math.log1p(-bits.nextDouble());
    if (exponential.isUnderCurve(bits, layer, x)) return x;
  }
}
