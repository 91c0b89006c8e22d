// Marsaglia and Tsang's ziggurat: layers of equal area cover a density, and nearly every point picked in a
// layer lies under the curve, at the cost of one draw and one comparison.
import type { Pcg64 } from "../bits/pcg64.ts";
import { EXPONENTIAL_EDGES, NORMAL_EDGES } from "./ziggurat-edges.ts";

const LAYERS = 256;

/** From its lowest bit, a draw has `unusedBits`, 8 for the layer, a sign if there is one, and the position. */
interface Design {
  readonly edges: readonly number[];
  readonly unusedBits: number;
  readonly isSigned: boolean;
  readonly positionBits: number;
  density(x: number): number;
  /** A draw from beyond `start`. `low` is the low word of the one that led there. */
  tail(bits: Pcg64, start: number, low: number): number;
}

/** The bits of a draw from `shift` up, less those that `highMask` leaves out. */
function positionIn(low: number, high: number, shift: number, highMask: number, highWeight: number): number {
  return ((high & highMask) >>> 0) * highWeight + (low >>> shift);
}

class Ziggurat {
  readonly #design: Design;
  readonly #shift: number;
  readonly #highMask: number;
  readonly #highWeight: number;
  /** By layer, and then the same again, negated, if there is a sign. */
  readonly #steps: Float64Array;
  /** Positions below these are covered by the layer above, and so are under the curve. Layer 1 is the top. */
  readonly #surePositions: Float64Array;
  readonly #heights: Float64Array;

  constructor(design: Design) {
    const { edges, unusedBits, isSigned, positionBits, density } = design;
    const positions = 2 ** positionBits;
    const reaches = isSigned ? [...edges, ...edges.map((edge) => -edge)] : edges;
    this.#design = design;
    this.#shift = unusedBits + Math.log2(reaches.length);
    this.#highMask = (2 ** (this.#shift + positionBits - 32) - 1) | 0;
    this.#highWeight = 1 << (32 - this.#shift);
    this.#steps = Float64Array.from(reaches, (reach) => reach / positions);
    this.#surePositions = Float64Array.from(edges, (edge, layer) => {
      return layer === 1 ? 0 : Math.floor((edges[(layer + LAYERS - 1) % LAYERS] / edge) * positions);
    });
    this.#heights = Float64Array.from(edges, (edge, layer) => (layer === 0 ? 1 : density(edge)));
  }

  /** As the addon reads them, with room for a sign whether or not there is one. */
  tables(): number[] {
    const steps = new Float64Array(2 * LAYERS);
    steps.set(this.#steps);
    return [...steps, ...this.#surePositions, ...this.#heights];
  }

  /** It is kept short, so that it is inlined into the samplers that call it for each item. */
  draw(bits: Pcg64): number {
    const low = bits.nextLow();
    const slot = (low >>> this.#design.unusedBits) & (this.#steps.length - 1);
    const layer = slot & (LAYERS - 1);
    const position = positionIn(low, bits.high, this.#shift, this.#highMask, this.#highWeight);
    const x = position * this.#steps[slot];
    return position < this.#surePositions[layer] ? x : this.#slowPath(bits, x, layer, low);
  }

  /** For a point that the layer above does not cover. */
  #slowPath(bits: Pcg64, x: number, layer: number, low: number): number {
    const design = this.#design;
    const heights = this.#heights;
    if (layer === 0) return design.tail(bits, design.edges[LAYERS - 1], low);
    const height = (heights[layer - 1] - heights[layer]) * bits.nextDouble() + heights[layer];
    return height < design.density(x) ? x : this.draw(bits);
  }

  /** Sets the items from `start` up to `end` to `loc + scale × draw(bits)`. */
  fill(
    bits: Pcg64,
    items: Float32Array | Float64Array,
    start: number,
    end: number,
    loc: number,
    scale: number,
  ): void {
    for (let i = start; i < end; ) {
      i = this.#fillWhileSure(bits, items, i, end, loc, scale);
      if (i < end) items[i++] = loc + scale * this.draw(bits);
    }
  }

  /** Draws for as long as the block lasts and no draw needs a second look. This is the hot loop. */
  #fillWhileSure(
    bits: Pcg64,
    items: Float32Array | Float64Array,
    start: number,
    end: number,
    loc: number,
    scale: number,
  ): number {
    const steps = this.#steps;
    const surePositions = this.#surePositions;
    const shift = this.#shift;
    const highMask = this.#highMask;
    const highWeight = this.#highWeight;
    const { unusedBits } = this.#design;
    const slotMask = steps.length - 1;
    const { block } = bits;
    let { next } = bits;
    const stop = Math.min(end, start + ((block.length - next) >> 1));
    let i = start;
    for (; i < stop; i++, next += 2) {
      const low = block[next];
      const slot = (low >>> unusedBits) & slotMask;
      const position = positionIn(low, block[next + 1], shift, highMask, highWeight);
      if (position >= surePositions[slot & (LAYERS - 1)]) break;
      items[i] = loc + scale * (position * steps[slot]);
    }
    bits.next = next;
    return i;
  }
}

/** 1 over where the normal distribution's tail starts. */
const NORMAL_TAIL_SCALE = 0.2736612373297583;

const NORMAL: Design = {
  edges: NORMAL_EDGES,
  unusedBits: 0,
  isSigned: true,
  positionBits: 52,
  density: (x) => Math.exp(-0.5 * x * x),
  tail(bits, start, low) {
    for (;;) {
      const x = -NORMAL_TAIL_SCALE * Math.log1p(-bits.nextDouble());
      const y = -Math.log1p(-bits.nextDouble());
      // NumPy takes the tail's sign from another bit.
      if (y + y > x * x) return low & (1 << 17) ? -(start + x) : start + x;
    }
  },
};

const EXPONENTIAL: Design = {
  edges: EXPONENTIAL_EDGES,
  unusedBits: 3,
  isSigned: false,
  positionBits: 53,
  density: (x) => Math.exp(-x),
  tail: (bits, start) => start - Math.log1p(-bits.nextDouble()),
};

// Each is built at its first use, so that importing the package builds no tables.
let normal: Ziggurat | undefined;
let exponential: Ziggurat | undefined;

/** The normal distribution with mean 0 and standard deviation 1. */
export function standardNormal(): Ziggurat {
  normal ??= new Ziggurat(NORMAL);
  return normal;
}

/** The exponential distribution with mean 1. */
export function standardExponential(): Ziggurat {
  exponential ??= new Ziggurat(EXPONENTIAL);
  return exponential;
}
