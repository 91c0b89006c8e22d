// Runs of draws in the addon, whose c/draws.c has only each sampler's fast path. The addon stops at a draw that needs a
// slow path, and TypeScript makes that draw, so both backends give the same bits.
import { currentAddon } from "@ndkit/engine";
import type { Pcg64 } from "../bits/pcg64.ts";
import { standardExponential, standardNormal } from "./ziggurat.ts";

/** The addon numbers them in this order. */
const SAMPLERS = [
  "uniform",
  "normal",
  "exponential",
  "gamma",
  "beta",
  "poisson",
  "bernoulli",
  "bounded",
  "permutation",
] as const;

export type Sampler = (typeof SAMPLERS)[number];

/** One value for every draw, or some that the draws take in turn, again and again. */
export type Values = number | Float64Array;

/** Fewer draws than this are not worth a call. */
const MIN_DRAWS = 64;

// The addon opens a buffer much quicker than a typed array.
const message = new ArrayBuffer(64);
const job = new Float64Array(message);
const scalarBuffers = [new ArrayBuffer(8), new ArrayBuffer(8)];
const scalars = scalarBuffers.map((buffer) => new Float64Array(buffer));
let ziggurats: ArrayBuffer | undefined;

/** Puts a parameter in the job, and gives its memory. */
function bind(position: number, values: Values, done: number): ArrayBuffer | Float64Array {
  const period = typeof values === "number" ? 1 : values.length;
  job[4 + 2 * position] = period;
  job[5 + 2 * position] = done % period;
  if (typeof values !== "number") return values;
  scalars[position][0] = values;
  return scalarBuffers[position];
}

/**
 * Fills `items`, with as much help from the addon as it can give.
 *
 * @param drawSome Draws the items from `start` up to `end` without it.
 */
export function drawAll(
  bits: Pcg64,
  sampler: Sampler | undefined,
  items: Float64Array | Float32Array | Int32Array | Uint8Array,
  [firsts, seconds]: readonly [Values, Values],
  drawSome: (start: number, end: number) => void,
): void {
  const { length } = items;
  const addon = length >= MIN_DRAWS ? currentAddon() : undefined;
  if (addon === undefined || sampler === undefined) {
    drawSome(0, length);
    return;
  }
  ziggurats ??= Float64Array.from(
    [standardNormal(), standardExponential()].flatMap((one) => one.tables()),
  ).buffer;
  const tables = ziggurats;
  for (let done = 0, share = 1; done < length; ) {
    job[0] = SAMPLERS.indexOf(sampler);
    job[1] = items.BYTES_PER_ELEMENT;
    job[2] = length - done;
    job[3] = done * items.BYTES_PER_ELEMENT;
    // A bounded draw's limit moves on by the second parameter.
    const first = bind(0, sampler === "bounded" ? +firsts + done * +seconds : firsts, done);
    const second = bind(1, seconds, done);
    const count = bits.lend(
      (registers, block) => addon.runDraws(message, registers, block, items, first, second, tables) ?? 0,
    );
    // Exponential backoff: where the addon keeps stopping, TypeScript makes ever longer runs of the draws.
    share = count < MIN_DRAWS ? 2 * share : 1;
    const start = done + count;
    done = Math.min(start + share, length);
    if (start < done) drawSome(start, done);
  }
}
