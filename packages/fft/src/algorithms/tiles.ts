// Transforms lanes that fit in the workspace. A tile of them passes between its two buffers once for each
// radix. Short lanes share a tile, so that they cost no call each.
import { copyItems } from "../lanes/copy.ts";
import { allocateComplex, Lanes, type Sign } from "../lanes/lanes.ts";
import { ITEM_BYTES } from "../wasm/pass.ts";
import { SIGNS_ADDRESS, TABLE_ADDRESS, Workspace } from "../wasm/workspace.ts";
import { radicesOf } from "./radices.ts";
import { setRoot } from "./roots.ts";
import { cachedTable } from "./tables.ts";

/** The workspace never shrinks, and takes 48 bytes for each item of the longest lane that it has held. */
export const MAX_TILE_ITEMS = 2 ** 20;
/** Two buffers of this many items stay in the fastest caches. */
const TILE_ITEMS = 1024;
/** Lanes that lie side by side are taken several cache lines at a time. */
const MIN_COLUMNS = 32;

/** Scratch memory for some complex lanes, with no gaps within a slab. */
export interface Tile {
  /** Where the items are now. A transform moves them. */
  readonly lanes: Lanes;
  transform(sign: Sign): void;
}

/** Fills the tile from some of the source's lanes, transforms it, and empties it into those of the target. */
export type Visitor = (target: Lanes, source: Lanes, tile: Tile, firstLane: number) => void;

let shared: Workspace | undefined;

/** The number of roots in a pass's table. */
const tableItems = (radix: number, groups: number) => radix + (groups - 1) * (radix - 1);

/** The table of each pass, one after another. */
function buildTwiddles(length: number, radices: readonly number[]): Float64Array {
  // The passes' sizes telescope.
  const table = allocateComplex(length - 1 + radices.length);
  let index = 0;
  let span = length;
  for (const radix of radices) {
    for (let k = 0; k < radix; k++) setRoot(table, index++, k, radix);
    for (let group = 1; group < span / radix; group++) {
      for (let k = 1; k < radix; k++) setRoot(table, index++, group * k, span);
    }
    span /= radix;
  }
  return table;
}

export class WorkspaceTile implements Tile {
  lanes: Lanes;
  #spare: Lanes;
  readonly #workspace: Workspace;
  readonly #radices: readonly number[];

  constructor(workspace: Workspace, radices: readonly number[], [lanes, spare]: Lanes[]) {
    this.#workspace = workspace;
    this.#radices = radices;
    this.lanes = lanes;
    this.#spare = spare;
  }

  transform(sign: Sign): void {
    this.#runPasses(sign, false);
  }

  /**
   * Transforms real lanes of odd length, above 1, in little over half the time. Of each `period` items of
   * their spectra, `kept` has only the first `(period + 1) / 2`.
   */
  transformReal(samples: Lanes, sign: Sign): { kept: Lanes; period: number } {
    const { parts, start, outer, length, inner } = this.lanes;
    const [period] = this.#radices;
    copyItems(new Lanes(parts, start, outer, length, inner, 1), samples);
    this.#runPasses(sign, true);
    const keptLength = (length / period) * ((period + 1) / 2);
    return { kept: new Lanes(parts, this.lanes.start, outer, keptLength, inner), period };
  }

  #runPasses(sign: Sign, startsReal: boolean): void {
    this.#workspace.setSign(sign);
    let { length: groups, inner: run } = this.lanes;
    let table = TABLE_ADDRESS;
    for (const radix of this.#radices) {
      const { lanes } = this;
      groups /= radix;
      const isReal = startsReal && table === TABLE_ADDRESS;
      const pass = this.#workspace.pass(radix, isReal);
      pass(8 * lanes.start, 8 * this.#spare.start, lanes.outer, groups, run, table, SIGNS_ADDRESS);
      this.lanes = this.#spare;
      this.#spare = lanes;
      run *= isReal ? (radix + 1) / 2 : radix;
      table += tableItems(radix, groups) * ITEM_BYTES;
    }
  }
}

/** Visits all the lanes, with tiles of a `length` that has radices. The visitor must start no other sweep. */
export function forEachTile(target: Lanes, source: Lanes, length: number, visit: Visitor): void {
  const { outer, inner } = source;
  const lanesPerTile = Math.floor(TILE_ITEMS / length);
  const tileColumns = Math.min(
    inner,
    Math.max(lanesPerTile, MIN_COLUMNS),
    Math.floor(MAX_TILE_ITEMS / length),
  );
  const tileSlabs = Math.min(outer, Math.max(Math.floor(lanesPerTile / inner), 1));

  shared ??= new Workspace();
  const workspace = shared;
  const radices = radicesOf(length) as number[];
  const twiddles = () => cachedTable("twiddles", length, () => buildTwiddles(length, radices));
  const addresses = workspace.prepare(length, twiddles, tileSlabs * length * tileColumns);

  for (let slab = 0; slab < outer; slab += tileSlabs) {
    const slabs = Math.min(tileSlabs, outer - slab);
    for (let lane = 0; lane < inner; lane += tileColumns) {
      const columns = Math.min(tileColumns, inner - lane);
      const buffers = addresses.map(
        (address) => new Lanes(workspace.parts, address / 8, slabs, length, columns),
      );
      const tile = new WorkspaceTile(workspace, radices, buffers);
      visit(target.box(slab, slabs, lane, columns), source.box(slab, slabs, lane, columns), tile, lane);
    }
  }
}
