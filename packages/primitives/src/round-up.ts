/** The least multiple of `unit` that is at least `value`. */
export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;
