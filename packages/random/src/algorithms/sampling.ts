// The ways of picking positions from a population. Each fills `picks`, and uses bits just as NumPy does.

import { host } from "@ndkit/engine";
import type { Pcg64 } from "../bits/pcg64.ts";
import { numberBelow } from "./bounded.ts";
import { drawAll } from "./in-addon.ts";

/** Uninitialised scratch memory. Unlike a typed array's constructor, it checks that memory allows it. */
function doubles(count: number): Float64Array {
  return host.write(host.allocate("float64", [count]), "float64");
}

/** Draws each pick below a count that begins as `population`, and moves on by `step`. */
export function pickEvenly(
  bits: Pcg64,
  picks: Float64Array | Int32Array,
  population: number,
  step = 0,
): void {
  drawAll(bits, "bounded", picks, [population, step], (start, end) => {
    for (let i = start; i < end; i++) picks[i] = numberBelow(bits, population + i * step);
  });
}

/** Fisher and Yates's shuffle, from the end, stopped once the last `others.length` items are settled. */
function shuffleTail(bits: Pcg64, items: Float64Array, others: Float64Array): void {
  pickEvenly(bits, others, items.length, -1);
  for (let i = 0, last = items.length - 1; i < others.length; i++, last--) {
    const item = items[others[i]];
    items[others[i]] = items[last];
    items[last] = item;
  }
}

/** Notes a whole number in a hash table whose free slots hold -1, and says whether it is new. A `Set` holds too few. */
function isNew(slots: Float64Array, value: number): boolean {
  // Scattered, since a run of consecutive values would make every search among them long.
  let slot = Math.floor((Math.imul(value, 0x9e3779b1) >>> 0) * 2 ** -32 * slots.length);
  for (; slots[slot] !== -1; slot = slot + 1 === slots.length ? 0 : slot + 1)
    if (slots[slot] === value) return false;
  slots[slot] = value;
  return true;
}

export function pickDistinct(bits: Pcg64, picks: Float64Array, population: number, shuffles: boolean): void {
  const count = picks.length;
  // These limits decide the stream, so they are NumPy's.
  if (population > 10_000 && count > Math.floor(population / (shuffles ? 50 : 20))) {
    const everyone = doubles(population);
    for (let i = 0; i < population; i++) everyone[i] = i;
    shuffleTail(bits, everyone, picks);
    picks.set(everyone.subarray(population - count));
    return;
  }
  // Floyd's method: the range grows by one for each pick, and its new top stands in for a repeat.
  const slots = doubles(4 * count + 1).fill(-1);
  pickEvenly(bits, picks, population - count + 1, 1);
  for (let i = 0, top = population - count; i < count; i++, top++) {
    if (isNew(slots, picks[i])) continue;
    picks[i] = top;
    isNew(slots, top);
  }
  if (shuffles) shuffleTail(bits, picks, slots.subarray(0, count));
}

/** Sets `cdf` to the running total of the weights, as a fraction of their sum. */
function fillCdf(cdf: Float64Array, weights: Float64Array): Float64Array {
  let total = 0;
  for (let i = 0; i < weights.length; i++) {
    total += weights[i];
    cdf[i] = total;
  }
  for (let i = 0; i < cdf.length; i++) cdf[i] /= total;
  return cdf;
}

/** A binary search for the first position from `start` up to `end` whose total is above `u`. The last total must be. */
export function searchCdf(cdf: Float64Array, u: number, start = 0, end = cdf.length): number {
  let low = start;
  let high = end - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (cdf[middle] > u) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function pickWeighted(bits: Pcg64, picks: Float64Array, weights: Float64Array): void {
  const cdf = fillCdf(doubles(weights.length), weights);
  for (let i = 0; i < picks.length; i++) picks[i] = searchCdf(cdf, bits.nextDouble());
}

/**
 * Draws as many as are still missing, drops the repeats, and starts again without those that were picked,
 * whose weights it zeroes. There must be enough weights above zero.
 */
export function pickWeightedDistinct(bits: Pcg64, picks: Float64Array, weights: Float64Array): void {
  const cdf = doubles(weights.length);
  for (let found = 0; found < picks.length; ) {
    fillCdf(cdf, weights);
    for (let missing = picks.length - found; missing > 0; missing--) {
      const pick = searchCdf(cdf, bits.nextDouble());
      if (weights[pick] > 0) picks[found++] = pick;
      weights[pick] = 0;
    }
  }
}
