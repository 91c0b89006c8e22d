// The three kinds of transform of lanes: complex, and between real ones and the half of their spectrum that determines
// the rest.
//
// A real lane of even length is read as half as many complex items, and the spectra of its even and its odd
// samples are untangled from theirs. One of odd length is transformed as complex items, less what symmetry
// spares. Two lanes never share a transform, since one's NaN or rounding error would then reach the other.
import { currentAddon } from "@ndkit/engine";
import { makeFirstReal } from "../lanes/copy.ts";
import type { Lanes, Sign } from "../lanes/lanes.ts";
import { MAX_WASM_ROWS } from "../sweeps/wasm.ts";
import { transform } from "./bluestein.ts";
import { withLongTile } from "./long.ts";
import { radicesOf, workingLength } from "./radices.ts";
import { ShortTile } from "./short.ts";
import type { Tile } from "./tile.ts";

/** The longest short lanes in the addon, whose tiles have at least four: rows must fit the cache, and columns share its lines. */
const [MAX_ROW_ITEMS, MAX_COLUMN_ITEMS] = [2 ** 13, 2 ** 16];
/** One or two lanes of this many items are quicker as matrices, whose columns fill the vectors. */
const MAX_LONE_ITEMS = 768;

function longestShortLane({ outer, inner }: Lanes): number {
  if (currentAddon() === undefined) return MAX_WASM_ROWS;
  if (outer * inner <= 2) return MAX_LONE_ITEMS;
  return inner === 1 ? MAX_ROW_ITEMS : MAX_COLUMN_ITEMS;
}

/** Takes each lane from `source` through `work`, whose transform has this length, to `target`. */
function sweep(
  target: Lanes,
  source: Lanes,
  length: number,
  factor: number,
  work: (tile: Tile) => void,
): void {
  if (workingLength(length) <= longestShortLane(source)) {
    const tile = new ShortTile();
    tile.load(source);
    work(tile);
    tile.store(target, factor);
    return;
  }
  withLongTile(length, (tile) => {
    for (let slab = 0; slab < source.outer; slab++) {
      for (let lane = 0; lane < source.inner; lane++) {
        tile.load(source.box(slab, 1, lane, 1));
        work(tile);
        tile.store(target.box(slab, 1, lane, 1), factor);
      }
    }
  });
}

/** Fills `target`, which may be `source`, with the transform of each lane, times `factor`. */
export function transformItems(target: Lanes, source: Lanes, sign: Sign, factor: number): void {
  const { length } = source;
  sweep(target, source, length, factor, (tile) => transform(tile, length, sign));
}

/** Fills `spectra` with the first `length / 2 + 1` items of the transform of each lane of `signals`. */
export function transformSamples(spectra: Lanes, signals: Lanes, sign: Sign, factor: number): void {
  const { length } = signals;
  if (length % 2 === 1) {
    sweep(spectra, signals, length, factor, (tile) => transform(tile, length, sign, true));
    // The sum of real numbers is real, whatever the rounding of a convolution says.
    if (radicesOf(length) === undefined) makeFirstReal(spectra);
    return;
  }
  const half = length / 2;
  sweep(spectra, signals.asPairs(), half, factor, (tile) => {
    transform(tile, half, sign);
    tile.untangle("unpack", half, sign);
  });
}

/** The other way. The imaginary parts that the spectrum of real samples cannot have are ignored. */
export function transformHalfSpectra(signals: Lanes, spectra: Lanes, sign: Sign, factor: number): void {
  const { length } = signals;
  if (length % 2 === 1) {
    sweep(signals, spectra, length, factor, (tile) => {
      tile.mirror(length);
      transform(tile, length, sign);
    });
    return;
  }
  const half = length / 2;
  sweep(signals.asPairs(), spectra, half, factor, (tile) => {
    tile.untangle("pack", half, sign);
    transform(tile, half, sign);
  });
}
