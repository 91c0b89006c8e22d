// What PCG64's inner loop works on, in the addon and in WebAssembly alike.

/** Each step is `state × MULTIPLIER + increment`, modulo 2^128. */
export const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** The registers are the state and the increment, lowest word first, and then two doubles: an offset and a scale. */
export const REGISTER_WORDS = 12;

/** Words get the 64 bits of each draw, the low word first. Doubles get `offset + scale × u`, for `u` in [0, 1). */
export type Draws = Int32Array | Float64Array;
