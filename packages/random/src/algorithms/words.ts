// Long multiplication in 32-bit words, because a BigInt for each draw would be slow.

export const WORD = 2 ** 32;

/**
 * What one column of a long multiplication carries into the next.
 *
 * `Math.imul` gives the column's low word exactly. Its total in doubles is off by less than 2^16, which
 * is far too little to change the nearest multiple of 2^32.
 */
export function carryOf(roundedTotal: number, lowWord: number): number {
  return Math.floor((roundedTotal - lowWord) / WORD + 0.5);
}

/** The low and the high word of a 64-bit integer, in two's complement. */
export function splitWords(value: bigint): { low: number; high: number } {
  return { low: Number(BigInt.asUintN(32, value)), high: Number(BigInt.asUintN(32, value >> 32n)) };
}
