// The constants of the array API standard. They are plain numbers, and so weak as operands.

/** The base of the natural logarithm. */
export const e: number = Math.E;
/** Positive infinity. */
export const inf: number = Infinity;
/** Not a number. Nothing equals it, so look for it with `isnan`. */
export const nan: number = Number.NaN;
/** The ratio of a circle's circumference to its diameter. */
export const pi: number = Math.PI;
