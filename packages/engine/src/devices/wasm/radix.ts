// A stable sort of pairs, in linear time. A pair is two neighbouring int32s: a key, then a payload.
import { type IsDue, ITEMS_PER_CHECK, type Pieces } from "../host-job.ts";

const MAX_INSERTED = 48;
const MAX_DIGIT_BITS = 11;
/** The elements that a loop takes before it may pause. */
export const CHUNK = 2 * ITEMS_PER_CHECK;

const sharedPlaces = new Int32Array(1 << MAX_DIGIT_BITS);

function sortByInsertion(pairs: Int32Array, start: number, end: number): void {
  for (let next = start + 2; next < end; next += 2) {
    const key = pairs[next];
    const payload = pairs[next + 1];
    let at = next;
    for (; at > start && pairs[at - 2] > key; at -= 2) {
      pairs[at] = pairs[at - 2];
      pairs[at + 1] = pairs[at - 1];
    }
    pairs[at] = key;
    pairs[at + 1] = payload;
  }
}

interface Survey {
  least: number;
  greatest: number;
  /** 1 if any key is less than the one before. */
  falls: number;
}

function survey(pairs: Int32Array, start: number, end: number, found: Survey): void {
  let { least, greatest, falls } = found;
  for (let at = start; at < end; at += 2) {
    const key = pairs[at];
    if (key < least) least = key;
    if (key > greatest) greatest = key;
    falls |= +(key < pairs[at - 2]);
  }
  [found.least, found.greatest, found.falls] = [least, greatest, falls];
}

/** One digit of `key - least`, and for each of its values a count, or the place of the next pair that has it. */
interface Digit {
  readonly least: number;
  readonly shift: number;
  readonly mask: number;
  readonly places: Int32Array;
}

function count(pairs: Int32Array, start: number, end: number, { least, shift, mask, places }: Digit): void {
  for (let at = start; at < end; at += 2) places[((pairs[at] - least) >>> shift) & mask]++;
}

function placeAfter(first: number, { mask, places }: Digit): void {
  for (let value = 0, place = first; value <= mask; value++) {
    const taken = places[value];
    places[value] = place;
    place += taken;
  }
}

function distribute(pairs: Int32Array, start: number, end: number, target: Int32Array, digit: Digit): void {
  const { least, shift, mask, places } = digit;
  for (let at = start; at < end; at += 2) {
    const key = pairs[at];
    const to = 2 * places[((key - least) >>> shift) & mask]++;
    target[to] = key;
    target[to + 1] = pairs[at + 1];
  }
}

function* sortByRadix(
  pairs: Int32Array,
  spare: Int32Array,
  start: number,
  end: number,
  isDue: IsDue,
): Pieces {
  // Only a long list pauses, and another sort may run meanwhile.
  const isLong = end - start > CHUNK;
  const places = isLong ? new Int32Array(sharedPlaces.length) : sharedPlaces;
  const found = { least: pairs[start], greatest: pairs[start], falls: 0 };
  for (let at = start + 2; at < end; at += CHUNK) {
    survey(pairs, at, Math.min(at + CHUNK, end), found);
    if (isLong && isDue()) yield;
  }
  if (found.falls === 0) return;

  // A digit with many more values than there are pairs would spend its time on empty counts.
  const bits = 32 - Math.clz32(found.greatest - found.least);
  const passes = Math.ceil(bits / Math.min(33 - Math.clz32((end - start) / 2), MAX_DIGIT_BITS));
  const width = Math.ceil(bits / passes);
  for (let pass = 0; pass < passes; pass++) {
    const source = pass % 2 === 0 ? pairs : spare;
    const digit = { least: found.least, shift: pass * width, mask: (1 << width) - 1, places };
    places.fill(0, 0, 1 << width);
    for (let at = start; at < end; at += CHUNK) {
      count(source, at, Math.min(at + CHUNK, end), digit);
      if (isLong && isDue()) yield;
    }
    placeAfter(start / 2, digit);
    for (let at = start; at < end; at += CHUNK) {
      distribute(source, at, Math.min(at + CHUNK, end), source === pairs ? spare : pairs, digit);
      if (isLong && isDue()) yield;
    }
  }
  for (let at = start; at < end && passes % 2 === 1; at += CHUNK) {
    pairs.set(spare.subarray(at, Math.min(at + CHUNK, end)), at);
    if (isLong && isDue()) yield;
  }
}

/**
 * Sorts the pairs from element `start` to `end`, and overwrites that part of `spare`. It sorts a few at once, and
 * otherwise gives the work to be done.
 */
export function sortPairs(
  pairs: Int32Array,
  spare: Int32Array,
  start: number,
  end: number,
  isDue: IsDue,
): Pieces | undefined {
  if (end - start > 2 * MAX_INSERTED) return sortByRadix(pairs, spare, start, end, isDue);
  sortByInsertion(pairs, start, end);
  return undefined;
}
