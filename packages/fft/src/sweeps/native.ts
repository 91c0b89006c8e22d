// Runs a sweep in the addon, whose c/fft.c gives the format of the job.
import { type currentAddon, explainJobError } from "@ndkit/engine";
import { type Move, type Sweep, TILE_ITEMS } from "./sweep.ts";

/** The lanes in the widest vector, and in a cache line. */
const VECTOR_LANES = 4;
/** Lanes that lie side by side are taken up to this many at a time, while a tile stays in the second-level cache. */
const WIDE_LANES = 16;
const WIDE_TILE_ITEMS = 2 ** 14;
const [LOAD, STORE] = [-2, -1];
const [HEAD_NUMBERS, STEP_NUMBERS, MAX_STEPS] = [6, 9, 96];

const message = new ArrayBuffer(8 * (HEAD_NUMBERS + STEP_NUMBERS * MAX_STEPS));
const job = new Float64Array(message);

function widthFor(rows: number, lanes: number, areSideBySide: boolean): number {
  const least = areSideBySide ? Math.min(WIDE_LANES, WIDE_TILE_ITEMS / rows) : 0;
  const vectors = Math.floor(Math.max(TILE_ITEMS / rows, least) / VECTOR_LANES);
  return VECTOR_LANES * Math.max(Math.min(vectors, Math.ceil(lanes / VECTOR_LANES)), 1);
}

export function sweepInAddon(addon: NonNullable<ReturnType<typeof currentAddon>>, sweep: Sweep): void {
  const { steps, rows, cost } = sweep;
  const { outer, inner } = (steps[0] as Move).lanes;
  // Slabs of one lane each are as good as the lanes of one slab, which move quicker.
  const areRows = inner === 1;
  job[0] = areRows ? 1 : outer;
  job[1] = areRows ? outer : inner;
  job[2] = rows;
  job[3] = widthFor(rows, outer * inner, !areRows);
  job[4] = Math.ceil(cost);
  job[5] = steps.length;

  const operands: Float64Array[] = [];
  const placeOf = (parts: Float64Array) =>
    operands.includes(parts) ? operands.indexOf(parts) : operands.push(parts) - 1;
  let at = HEAD_NUMBERS;
  for (const step of steps) {
    if (step.kind === "kernel") {
      job[at++] = step.number;
      job[at++] = step.table === undefined ? -1 : placeOf(step.table);
      job[at++] = step.tableStart;
      job[at++] = step.pair[0];
      job[at++] = step.pair[1];
      for (let i = 0; i < 4; i++) job[at++] = i < step.counts.length ? step.counts[i] : 0;
    } else {
      const { lanes } = step;
      job[at++] = step.kind === "load" ? LOAD : STORE;
      job[at++] = placeOf(lanes.parts);
      job[at++] = step.first;
      job[at++] = lanes.length;
      job[at++] = lanes.start;
      job[at++] = lanes.slabStep;
      job[at++] = areRows ? lanes.slabStep : lanes.laneStep;
      job[at++] = lanes.step;
      job[at++] = lanes.imagStep;
    }
  }
  try {
    addon.runFft(message, ...operands);
  } catch (cause) {
    throw explainJobError(cause);
  }
}
