// How a length is broken into passes.
import { MAX_RADIX } from "@ndkit/kernels/fft";

/** Taken before the odd primes, in this order. */
const FIRST_RADICES = [8, 4, 2, 9];

/** The radices whose product is `length`, or undefined if a prime factor is too large. */
export function radicesOf(length: number): number[] | undefined {
  const radices: number[] = [];
  let rest = length;
  for (const radix of FIRST_RADICES) for (; rest % radix === 0; rest /= radix) radices.push(radix);
  for (let radix = 3; radix <= MAX_RADIX && rest > 1; radix += 2) {
    // What has no factor up to its square root is prime.
    if (radix * radix > rest && rest <= MAX_RADIX) radix = rest;
    for (; rest % radix === 0; rest /= radix) radices.push(radix);
  }
  if (rest > 1) return undefined;
  // For real samples of odd length, symmetry saves more work the larger the first radix is.
  return length % 2 === 1 && radices.length > 1 ? radices.sort((a, b) => b - a) : radices;
}

/** The least length from `least` up that has no prime factor but 2, 3 and 5, as SciPy's `next_fast_len`. */
export function nextFastLength(least: number): number {
  let best = Infinity;
  for (let fives = 1; fives < best; fives *= 5) {
    for (let odd = fives; odd < best; odd *= 3) {
      let length = odd;
      while (length < least) length *= 2;
      best = Math.min(best, length);
    }
  }
  return best;
}

/** The length at which a transform is done: its own, or that of Bluestein's convolution. */
export function workingLength(length: number): number {
  return radicesOf(length) === undefined ? nextFastLength(2 * length - 1) : length;
}

/** Two factors of `length` that are close together, the lesser first. */
export function balancedFactors(length: number): number[] {
  const primes: number[] = [];
  let rest = length;
  for (let prime = 2; prime * prime <= rest; prime += prime === 2 ? 1 : 2)
    for (; rest % prime === 0; rest /= prime) primes.push(prime);
  let [lesser, greater] = [1, rest];
  for (let i = primes.length - 1; i >= 0; i--) {
    lesser *= primes[i];
    if (lesser > greater) [lesser, greater] = [greater, lesser];
  }
  return [lesser, greater];
}
