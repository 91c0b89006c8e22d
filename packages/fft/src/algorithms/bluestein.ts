// Bluestein's method, for lengths with a large prime factor. Since jk = (j² + k² - (k - j)²) / 2, a transform
// is a convolution with the chirp exp(iπk²/n), and that can be done at any longer length that is quick.
import { clear } from "../lanes/copy.ts";
import { allocateComplex, Lanes, type Sign } from "../lanes/lanes.ts";
import { forEachTileOfAnySize, plainTransform } from "./long.ts";
import { quickLength, radicesOf } from "./radices.ts";
import { setRoot } from "./roots.ts";
import { cachedTable } from "./tables.ts";
import type { Tile, Visitor } from "./tiles.ts";

function buildChirp(length: number): Float64Array {
  const chirp = allocateComplex(length);
  // k² is kept modulo a whole turn, so that it stays exact.
  for (let k = 0, square = 0; k < length; k++) {
    setRoot(chirp, k, square, 2 * length);
    square = (square + 2 * k + 1) % (2 * length);
  }
  return chirp;
}

/** The spectrum of the conjugate chirp, wrapped around `padded` items and scaled for the round trip. */
function buildFilter(chirp: Float64Array, padded: number): Float64Array {
  const parts = allocateComplex(padded).fill(0);
  for (let k = 0; k < chirp.length / 2; k++) {
    const mirror = k === 0 ? 0 : padded - k;
    parts[2 * k] = parts[2 * mirror] = chirp[2 * k] / padded;
    parts[2 * k + 1] = parts[2 * mirror + 1] = -chirp[2 * k + 1] / padded;
  }
  const filter = new Lanes(parts, 0, 1, padded, 1);
  forEachTileOfAnySize(filter, filter, padded, plainTransform(-1));
  // It is symmetric, so the mean of its two halves has less rounding error than either.
  for (let k = 2, mirror = 2 * padded - 2; k < mirror; k += 2, mirror -= 2) {
    parts[k] = parts[mirror] = (parts[k] + parts[mirror]) / 2;
    parts[k + 1] = parts[mirror + 1] = (parts[k + 1] + parts[mirror + 1]) / 2;
  }
  return parts;
}

/** Multiplies the first items of each lane by `factors`, or by their conjugates if `sign` is -1. */
function modulate(lanes: Lanes, factors: Float64Array, sign: Sign): void {
  const { outer, inner, step, parts } = lanes;
  for (let slab = 0; slab < outer; slab++) {
    for (let lane = 0; lane < inner; lane++) {
      for (let k = 0, at = lanes.at(slab) + 2 * lane; k < factors.length; k += 2, at += step) {
        const cos = factors[k];
        const sin = sign * factors[k + 1];
        const real = parts[at];
        const imag = parts[at + 1];
        parts[at] = real * cos - imag * sin;
        parts[at + 1] = real * sin + imag * cos;
      }
    }
  }
}

/** The front of a longer tile, in which the convolution is done. */
class ChirpTile implements Tile {
  readonly #tile: Tile;
  readonly #chirp: Float64Array;
  readonly #filter: Float64Array;

  constructor(tile: Tile, chirp: Float64Array, filter: Float64Array) {
    this.#tile = tile;
    this.#chirp = chirp;
    this.#filter = filter;
  }

  get lanes(): Lanes {
    return this.#tile.lanes.items(0, this.#chirp.length / 2);
  }

  transform(sign: Sign): void {
    const tile = this.#tile;
    const length = this.#chirp.length / 2;
    modulate(tile.lanes, this.#chirp, sign);
    clear(tile.lanes.items(length, tile.lanes.length - length));
    tile.transform(-1);
    modulate(tile.lanes, this.#filter, sign);
    tile.transform(1);
    modulate(tile.lanes, this.#chirp, sign);
  }
}

/** As `forEachTileOfAnySize`, whatever the prime factors of the length. */
export function sweep(target: Lanes, source: Lanes, length: number, visit: Visitor): void {
  if (radicesOf(length) !== undefined) {
    forEachTileOfAnySize(target, source, length, visit);
    return;
  }
  const padded = quickLength(2 * length - 1);
  const chirp = cachedTable("chirp", length, () => buildChirp(length));
  const filter = cachedTable("filter", length, () => buildFilter(chirp, padded));
  forEachTileOfAnySize(target, source, padded, (targetPart, sourcePart, tile, firstLane) => {
    visit(targetPart, sourcePart, new ChirpTile(tile, chirp, filter), firstLane);
  });
}
