// Marsaglia and Tsang's ziggurat: layers of equal area cover the bell curve, and nearly every point
// picked in a layer lies under the curve, at the cost of one draw and one comparison.
import type { Pcg64 } from "./pcg64.ts";
import { EDGES } from "./ziggurat-edges.ts";

/** A position along a layer has 52 bits. */
const POSITIONS = 2 ** 52;
const TAIL_START = EDGES[255];
const TAIL_SCALE = 0.2736612373297583;

const density = (x: number) => Math.exp(-0.5 * x * x);

const steps = Float64Array.from(EDGES, (edge) => edge / POSITIONS);
const heights = Float64Array.from(EDGES, (edge, layer) => (layer === 0 ? 1 : density(edge)));
/** Positions below these are covered by the layer above, and so are under the curve. Layer 1 is the top. */
const surePositions = Float64Array.from(EDGES, (edge, layer) => {
  if (layer === 1) return 0;
  return Math.floor(((layer === 0 ? TAIL_START : EDGES[layer - 1]) / edge) * POSITIONS);
});

function drawFromTail(bits: Pcg64): number {
  for (;;) {
    const x = -TAIL_SCALE * Math.log1p(-bits.nextDouble());
    const y = -Math.log1p(-bits.nextDouble());
    if (y + y > x * x) return TAIL_START + x;
  }
}

/** One draw from the normal distribution with mean 0 and standard deviation 1. */
export function standardNormal(bits: Pcg64): number {
  for (;;) {
    // From the lowest bit: 8 for the layer, 1 for the sign and 52 for the position.
    const words = bits.nextWords();
    const low = words[0];
    const layer = low & 0xff;
    const sign = 1 - ((low >>> 7) & 2);
    const position = (words[1] & 0x1fffffff) * 2 ** 23 + (low >>> 9);
    const x = sign * position * steps[layer];
    if (position < surePositions[layer]) return x;
    // NumPy takes the tail's sign from another bit.
    if (layer === 0) return low & (1 << 17) ? -drawFromTail(bits) : drawFromTail(bits);
    const y = (heights[layer - 1] - heights[layer]) * bits.nextDouble() + heights[layer];
    if (y < density(x)) return x;
  }
}
