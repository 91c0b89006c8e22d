import { LimitError } from "@ndkit/primitives";

let capacity: number | undefined;

/** Linux grants more than a container may use, and kills the process when it is written to. */
export function canAllocate(bytes: number): boolean {
  capacity ??= process.constrainedMemory() || Infinity;
  return bytes <= capacity;
}

export function tooLarge(op: string, bytes: number, cause?: unknown): LimitError {
  return new LimitError(`${op}: cannot allocate ${bytes} bytes: that is more than memory can hold`, {
    cause,
  });
}
