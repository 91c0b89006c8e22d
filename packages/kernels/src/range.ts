/** 0, 1, 2 and so on. */
export const range = (length: number) => Array.from({ length }, (_, i) => i);
