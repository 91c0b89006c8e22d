// Plans and descriptors are found by hashing a few small integers.

let made = 0;

/** An immutable object that a plan's key can hold by identity. */
export class Keyed {
  readonly id = made++ & 0x3fffffff;
}

export function mix(hash: number, value: number): number {
  return (Math.imul(hash, 0x01000193) + value) | 0;
}

/** Names differ in these few places often enough, and the rest would take a loop. */
export function hashName(name: string): number {
  const { length } = name;
  return length === 0 ? 0 : length + 31 * name.charCodeAt(0) + 977 * name.charCodeAt(length - 1);
}

/** Which of 2^bits buckets a hash belongs in. */
export function bucketOf(hash: number, bits: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
}
