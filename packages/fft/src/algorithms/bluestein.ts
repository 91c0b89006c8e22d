// Bluestein's method, for lengths with a large prime factor. Since jk = (j² + k² - (k - j)²) / 2, a transform
// is a convolution with the chirp exp(iπk²/n), and that can be done at any longer length that is quick.
import { hostDevice } from "@ndkit/engine";
import { allocateComplex, Lanes, type Sign } from "../lanes/lanes.ts";
import { nextFastLength } from "./radices.ts";
import { setRoot } from "./roots.ts";
import { cachedTable } from "./tables.ts";
import type { Tile } from "./tile.ts";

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
function buildFilter(chirp: Float64Array, padded: number, model: Tile): Float64Array {
  const parts = allocateComplex(padded).fill(0);
  for (let k = 0; k < chirp.length / 2; k++) {
    const mirror = k === 0 ? 0 : padded - k;
    parts[2 * k] = parts[2 * mirror] = chirp[2 * k] / padded;
    parts[2 * k + 1] = parts[2 * mirror + 1] = -chirp[2 * k + 1] / padded;
  }
  model.withAnother(padded, (tile) => {
    tile.load(Lanes.of(parts));
    tile.transform(padded, -1, false);
    tile.store(Lanes.of(parts), 1);
  });
  // It is symmetric, so the mean of its two halves has less rounding error than either.
  for (let k = 2, mirror = 2 * padded - 2; k < mirror; k += 2, mirror -= 2) {
    parts[k] = parts[mirror] = (parts[k] + parts[mirror]) / 2;
    parts[k + 1] = parts[mirror + 1] = (parts[k + 1] + parts[mirror + 1]) / 2;
  }
  return parts;
}

/** As the tile's own `transform`, whatever the prime factors of the length. */
export function transform(tile: Tile, length: number, sign: Sign, isReal = false): void {
  if (tile.takes(length)) {
    tile.transform(length, sign, isReal);
    return;
  }
  const padded = nextFastLength(2 * length - 1);
  const chirp = cachedTable("chirp", length, () => buildChirp(length));
  // The filter's rounding depends on the tile and the backend. Both are in the key, so no result depends on earlier calls.
  const filter = cachedTable(`${tile.kind} filter on ${hostDevice().info.isa}`, length, () =>
    buildFilter(chirp, padded, tile),
  );
  tile.modulate(chirp, sign);
  tile.clear(length, padded - length);
  tile.transform(padded, -1, false);
  tile.modulate(filter, sign);
  tile.transform(padded, 1, false);
  tile.modulate(chirp, sign);
}
