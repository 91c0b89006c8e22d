import { max, min } from "@ndkit/ndarray";

export const peakMiB = () => Math.round(process.resourceUsage().maxRSS / 1024);

export const holdsOnly = (array, value) => min(array).item() === value && max(array).item() === value;

/** From now on, counts the ArrayBuffers that are made. Recycling shows as a count that stays low. */
export function countBuffers() {
  const made = { count: 0 };
  globalThis.ArrayBuffer = new Proxy(ArrayBuffer, {
    construct(Original, args) {
      made.count++;
      return new Original(...args);
    },
  });
  return made;
}
