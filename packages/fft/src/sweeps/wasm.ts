// Runs a sweep as WebAssembly. A vector holds one item, so lanes need not lie side by side in a tile: those of
// different slabs get a tile each, and short ones still share a call.
import { ITEM_BYTES } from "@ndkit/kernels/fft";
import { copyItems } from "../lanes/copy.ts";
import { Lanes } from "../lanes/lanes.ts";
import { kernelAt, type Move, type Sweep, TILE_ITEMS } from "./sweep.ts";
import { WORK_ADDRESS, Workspace } from "./workspace.ts";

/** The workspace never shrinks, and takes up to 80 bytes for each item of the longest lane that it has held. */
export const MAX_WASM_ROWS = 2 ** 20;
/** Lanes that lie side by side are taken several cache lines at a time. */
const MIN_COLUMNS = 32;

let shared: Workspace | undefined;

export function sweepInWasm({ steps, rows }: Sweep): void {
  const { outer, inner } = (steps[0] as Move).lanes;
  const lanesPerTile = Math.floor(TILE_ITEMS / rows);
  const mostColumns = Math.max(Math.floor(MAX_WASM_ROWS / rows), 1);
  const tileColumns = Math.min(inner, Math.max(lanesPerTile, MIN_COLUMNS), mostColumns);
  const tileSlabs = Math.min(outer, Math.max(Math.floor(lanesPerTile / inner), 1));

  shared ??= new Workspace();
  const workspace = shared;
  const tables: Float64Array[] = [];
  for (const step of steps) if (step.kind === "kernel" && step.table) tables.push(step.table);
  let [tile, other] = workspace.prepare(tables, tileSlabs * rows * tileColumns);
  const { parts } = workspace;

  for (let slab = 0; slab < outer; slab += tileSlabs) {
    const slabs = Math.min(tileSlabs, outer - slab);
    for (let lane = 0; lane < inner; lane += tileColumns) {
      const columns = Math.min(tileColumns, inner - lane);
      const rowBytes = columns * ITEM_BYTES;
      for (const step of steps) {
        if (step.kind !== "kernel") {
          const inArray = step.lanes.box(slab, slabs, lane, columns);
          const inTile = new Lanes(parts, tile / 8, slabs, rows, columns).items(step.first, inArray.length);
          if (step.kind === "load") copyItems(inTile, inArray);
          else copyItems(inArray, inTile);
          continue;
        }
        const { number, counts, pair } = step;
        const table = step.table ? workspace.addressOf(step.table) + 8 * step.tableStart : 0;
        parts[WORK_ADDRESS / 8] = pair[0];
        parts[WORK_ADDRESS / 8 + 1] = pair[1];
        const [a, b = 0, c = 0, d = 0] = counts;
        workspace.kernel(number)(
          tile,
          other,
          table,
          WORK_ADDRESS,
          rowBytes,
          a,
          b,
          c,
          d,
          slabs,
          rows * rowBytes,
        );
        if (kernelAt(number).moves) [tile, other] = [other, tile];
      }
    }
  }
}
