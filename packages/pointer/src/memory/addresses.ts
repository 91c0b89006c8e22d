const whole = new BigUint64Array(1);
const halves = new Uint32Array(whole.buffer);

/**
 * An address as a number, for comparing. It is exact for any memory that JavaScript has, which lies below 2^53.
 * `Number(address)`, and on Node 20 even `===` between bigints, costs about as much as a whole call to C.
 */
export function addressAsNumber(address: bigint): number {
  whole[0] = address;
  return halves[1] * 2 ** 32 + halves[0];
}
