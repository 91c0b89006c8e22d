import { LimitError } from "@ndkit/primitives";

let capacity: number | undefined;

export function tooLarge(op: string, bytes: number, cause?: unknown): LimitError {
  return new LimitError(`${op}: cannot allocate ${bytes} bytes: that is more than memory can hold`, {
    cause,
  });
}

/** Linux grants more than a container may use, and kills the process when it is written to. */
export function checkRoom(op: string, bytes: number): void {
  capacity ??= process.constrainedMemory() || Infinity;
  if (bytes > capacity) throw tooLarge(op, bytes);
}
