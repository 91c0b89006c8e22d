// A stable sort of pairs, in linear time. A pair is two neighbouring int32s: a key, then a payload.

const MAX_INSERTED = 48;
const MAX_DIGIT_BITS = 11;

const places = new Int32Array(1 << MAX_DIGIT_BITS);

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

/** Copies the pairs to `target` in order of one digit of `key - least`. */
function sortByDigit(
  pairs: Int32Array,
  target: Int32Array,
  start: number,
  end: number,
  least: number,
  shift: number,
  mask: number,
): void {
  places.fill(0, 0, mask + 1);
  for (let at = start; at < end; at += 2) places[((pairs[at] - least) >>> shift) & mask]++;
  for (let digit = 0, place = 0; digit <= mask; digit++) {
    const count = places[digit];
    places[digit] = place;
    place += count;
  }
  for (let at = start; at < end; at += 2) {
    const key = pairs[at];
    const to = start + 2 * places[((key - least) >>> shift) & mask]++;
    target[to] = key;
    target[to + 1] = pairs[at + 1];
  }
}

/** Sorts the pairs from element `start` to `end`, and overwrites that part of `spare`. */
export function sortPairs(pairs: Int32Array, spare: Int32Array, start: number, end: number): void {
  const count = (end - start) / 2;
  if (count <= MAX_INSERTED) {
    sortByInsertion(pairs, start, end);
    return;
  }
  let least = pairs[start];
  let greatest = least;
  let falls = 0;
  for (let at = start + 2; at < end; at += 2) {
    const key = pairs[at];
    if (key < least) least = key;
    if (key > greatest) greatest = key;
    falls |= +(key < pairs[at - 2]);
  }
  if (falls === 0) return;

  // A digit with many more values than there are pairs would spend its time on empty counts.
  const bits = 32 - Math.clz32(greatest - least);
  const passes = Math.ceil(bits / Math.min(33 - Math.clz32(count), MAX_DIGIT_BITS));
  const width = Math.ceil(bits / passes);
  for (let pass = 0; pass < passes; pass++) {
    const isBack = pass % 2 === 1;
    sortByDigit(
      isBack ? spare : pairs,
      isBack ? pairs : spare,
      start,
      end,
      least,
      pass * width,
      (1 << width) - 1,
    );
  }
  if (passes % 2 === 1) pairs.set(spare.subarray(start, end), start);
}
