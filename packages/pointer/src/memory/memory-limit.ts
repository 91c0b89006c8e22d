let capacity: number | undefined;

/** Linux grants more than a container may use, and kills the process when it is written to. */
export function fitsMemoryLimit(bytes: number): boolean {
  capacity ??= process.constrainedMemory() || Infinity;
  return bytes <= capacity;
}
